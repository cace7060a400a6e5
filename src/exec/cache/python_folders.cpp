#include "exec/cache/python_folders.hpp"

#include <algorithm>

#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// A compiler never has such a folder among its own.
bool is_python_folder(const std::string& folder, InputSnapshot& snapshot) {
    const std::string name = path::basename(folder);
    const auto has = [&](const std::string& file) {
        return snapshot.status(file).type == os::FileType::regular;
    };
    return path::is_absolute(folder) && path::normalize(folder) == folder &&
           ((name.starts_with("python") && has(folder + "/Python.h")) ||
            (name == "include" && has(path::dirname(folder) + "/pyvenv.cfg")));
}

/// Whether `text` has `folder` other than as the start of a longer path.
bool names_folder(std::string_view text, const std::string& folder) {
    for (std::size_t at = text.find(folder); at != std::string_view::npos;
         at = text.find(folder, at + 1)) {
        const std::string_view rest = text.substr(at + folder.size());
        if (rest.size() < 2 || rest[0] != '/' || !text::is_alnum(rest[1])) {
            return true;
        }
    }
    return false;
}

std::uint64_t bit_of(std::size_t folder) {
    return std::uint64_t{2} << std::min<std::size_t>(folder, 62);
}

/// Whether `dependency` shows that something was found in `folder`, or that the folder was searched
/// under a second name.
bool draws_on(const Dependency& dependency, const std::string& folder, InputSnapshot& snapshot) {
    if (dependency.kind != DependencyKind::type) {
        return text::contains(dependency.subject, folder) ||
               text::contains(dependency.value, folder);
    }
    if (dependency.value.empty() || dependency.subject == folder) {
        return false;
    }
    const os::FileStatus seen = snapshot.status(dependency.subject);
    const os::FileStatus own = snapshot.status(folder);
    return path::is_within(dependency.subject, folder) ||
           (seen.inode == own.inode && seen.device == own.device);
}

}  // namespace

std::map<std::size_t, std::string> python_folder_words(const ParsedCommand& command,
                                                       InputSnapshot& snapshot) {
    const toolchain::Invocation& invocation = command.invocation;
    const bool is_understood = command.compiler == toolchain::ProgramKind::gcc ||
                               command.compiler == toolchain::ProgramKind::clang;
    if (!command.is_compile() || !is_understood || invocation.has_opaque_output ||
        !command.opening.empty()) {
        return {};
    }
    std::map<std::size_t, std::string> words;
    Strings others = command.argv;
    for (const std::size_t word : invocation.path_words) {
        const std::string& text = command.argv[word];
        const bool is_joined = text.starts_with("-I");
        const std::string folder = text.substr(is_joined ? 2 : 0);
        const std::string& before = command.argv[word - 1];
        if ((is_joined || before == "-I" || before == "-isystem") &&
            is_python_folder(folder, snapshot)) {
            words[word] = folder;
            others[word].clear();
        }
    }
    for (const char* const name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                   "OBJC_INCLUDE_PATH", "OBJCPLUS_INCLUDE_PATH"}) {
        others.push_back(command.context().variable(name));
    }
    std::erase_if(words, [&](const auto& word) {
        return std::ranges::any_of(
            others, [&](const std::string& other) { return names_folder(other, word.second); });
    });
    return words;
}

void note_python_folders(Result& result, const Strings& folders, InputSnapshot& snapshot) {
    const std::string texts = result.output_text + result.error_text + result.dependency_rules;
    Strings unused = folders;
    std::erase_if(unused, [&](const std::string& folder) {
        return text::contains(texts, folder) ||
               std::ranges::any_of(result.dependencies, [&](const Dependency& dependency) {
                   return draws_on(dependency, folder, snapshot);
               });
    });
    // Last, since it reads the outputs.
    for (const std::string& folder : result.mentioned_in_outputs(unused)) {
        std::erase(unused, folder);
    }
    result.python_folders = folders;
    result.used_python_folders = 0;
    for (std::size_t index = 0; index < folders.size(); ++index) {
        result.used_python_folders |= text::is_among(folders[index], unused) ? 0 : bit_of(index);
    }
}

Why first_misfit(const Result& result, const Strings& folders, InputSnapshot& snapshot) {
    if (result.python_folders == folders) {
        return snapshot.first_broken(result.dependencies);
    }
    if (result.python_folders.size() != folders.size()) {
        return {Reason::python_changed};
    }
    for (std::size_t index = 0; index < folders.size(); ++index) {
        if (result.python_folders[index] != folders[index] &&
            (result.used_python_folders & (bit_of(index) | 1U)) != 0) {
            return {Reason::python_changed};
        }
    }
    std::vector<Dependency> translated;
    for (const Dependency& dependency : result.dependencies) {
        bool still_counts = true;
        for (std::size_t index = 0; index < folders.size(); ++index) {
            const std::string& earlier = result.python_folders[index];
            if (earlier != folders[index] && path::is_within(dependency.subject, earlier)) {
                translated.push_back({dependency.kind,
                                      folders[index] + dependency.subject.substr(earlier.size()),
                                      dependency.value});
                // A name below it may also have been spelt out in a source.
                still_counts = still_counts && dependency.subject != earlier;
            }
        }
        if (still_counts) {
            translated.push_back(dependency);
        }
    }
    return snapshot.first_broken(translated);
}

}  // namespace pyext::exec
