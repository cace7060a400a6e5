#include "commands/wheel/editable.hpp"
#include "exec/nested/launcher.hpp"
#include "exec/trace/private_run.hpp"
#include "os/child_process.hpp"
#include "os/frontend_folders.hpp"
#include "os/path.hpp"
#include "project/options/config_settings.hpp"
#include "project/options/tool_table.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"

PYEXT_RECORD(pyext::project::HookArguments, global_args, build_args, editable_args);
PYEXT_RECORD(pyext::commands::SourceLayout, root, package_dir, packages, modules);

namespace pyext::python {

namespace {

/// Gives the variables that pass the hook's settings on to its children.
os::Environment begin_hook(const project::ConfigSettings& config) {
    const settings::Settings before(
        os::overlay(variables_at_activation(), os::current_environment()));
    settings::Settings after = project::with_config_settings(before, config);
    if (current_attempt().goal.kind != ipc::Goal::Kind::audit) {
        after = project::with_tool_table(after, path::current_directory());
    }
    // A folder with a random name would defeat the cache, and is gone before anyone debugs.
    if (!after.portable_paths.is_given() && !after.rebuild &&
        (is_isolated_by_frontend() || os::frontend_folder_of(path::current_directory()))) {
        after.portable_paths = true;
    }
    use_settings(after);
    // The script has yet to run, and to change its variables.
    if (current_settings().rebuild && !current_settings().sandbox) {
        py::module_::import("pyext._rebuild.editable").attr("note_start")(config);
    }
    return current_settings().variables();
}

/// Empty for what is not about a file.
std::string_view name_of(const exec::FileLog::Entry& entry) {
    using enum preload::Operation;
    switch (entry.operation) {
        case started:
            return "started";
        case loaded:
        case read:
            return entry.status.type == os::FileType::directory ? "opened" : "read";
        case listed:
            return "listed";
        case probed:
            return entry.answer == preload::Answer::missing ? "missing" : "probed";
        case written:
            return "written";
        default:
            return "";
    }
}

py::tuple run_traced(const Strings& argv, const os::Environment& variables,
                     const std::string& directory) {
    const os::TemporaryDirectory folder;
    os::Launch launch{argv, directory, variables};
    launch.inherits_all = true;
    exec::Context context;
    context.package_folder = package_folder();
    const exec::FileLog log(directory, "");
    log.attach(launch, exec::tracer_path(context, folder.path()));
    const int status = os::ChildProcess(launch).wait().status;

    py::list accesses;
    for (const exec::FileLog::Entry& entry : log.entries()) {
        if (const std::string_view name = name_of(entry); !name.empty()) {
            accesses.append(py::make_tuple(std::string(name), entry.program,
                                           std::string(entry.subject), entry.status.changed_ns));
        }
    }
    const auto unknown = [](const std::string&) { return toolchain::ProgramKind::unknown; };
    return py::make_tuple(status, accesses, exec::FileAccesses(log, unknown).is_complete);
}

}  // namespace

PYEXT_BINDINGS(backend, module) {
    module.def("begin_hook", &begin_hook);
    module.def("rebuilds_on_import", []() -> bool { return current_settings().rebuild; });
    module.def("run_traced", &run_traced);
    module.def("launcher", [] { return exec::launcher_command(package_folder()); });
    module.def("frontend_folder_of",
               [](const std::string& place) { return os::frontend_folder_of(place); });
    module.def("is_isolated_by_frontend", &is_isolated_by_frontend);
    module.def("cache_folder", [] { return current_settings().cache_directory(); });
    module.def("translate_config_settings", &project::translate_config_settings);
    module.def("import_folders", &commands::import_folders);
    module.def("import_locations", &commands::import_locations);
    module.def("make_link_tree", &commands::make_link_tree);
}

}  // namespace pyext::python
