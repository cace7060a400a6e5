#include "exec/trace/observation.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

/// The loader and the C library read these without a call that the logger sees.
constexpr auto unseen_variables = std::to_array<std::string_view>(
    {"LD_LIBRARY_PATH", "LD_PRELOAD", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"});

Why doubt_about(const FileAccesses& accesses, const Key& key, InputSnapshot& snapshot) {
    if (accesses.has_caching_launcher) {
        return {Reason::launcher};
    }
    const auto was_read = [&](const auto& input) {
        const auto use = accesses.uses.find(input.first);
        return use != accesses.uses.end() && use->second.operation == preload::Operation::read;
    };
    // A program that makes its own system calls starts like any other, and then says nothing.
    if (!accesses.is_complete || !std::ranges::all_of(key.inputs, was_read)) {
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
    for (const auto& [path, digest] : key.inputs) {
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
            const auto names_folder = [&](const std::string& word) {
                return word.starts_with('-') && text::contains(word, folder);
            };
            if (path::is_absolute(folder) && std::ranges::none_of(command.argv, names_folder)) {
                program_folders_.insert(path::normalize(folder));
            }
        }
        given_folders_ = {context.directory, context.logical_directory(),
                          path::normalize(context.variable("TMPDIR"))};
    }

    Observation find(const Key& key) && {
        add_variables();
        for (const auto& [name, use] : accesses_.uses) {
            const std::string path(name);
            if (!key.inputs.contains(path)) {
                add_use(path, use);
            }
            if (use.operation == preload::Operation::read) {
                pin_if_names_root(path);
            }
        }
        for (const auto& [alias, real] : accesses_.real_paths) {
            const auto use = accesses_.uses.find(real);
            if (use != accesses_.uses.end() && use->second.operation == preload::Operation::read) {
                found_.dependencies.push_back(
                    {DependencyKind::alias, std::string(alias), std::string(real)});
            }
        }
        for (const std::string& name : programs_) {
            add(DependencyKind::program, name);
        }
        if (is_placed_) {
            add(DependencyKind::place);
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
            // A Python wrapper asks for its import path, which is part of the whole environment.
            if (!is_incidental_variable(name) && !(names_root && name.starts_with("PYTHON"))) {
                add(DependencyKind::variable, std::string(name));
                is_placed_ |= names_root;
            }
        }
        if (accesses_.has_wrapper) {
            add(DependencyKind::environment);
            add(DependencyKind::processor);  // It may have added -march=native.
            is_placed_ |= !command_.context().options.portable_paths;
        }
    }

    void add_use(const std::string& path, const FileAccesses::Use& use) {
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

    /// A search of `PATH` is remembered by its outcome, so that unrelated folders may come and go.
    void add_probe(const std::string& path, const FileAccesses::Use& use) {
        if (!use.was_found && program_folders_.contains(path::dirname(path))) {
            programs_.insert(path::basename(path));
        } else if (!use.was_found || !text::is_among(path, given_folders_)) {
            add(DependencyKind::type, path);
        }
    }

    /// After a move, a path that is spelt out inside a source would still lead to the old place.
    void pin_if_names_root(const std::string& path) {
        if (!is_placed_ && !found_.doubt && command_.is_compile() &&
            !snapshot_.prefixes().all().empty() && !path.starts_with("/usr/include/") &&
            !path.starts_with("/usr/lib/") &&
            snapshot_.status(path).type == os::FileType::regular) {
            is_placed_ = store::file_mentions(command_.context().resolve(path),
                                              snapshot_.prefixes().folders());
        }
    }

    const FileAccesses& accesses_;
    const ParsedCommand& command_;
    InputSnapshot& snapshot_;
    std::set<std::string> programs_;
    std::set<std::string> program_folders_;
    Strings given_folders_;
    Observation found_;
    bool is_placed_ = false;
};

}  // namespace

Observation observe(FileAccesses accesses, const ParsedCommand& command, const Key& key,
                    const Strings& own_paths, InputSnapshot& snapshot) {
    const auto is_own = [&](std::string_view path) {
        return std::ranges::any_of(own_paths,
                                   [&](const std::string& own) { return path.starts_with(own); });
    };
    std::erase_if(accesses.uses, [&](const auto& use) { return is_own(use.first); });
    std::erase_if(accesses.written_by_toolchain, is_own);
    if (Why doubt = doubt_about(accesses, key, snapshot)) {
        return {.doubt = std::move(doubt)};
    }
    return DependencyFinder(accesses, command, snapshot).find(key);
}

}  // namespace pyext::exec
