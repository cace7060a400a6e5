#include "exec/trace/in_place_record.hpp"

#include <algorithm>

#include "os/path.hpp"

namespace pyext::exec {
namespace {

constexpr std::size_t most_entries_searched = 20'000;

/// False if there is too much below `folder`.
bool add_headers(const std::string& folder, InputSnapshot& snapshot, std::size_t& searched,
                 std::vector<Dependency>& found) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string file = path::join(folder, entry.name);
        const bool is_folder = entry.type == os::FileType::directory && !entry.is_symlink &&
                               !entry.name.starts_with('.');
        ++searched;
        if (searched > most_entries_searched ||
            (is_folder && !add_headers(file, snapshot, searched, found))) {
            return false;
        }
        if (text::is_among(path::extension(entry.name),
                           {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl", ".def"})) {
            found.push_back(snapshot.inspect(DependencyKind::content, file));
        }
    }
    return true;
}

/// A plug-in is loaded unseen, but a flag has to name it.
void add_named_files(const ParsedCommand& command, InputSnapshot& snapshot,
                     std::vector<Dependency>& found) {
    for (const std::string& word : command.argv) {
        for (const std::string& piece : text::split(text::replace(word, "=", ","), ",")) {
            const bool is_output = piece == command.output() || piece == command.dependency_file();
            if (!piece.empty() && !is_output &&
                snapshot.status(piece).type == os::FileType::regular) {
                found.push_back(snapshot.inspect(DependencyKind::content, piece));
            }
        }
    }
}

}  // namespace

bool add_project_headers(const ParsedCommand& command, InputSnapshot& snapshot,
                         std::vector<Dependency>& found) {
    const Context& context = command.context();
    std::set<std::string> folders = {
        path::normalize(context.resolve(path::dirname(command.source())))};
    for (const std::size_t word : command.invocation.path_words) {
        const std::string& written = command.argv[word];
        const std::string folder =
            path::normalize(context.resolve(written.substr(written.starts_with("-I") ? 2 : 0)));
        if (path::is_within(folder, context.build_folder)) {
            folders.insert(folder);
        }
    }
    std::size_t searched = 0;
    return std::ranges::all_of(folders, [&](const std::string& folder) {
        return add_headers(folder, snapshot, searched, found);
    });
}

std::optional<std::vector<Dependency>> seen_dependencies(const FileAccesses& accesses,
                                                         const ParsedCommand& command,
                                                         InputSnapshot& snapshot) {
    std::vector<Dependency> found = {snapshot.inspect(DependencyKind::environment),
                                     snapshot.inspect(DependencyKind::variable, "PATH"),
                                     snapshot.inspect(DependencyKind::processor)};
    const std::string& name = command.argv.front();
    found.push_back(snapshot.inspect(
        DependencyKind::tool,
        os::find_program(name, command.context().variable("PATH")).value_or(name)));
    if (!text::contains(name, "/")) {
        found.push_back(snapshot.inspect(DependencyKind::program, name));
    }
    add_named_files(command, snapshot, found);
    for (const auto& [used, use] : accesses.uses) {
        const std::string path(used);
        const os::FileStatus now = snapshot.status(path);
        if (use.operation == preload::Operation::probed ||
            use.status.type != os::FileType::regular) {
            found.push_back(snapshot.inspect(DependencyKind::type, path));
        } else if (now == use.status) {
            const bool is_loaded = use.operation == preload::Operation::loaded;
            found.push_back(
                snapshot.inspect(is_loaded ? DependencyKind::tool : DependencyKind::content, path));
        } else if (now.type != os::FileType::missing && !accesses.written.contains(used)) {
            return std::nullopt;
        }
    }
    for (const std::string_view executable : accesses.executables) {
        found.push_back(snapshot.inspect(DependencyKind::alias, std::string(executable)));
    }
    for (const std::string_view written : accesses.written) {
        const std::string path(written);
        const bool is_output = accesses.written_by_toolchain.contains(written) ||
                               path::dirname(path) == path::dirname(command.output());
        if (is_output && snapshot.status(path).type == os::FileType::regular) {
            found.push_back(snapshot.inspect(DependencyKind::content, path));
        }
    }
    return found;
}

bool has_traced_inputs(const FileAccesses& accesses, const ParsedCommand& command) {
    const auto was_read = [&](const std::string& file) {
        const auto use = accesses.uses.find(file);
        return use != accesses.uses.end() && use->second.operation == preload::Operation::read;
    };
    if (command.is_compile()) {
        return was_read(command.source());
    }
    return !command.is_link() ||
           std::ranges::any_of(command.invocation.inputs,
                               [&](std::size_t word) { return was_read(command.argv[word]); });
}

}  // namespace pyext::exec
