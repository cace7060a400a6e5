#include "python/current_build.hpp"

#include <pthread.h>
#include <pybind11/critical_section.h>

#include <algorithm>

#include "os/frontend_folders.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"

namespace pyext::python {
namespace {

struct CurrentBuild {
    std::optional<settings::Settings> settings;
    ipc::Record attempt;
    /// Never destroyed either.
    repair::CommandRepairer* repairer = nullptr;
    std::string temporary_folder;
    std::optional<std::shared_ptr<store::Store>> cache;
    /// Never destroyed, since a daemon thread may be inside it.
    exec::Executor* executor = nullptr;
};

/// Does for `CurrentBuild` what the GIL does, in a Python without one. Any lasting object serves.
struct BuildLock : py::scoped_critical_section {
    BuildLock() : py::scoped_critical_section(py::handle(Py_Ellipsis)) {}
};

CurrentBuild& current_build() {
    static CurrentBuild& build = *[] {
        // The parent's threads and children are not a fork's, and its locks may be held for good.
        ::pthread_atfork(nullptr, nullptr, [] { current_build().executor = nullptr; });
        return new CurrentBuild;
    }();
    return build;
}

void retire_executor() {
    if (exec::Executor* const earlier = std::exchange(current_build().executor, nullptr)) {
        const py::gil_scoped_release released;
        earlier->finish();
    }
}

}  // namespace

Strings import_path() {
    Strings entries;
    for (const py::handle entry : py::module_::import("sys").attr("path")) {
        entries.push_back(py::str(entry).cast<std::string>());
    }
    return entries;
}

os::Environment variables_at_activation() {
    const py::object variables =
        py::module_::import("pyext._process").attr("variables_at_activation");
    return variables.is_none() ? os::current_environment() : variables.cast<os::Environment>();
}

bool is_isolated_by_frontend() {
    return std::ranges::any_of(import_path(), [](const std::string& folder) {
        return folder.ends_with("-packages") && os::frontend_folder_of(folder);
    });
}

std::optional<Strings>& target_depends() {
    thread_local std::optional<Strings> depends;
    return depends;
}

const settings::Settings& current_settings() {
    const BuildLock lock;
    if (!current_build().settings) {
        use_settings(settings::Settings(variables_at_activation()));
    }
    return *current_build().settings;
}

const std::shared_ptr<store::Store>& current_cache() {
    const BuildLock lock;
    const settings::Settings& settings = current_settings();
    auto& cache = current_build().cache;
    return cache ? *cache : cache.emplace(store::open_cache(settings));
}

exec::Executor& current_executor() {
    const BuildLock lock;
    const std::shared_ptr<store::Store>& cache = current_cache();
    exec::Executor*& executor = current_build().executor;
    if (executor == nullptr) {
        executor = new exec::Executor(current_settings(), cache);
        executor->join(current_attempt());
    }
    return *executor;
}

void use_settings(const settings::Settings& settings) {
    CurrentBuild& build = current_build();
    const os::Environment variables = variables_at_activation();
    if (const std::string folder = os::value_in(variables, "TMPDIR");
        !folder.empty() && !build.settings) {
        build.temporary_folder = path::absolute(folder);
    }
    if (build.settings == settings) {
        return;
    }
    build.settings = settings;
    build.cache.reset();
    retire_executor();
}

const ipc::Record& current_attempt() { return current_build().attempt; }

repair::CommandRepairer& current_repairer() {
    const BuildLock lock;
    repair::CommandRepairer*& repairer = current_build().repairer;
    if (repairer == nullptr) {
        repairer = new repair::CommandRepairer(current_attempt(), package_folder());
    }
    return *repairer;
}

void use_attempt(ipc::Record attempt) {
    retire_executor();
    current_build().attempt = std::move(attempt);
    current_build().repairer = nullptr;
}

std::string package_folder() {
    return path::dirname(py::module_::import("pyext._engine").attr("__file__").cast<std::string>());
}

bool join_outer_build() {
    const auto outer = ipc::Record::find(os::current_environment());
    if (!outer || !outer->launchers || current_executor().has_shared_folder()) {
        return false;
    }
    current_build().executor = exec::Executor::joining(*outer).release();
    return true;
}

std::shared_ptr<const exec::Context> capture_context(const std::optional<os::Environment>& env,
                                                     const std::optional<std::string>& directory) {
    const bool is_portable = current_settings().portable_paths;
    exec::Context context = exec::Context::current();
    context.temporary_folder = current_build().temporary_folder;
    context.depends = target_depends();
    context.is_audited = current_attempt().goal.kind == ipc::Goal::Kind::audit;
    if (env) {
        context.environment = *env;
    }
    if (directory) {
        context.directory = path::real(*directory);
    }
    context.package_folder = package_folder();
    context.python_version = Py_GetVersion();
    if (is_portable) {
        const py::module_ sys = py::module_::import("sys");
        context.environment_folders =
            exec::environment_folders(sys.attr("prefix").cast<std::string>(),
                                      sys.attr("base_prefix").cast<std::string>(), import_path());
    }
    return current_executor().prepare(std::move(context));
}

}  // namespace pyext::python
