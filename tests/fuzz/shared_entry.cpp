// Input: what a shared cache sends. It is tried as it is, and then as each inner record, with right
// checksums around it, as a hostile server would compute them.

#include "exec/cache/python_folders.hpp"
#include "exec/cache/vetting.hpp"
#include "fuzz/checks.hpp"
#include "store/digest.hpp"
#include "store/remote/format.hpp"

namespace {

using namespace pyext;
using fuzz::require;

std::string sealed(std::string_view start, std::string_view rest) {
    const std::string record = std::string(start).append(rest);
    return record + store::digest_of(record);
}

void read_entry(const store::SharedEntry& entry) {
    exec::DigestCache digests;
    const exec::Context context{
        .directory = "/project", .options = {.portable_paths = true}, .build_folder = "/project"};
    exec::InputSnapshot snapshot(std::make_shared<const exec::Context>(context), digests);
    for (const std::string& object : entry.objects()) {
        require(object.find_first_of("/.?") == std::string::npos);
    }
    if (auto result = exec::vet_entry("key", entry, snapshot)) {
        require(!text::contains(result->error_text, "\x1b") &&
                result->dependency_rules.find_first_of("$;=\t") == std::string::npos);
        // The others would read whatever file of this machine the input names.
        std::erase_if(result->dependencies, [](const exec::Dependency& dependency) {
            return dependency.kind != exec::DependencyKind::type;
        });
        static_cast<void>(exec::first_misfit(*result, {"/python"}, snapshot));
    }
}

void read_body(std::string_view body) {
    if (const auto entry = store::decode_body("key", body)) {
        require(store::decode_body("key", store::encode_body("key", *entry)).has_value());
        read_entry(*entry);
    }
}

void read_index(std::string_view object) {
    if (const auto variants = store::decode_index(object)) {
        for (const store::SignedEntry& variant : *variants) {
            read_body(variant.body);
        }
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input = fuzz::as_text(data, size);
    read_index(input);
    const std::string index = sealed(store::object_tag, input);
    read_index(index + store::sha256_hex(index));
    read_body(sealed("pyext shared entry 1\n\x03key", input));
    read_entry({.record = store::pack(sealed(std::string(exec::entry_tag) + "\x03key", input)),
                .outputs = {{}}});
    static_cast<void>(store::unpack({.size = size * 3, .bytes = std::string(input)}, 1U << 20U));
    static_cast<void>(store::decode_manifest(sealed("pyext manifest 1\n", input)));
    static_cast<void>(exec::are_plain_rules(input));
    return 0;
}
