#include "toolchain/nvcc/expansion.hpp"

#include <ranges>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "toolchain/nvcc/options.hpp"
#include "toolchain/shell.hpp"

namespace pyext::toolchain {
namespace {

constexpr std::uint64_t longest_forwarding_script = 4096;
constexpr int most_forwarding_scripts = 4;

void replace_words(Strings& argv, std::size_t first, std::size_t last, const Strings& words) {
    const auto at = [&](std::size_t index) {
        return argv.begin() + static_cast<std::ptrdiff_t>(index);
    };
    const auto place = argv.erase(at(first), at(last + 1));
    argv.insert(place, words.begin(), words.end());
}

}  // namespace

std::optional<Strings> forwarded_nvcc(std::string_view script) {
    Strings lines = text::split(script, "\n");
    if (!lines.front().starts_with("#!") ||
        !text::is_among(text::strip(lines.front().substr(2)),
                        {"/bin/sh", "/bin/bash", "/usr/bin/sh", "/usr/bin/bash", "/usr/bin/env sh",
                         "/usr/bin/env bash"})) {
        return std::nullopt;
    }
    std::erase_if(lines, [](const std::string& line) {
        return text::strip(line, " \t").empty() || text::strip(line, " \t").starts_with('#');
    });
    if (lines.size() != 1) {
        return std::nullopt;
    }
    const auto [command, arguments, found] = text::rpartition(text::strip(lines[0], " \t"), " ");
    auto words =
        text::is_among(arguments, {R"("$@")", R"("${@}")"}) ? shell_words(command) : std::nullopt;
    if (words && !words->empty() && words->front() == "exec") {
        words->erase(words->begin());
    }
    const bool starts_nvcc = words && !words->empty() && path::is_absolute(words->front()) &&
                             path::basename(words->front()) == "nvcc";
    return starts_nvcc ? words : std::nullopt;
}

Strings expand_nvcc_command(Strings argv, const std::string& directory,
                            const os::Environment& environment) {
    for (int depth = 0; depth < most_forwarding_scripts; ++depth) {
        const std::string& name = argv.front();
        const auto file =
            os::find_program(text::contains(name, "/") ? path::join(directory, name) : name,
                             os::value_in(environment, "PATH"));
        const auto words =
            file && path::is_absolute(*file) && os::status(*file).size < longest_forwarding_script
                ? forwarded_nvcc(os::read_regular_file(*file))
                : std::nullopt;
        if (!words) {
            break;
        }
        replace_words(argv, 0, 0, *words);
    }
    const std::vector<NvccOption> options = read_nvcc_options(argv, 1);
    for (const NvccOption& option : std::views::reverse(options)) {
        const std::string file = option.role == NvccRole::options_file
                                     ? path::join(directory, option.value.read(argv))
                                     : "";
        const std::string content = os::read_regular_file(file);
        // nvcc's quoting is the shell's only as far as double quotes go.
        if (!content.empty() && !text::contains(content, "'")) {
            if (const auto words = shell_arguments(text::replace(content, "\n", " "))) {
                replace_words(argv, option.word, option.value.word, *words);
            }
        }
    }
    return argv;
}

std::string unsupported_nvcc_variable(const os::Environment& environment) {
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
        const auto words = shell_arguments(os::value_in(environment, name));
        Strings argv = {"nvcc", "-c", "a.cu", "-o", "a.o"};
        extend(argv, words.value_or(Strings()));
        const Invocation invocation = analyse_nvcc(argv, 1);
        if (!words || invocation.kind != Invocation::Kind::compile ||
            !invocation.unsupported.empty() || invocation.has_opaque_output ||
            invocation.targets_host_processor || invocation.writes_dependencies ||
            invocation.names_dependency_target || invocation.dependency_file) {
            return name;
        }
    }
    return {};
}

}  // namespace pyext::toolchain
