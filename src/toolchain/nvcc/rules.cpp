#include "toolchain/nvcc/rules.hpp"

#include <set>

#include "os/files.hpp"
#include "toolchain/nvcc/options.hpp"

namespace pyext::toolchain {
namespace {

/// A marker is `# LINE "FILE" FLAGS`, where the flag 3 stands for a system header.
void add_marked_files(std::string_view text, bool wants_system_headers, std::set<std::string>& seen,
                      Strings& files) {
    while (!text.empty()) {
        const auto [line, rest, found] = text::partition(text, "\n");
        text = rest;
        if (!line.starts_with("# ") || line.size() < 3 || !text::is_digit(line[2])) {
            continue;
        }
        const auto [written, flags, is_quoted] =
            text::rpartition(text::partition(line, "\"").after, "\"");
        // With -g, the current folder gets a marker too.
        if (is_quoted && !written.starts_with('<') && !written.ends_with("//") &&
            seen.emplace(written).second && (wants_system_headers || !text::contains(flags, "3"))) {
            files.push_back(text::replace(text::replace(written, "\\\"", "\""), "\\\\", "\\"));
        }
    }
}

}  // namespace

std::string nvcc_dependency_rules(const Strings& argv, const Strings& preprocessed) {
    std::string target;
    std::string output;
    bool wants_system_headers = true;
    bool wants_phony_targets = false;
    for (const NvccOption& option : read_nvcc_options(argv, 1)) {
        target = option.role == NvccRole::dependency_target ? option.value.read(argv) : target;
        output = option.role == NvccRole::output ? option.value.read(argv) : output;
        wants_system_headers &= option.role != NvccRole::user_dependencies;
        wants_phony_targets |= option.role == NvccRole::phony_targets;
    }
    std::set<std::string> seen;
    Strings files;
    for (const std::string& file : preprocessed) {
        add_marked_files(os::read_file(file), wants_system_headers, seen, files);
    }
    for (std::string& file : files) {
        file = text::replace(file, " ", "\\ ");
    }
    std::string rules =
        (target.empty() ? output : target) + " : " + text::join(files, " \\\n    ") + "\n";
    for (std::size_t index = 1; wants_phony_targets && index < files.size(); ++index) {
        rules += "\n" + files[index] + ":\n";
    }
    return rules;
}

}  // namespace pyext::toolchain
