#include "exec/trace/observation.hpp"

#include <algorithm>
#include <array>

#include "os/file_search.hpp"
#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// The loader and the C library read these without a call that the logger sees.
constexpr auto unseen_variables = std::to_array<std::string_view>(
    {"LD_LIBRARY_PATH", "LD_PRELOAD", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"});

bool is_system_header(std::string_view path) {
    return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/");
}

/// Clang takes further flags from configuration files that it finds by itself.
std::string unsupported_in_configuration(const std::string& file) {
    Strings argv = {"clang", "-c", "a.c", "-o", "a.o"};
    for (const std::string& line : text::splitlines(os::read_regular_file(file))) {
        for (const std::string& word : text::split(text::partition(line, "#").before)) {
            // An included file is seen being read too, and `$` marks a flag for links only.
            if (!word.starts_with('@')) {
                argv.push_back(word.substr(word.starts_with('$') ? 1 : 0));
            }
        }
    }
    const toolchain::Invocation invocation = toolchain::analyse(argv);
    return invocation.unsupported.empty() ? invocation.unsupported_by_clang
                                          : invocation.unsupported;
}

Why doubt_about(const FileAccesses& accesses, const NamedInputs& inputs, InputSnapshot& snapshot) {
    if (!accesses.unknown_program.empty()) {
        return {Reason::wrapper, std::string(accesses.unknown_program)};
    }
    const auto was_read = [&](const auto& input) {
        const auto use = accesses.uses.find(input.first);
        return use != accesses.uses.end() && use->second.operation == preload::Operation::read;
    };
    // A program that makes its own system calls starts like any other, and then says nothing.
    if (!accesses.is_complete || !std::ranges::all_of(inputs, was_read)) {
        return {Reason::untraced};
    }
    if (accesses.used_network) {
        return {Reason::network};
    }
    if (accesses.read_clock) {
        return {Reason::clock};
    }
    for (const std::string_view path : accesses.written_by_toolchain) {
        if (snapshot.status(std::string(path)).type == os::FileType::regular) {
            return {Reason::extra_output, std::string(path)};
        }
    }
    for (const auto& [path, digest] : inputs) {
        if (snapshot.inspect(DependencyKind::content, path).value != digest) {
            return {Reason::changed_while_running, path};
        }
    }
    return accesses.first_outdated(snapshot);
}

class DependencyFinder {
public:
    DependencyFinder(const FileAccesses& accesses, const ParsedCommand& command,
                     InputSnapshot& snapshot)
        : accesses_(accesses),
          command_(command),
          snapshot_(snapshot),
          programs_(searched_programs()) {
        const Context& context = command.context();
        for (const std::string& folder : text::split(context.variable("PATH"), ":")) {
            program_folders_.insert(path::normalize(folder));
        }
        given_folders_ = {context.directory, context.logical_directory(),
                          path::normalize(context.variable("TMPDIR"))};
    }

    Observation find(const NamedInputs& inputs) && {
        add_variables();
        for (const auto& [name, use] : accesses_.uses) {
            const std::string path(name);
            if (!inputs.contains(path)) {
                add_use(path, use);
            }
            if (use.operation == preload::Operation::read) {
                pin_if_names_root(path);
                check_configuration(path);
                check_remote_reads(path);
            }
        }
        add_real_paths();
        add_library_search();
        if (command_.is_compile()) {
            add_twins();
        }
        for (const std::string& name : programs_) {
            add(DependencyKind::program, name);
        }
        if (is_placed_) {
            add(DependencyKind::place);
        }
        // With macros, the name of one root is enough to spell a path in another inside it.
        for (const std::string& root : snapshot_.prefixes().folders()) {
            if (std::ranges::any_of(named_roots_, [&](const std::string& named) {
                    return root.starts_with(named);
                })) {
                add(DependencyKind::place, root);
            }
        }
        // The first broken dependency is the explanation, and a new compiler explains all the
        // others.
        std::ranges::stable_partition(found_.dependencies, [](const Dependency& dependency) {
            return dependency.kind == DependencyKind::tool ||
                   dependency.kind == DependencyKind::program;
        });
        return std::move(found_);
    }

private:
    [[nodiscard]] std::set<std::string> searched_programs() const {
        std::set<std::string> names(accesses_.searched_programs.begin(),
                                    accesses_.searched_programs.end());
        if (!text::contains(command_.argv.front(), "/")) {
            names.insert(command_.argv.front());
        }
        return names;
    }

    const Dependency& add(DependencyKind kind, const std::string& subject = {}) {
        return found_.dependencies.emplace_back(snapshot_.inspect(kind, subject));
    }

    void add_variables() {
        std::set<std::string_view> names = accesses_.variables;
        names.insert(unseen_variables.begin(), unseen_variables.end());
        for (const std::string_view name : names) {
            const bool names_root =
                snapshot_.prefixes().is_mentioned_in(command_.context().variable(name));
            if (!is_incidental_variable(name)) {
                add(DependencyKind::variable, std::string(name));
                is_placed_ |= names_root;
            }
        }
    }

    /// A compiler finds its headers and its parts from where it really is.
    void add_real_paths() {
        for (const std::string_view executable : accesses_.executables) {
            add(DependencyKind::alias, std::string(executable));
        }
        for (const auto& [alias, real] : accesses_.real_paths) {
            const auto use = accesses_.uses.find(real);
            const bool is_plain = alias == real;
            if (use != accesses_.uses.end() && use->second.operation == preload::Operation::read &&
                !(is_plain && is_system_header(real))) {
                found_.dependencies.push_back({DependencyKind::alias, std::string(alias),
                                               std::string(real),
                                               is_plain ? use->second.status : os::FileStatus{}});
            }
        }
    }

    /// The loader's own search is not seen.
    void add_library_search() {
        const std::string folders = command_.context().variable("LD_LIBRARY_PATH");
        for (const auto& [path, use] : accesses_.uses) {
            if (!folders.empty() && use.operation == preload::Operation::loaded &&
                !accesses_.executables.contains(path)) {
                for (const std::string& folder : text::split(folders, ":")) {
                    add(DependencyKind::type, path::join(folder, path::basename(path)));
                }
            }
        }
    }

    /// Whether headers with one content count as one under `#pragma once` is up to the file system.
    void add_twins() {
        std::map<std::string, Strings> by_content;
        for (const Dependency& dependency : found_.dependencies) {
            if (dependency.kind == DependencyKind::content) {
                by_content[dependency.value].push_back(dependency.subject);
            }
        }
        for (const auto& [content, paths] : by_content) {
            if (paths.size() > 1) {
                add(DependencyKind::sameness, text::join(paths, "\n"));
            }
        }
    }

    void check_configuration(const std::string& path) {
        if (command_.compiler == toolchain::ProgramKind::clang && path.ends_with(".cfg")) {
            if (std::string flag = unsupported_in_configuration(command_.context().resolve(path));
                !flag.empty()) {
                found_.doubt = {Reason::unsupported, std::move(flag)};
            }
        }
    }

    /// What the assembler reads on distcc's host is not seen.
    void check_remote_reads(const std::string& path) {
        if (command_.is_remote && command_.is_compile() && !is_system_header(path) &&
            snapshot_.status(path).type == os::FileType::regular &&
            os::file_mentions(command_.context().resolve(path), {".incbin", ".include"})) {
            found_.doubt = {Reason::launcher, path};
        }
    }

    /// A search of `PATH` is remembered as a whole, however soon it ended. So a program that comes
    /// first later is noticed, while unrelated folders may come and go.
    [[nodiscard]] bool is_on_path(const std::string& path) const {
        return program_folders_.contains(path::normalize(path::dirname(path))) &&
               path::basename(path) != "." && !path.ends_with('/');
    }

    void add_use(const std::string& path, const FileAccesses::Use& use) {
        if (is_on_path(path)) {
            programs_.insert(path::basename(path));
        }
        if (use.operation == preload::Operation::probed) {
            add_probe(path, use);
        } else if (use.was_fresh || use.has_varied) {
            found_.doubt = {Reason::changed_while_running, path};
        } else if (use.status.type == os::FileType::directory) {
            add(DependencyKind::listing, path);
        } else if (add(use.operation == preload::Operation::loaded ? DependencyKind::tool
                                                                   : DependencyKind::content,
                       path)
                       .value.empty()) {
            found_.doubt = {Reason::special_file, path};
        }
    }

    void add_probe(const std::string& path, const FileAccesses::Use& use) {
        if (!use.was_found || !text::is_among(path, given_folders_)) {
            add(DependencyKind::type, path);
        }
    }

    /// After a move, a path that is spelt out inside a source would still lead to the old place.
    void pin_if_names_root(const std::string& path) {
        if (is_placed_ || found_.doubt || !command_.is_compile() ||
            snapshot_.prefixes().all().empty() || is_system_header(path) ||
            snapshot_.status(path).type != os::FileType::regular) {
            return;
        }
        named_roots_.merge(os::mentioned_in_file(command_.context().resolve(path),
                                                 snapshot_.prefixes().folders()));
    }

    const FileAccesses& accesses_;
    const ParsedCommand& command_;
    InputSnapshot& snapshot_;
    std::set<std::string> programs_;
    std::set<std::string> program_folders_;
    Strings given_folders_;
    Observation found_;
    bool is_placed_ = false;
    std::set<std::string> named_roots_;
};

}  // namespace

Observation observe(const FileAccesses& accesses, const ParsedCommand& command,
                    const NamedInputs& inputs, InputSnapshot& snapshot) {
    if (Why doubt = doubt_about(accesses, inputs, snapshot)) {
        return {.doubt = std::move(doubt)};
    }
    return DependencyFinder(accesses, command, snapshot).find(inputs);
}

}  // namespace pyext::exec
