#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "exec/digest.hpp"
#include "exec/result.hpp"
#include "exec/step.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::exec;
    const std::string bytes(data, data + size);
    const Roots roots(Context{});
    static_cast<void>(decode_entry(bytes, roots));
    static_cast<void>(decode_steps(bytes));

    // With a right checksum, or nothing would get past it.
    const std::string body = std::string(entry_tag) + bytes;
    if (const auto result = decode_entry(body + digest_of(body), roots)) {
        const auto again = decode_entry(encode_entry(*result, roots), roots);
        if (!again || again->facts != result->facts || again->error_text != result->error_text) {
            std::abort();
        }
    }
    return 0;
}
