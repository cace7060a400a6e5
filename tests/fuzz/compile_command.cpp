#include <cstddef>
#include <cstdint>

#include "exec/command/parsed_command.hpp"
#include "exec/lookahead/argument_patch.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    const std::string bytes(data, data + size);
    const auto [first, second, found] = text::partition(bytes, "\n");
    const Strings predicted = text::split(first, " ");
    const Strings real = text::split(second, " ");
    const auto context = std::make_shared<exec::Context>(
        exec::Context{.directory = "/project",
                      .options = {.portable_paths = true, .launcher = {"distcc"}},
                      .build_folder = "/project"});
    const exec::ParsedCommand command(
        {exec::ArgumentPatch(predicted, real, "a").apply(real, "b"), context});
    static_cast<void>(command.signature() + command.label());
    return 0;
}
