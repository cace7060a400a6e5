// Input: a cache entry or a recorded step, without its tag and checksum.

#include "exec/cache/result.hpp"
#include "exec/progress/step.hpp"
#include "fuzz/checks.hpp"
#include "store/digest.hpp"

namespace {

/// Gives `body` a right checksum, or nothing would get past it.
std::string sealed(std::string_view tag, std::string_view body) {
    const std::string record = std::string(tag).append(body);
    return record + pyext::store::digest_of(record);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::exec;
    using namespace pyext::fuzz;
    const std::string_view input = as_text(data, size);
    const PrefixMap prefixes(Context{});
    static_cast<void>(decode_entry("key", input, prefixes));
    static_cast<void>(pyext::ipc::Entries(input));

    const std::string empty_entry = encode_entry("key", {}, prefixes);
    if (const auto result = decode_entry(
            "key", sealed(empty_entry.substr(0, empty_entry.find("key") + 3), input), prefixes)) {
        const auto again = decode_entry("key", encode_entry("key", *result, prefixes), prefixes);
        require(again && again->dependencies == result->dependencies &&
                again->error_text == result->error_text);
    }
    if (const auto step = decode_step(sealed("pyext step 1\n", input))) {
        require(decode_step(encode_step(*step)).value_or(Step{}).explanation() ==
                step->explanation());
    }
    return 0;
}
