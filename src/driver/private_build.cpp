#include "driver/private_build.hpp"

#include "archive/unpack.hpp"
#include "check/sdist_contents.hpp"
#include "commands/copy/source_copy.hpp"
#include "interpreters/hosting.hpp"
#include "os/files.hpp"
#include "os/open_watch.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "sources/project_source.hpp"

namespace pyext::driver {
namespace {

/// Puts the project in `work`, under its own name, which some scripts read.
int stage_project(const os::Steps& steps, const settings::Settings& settings,
                  const std::string& source, const std::string& work, std::string& staged) {
    if (!os::is_directory(source)) {
        const int status = sources::unpack_project(steps, source, work);
        os::set_variable("PYEXT_FROM_SDIST", "1");
        staged = archive::project_folder_in(work);
        return status;
    }
    const std::string project = path::real(source);
    const std::string root = commands::tree_to_copy(project, settings.project_root);
    const commands::Mirror mirror{.root = root, .top = work};
    staged = mirror.of(project);
    if (settings.project_root) {
        os::set_variable("PYEXT_COPY_FOLDER", path::dirname(mirror.of(root)));
    }
    return steps.run([&] {
        commands::copy_for_clean_build(mirror);
        return 0;
    });
}

/// `sdist_note` is a file that holds the sdist's path.
Strings list_left_out(const os::Steps& steps, const std::string& sdist_note,
                      const std::string& staged, const std::string& source) {
    const std::string separator(1, '\0');
    // In a child, because libarchive's libraries must not get in before the script's.
    const int status = steps.run([&] {
        const Strings files = check::files_left_out(os::read_file(sdist_note), staged, source);
        os::write_file(sdist_note, text::join(files, separator));
        return 0;
    });
    return status == 0 ? text::split(os::read_file(sdist_note), separator) : Strings();
}

}  // namespace

int build_in_private_folder(const interpreters::TargetPython& target, settings::Settings settings,
                            const BuildRequest& request, const os::Environment& variables) {
    if (!settings.portable_paths.is_given()) {
        settings.portable_paths = true;
    }
    const std::string output = path::absolute(request.output.value_or("dist"));
    const std::string shown_output =
        path::is_within(output, path::current_directory()) ? path::relative(output) : output;
    const os::Steps steps;
    const os::TemporaryDirectory work(commands::place_for_copies());
    std::string staged;
    if (const int status = stage_project(steps, settings, request.source, work.path(), staged)) {
        return status;
    }
    // Each archive gets a fresh interpreter, as with any PEP 517 frontend.
    const auto build = [&](const std::string& kind, const std::string& note) {
        return steps.run([&] {
            for (const auto& [name, value] : variables) {
                os::set_variable(name, value);
            }
            Strings arguments = {kind, output, shown_output, note};
            extend(arguments, request.config_settings);
            return interpreters::run_module(target, settings, staged, "pyext._frontend", arguments);
        });
    };
    if (request.kinds.size() == 1) {
        return build(request.kinds.front(), "");
    }
    const os::TemporaryDirectory notes;
    const std::string sdist_note = path::join(notes.path(), "sdist");
    if (const int status = build("sdist", sdist_note)) {
        return status;
    }
    const os::OpenWatch watch(os::is_directory(request.source)
                                  ? list_left_out(steps, sdist_note, staged, request.source)
                                  : Strings());
    const int status = build("wheel", "");
    if (status == 0) {
        check::warn_of_files_left_out(watch.opened(), staged);
    }
    return status;
}

}  // namespace pyext::driver
