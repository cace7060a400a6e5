#include "commands/copy/source_copy.hpp"

#include <unistd.h>

#include "commands/copy/checkout_copy.hpp"
#include "os/error.hpp"
#include "os/file_system.hpp"
#include "os/log.hpp"
#include "os/temporary.hpp"
#include "project/files/discovery.hpp"

namespace pyext::commands {

bool is_environment_folder(const std::string& folder) {
    return text::is_among(path::basename(folder), {".tox", ".nox"}) ||
           os::is_file(path::join(folder, "pyvenv.cfg")) ||
           os::is_directory(path::join(folder, "conda-meta"));
}

CopyReport copy_project(const Mirror& mirror, const ProjectCopy& options) {
    const auto is_leftover = [&](const std::string& source) {
        return options.leftovers == Leftovers::dropped &&
               is_build_leftover(source.substr(path::join(mirror.root, "").size()));
    };
    const auto main = os::is_directory(mirror.root) ? Checkout::around(mirror.root) : std::nullopt;
    const auto is_dispensable = [&](const std::string& source) {
        return source != mirror.root && mirror.is_inside(source) &&
               (is_leftover(source) ||
                (path::dirname(source) == mirror.root && is_environment_folder(source)));
    };
    const Strings tracked = main ? main->tracked_below(mirror.root) : Strings();
    CopyReport report;
    TreeCopier copier(mirror, {options.is_hidden, is_dispensable, tracked}, report);
    copier.add(mirror.root, TreeCopier::Content::all);
    copier.flush();

    Strings tops = copier.checkouts();
    if (main && main->top != mirror.root) {
        tops.insert(tops.begin(), main->top);
    }
    for (const std::string& top : tops) {
        const auto checkout = Checkout::at(top);
        if (!checkout) {
            continue;
        }
        if (const auto refused = refused_part(*checkout, mirror); !refused) {
            copy_checkout(*checkout, mirror, copier, report);
            add_ignore_patterns(*checkout, mirror, options.ignore_patterns);
        } else if (mirror.is_inside(top)) {
            report.unreachable.push_back(*refused);
        } else if (!tracked.empty()) {
            report.unreachable_checkout = top;
        }
    }
    follow_alternates(mirror, report);
    copier.connect_links();
    return report;
}

std::string tree_to_copy(const std::string& project,
                         const std::optional<std::string>& project_root) {
    std::string root = path::real(project_root.value_or(project));
    if (!path::is_within(project, root)) {
        throw Error(ErrorKind::usage, "--project-root " + text::quoted(root) + " does not hold " +
                                          text::quoted(project));
    }
    return root;
}

std::string place_for_copies() {
    std::string usual = path::real(os::system_temporary_directory());
    if (!os::forbids_programs(usual)) {
        return usual;
    }
    for (const char* const other : {"/var/tmp", "/tmp"}) {
        if (::access(other, W_OK) == 0 && !os::forbids_programs(other)) {
            return path::real(other);
        }
    }
    log::warning(text::quoted(usual) +
                 " is mounted noexec, so the project's own programs cannot run in its copy; set "
                 "TMPDIR to another folder");
    return usual;
}

bool is_build_leftover(const std::string& name) {
    // Some projects keep sources in build/ or dist/.
    static const project::NameFilter leftovers({"build/lib", "build/lib.*-*", "build/temp.*-*",
                                                "build/bdist.*-*", "build/scripts-[0-9]*",
                                                "build/.pyext-*", "dist/*.whl", "dist/*.tar.gz"});
    return (name.starts_with("build/") || name.starts_with("dist/")) && leftovers.matches(name);
}

}  // namespace pyext::commands
