#include <unistd.h>

#include "commands/cython/translation_batch.hpp"
#include "driver/launch.hpp"
#include "os/path.hpp"
#include "python/bindings/jobs.hpp"

PYEXT_RECORD_WITH_TEXT(pyext::commands::TranslationRequest, "settings", source, settings, places);
PYEXT_RECORD(pyext::commands::TranslationTask, source, is_certain);
PYEXT_RECORD_WITH_TEXT(pyext::commands::TranslationOutput, "output errors", files, output, errors);

namespace pyext::python {
namespace {

using commands::Translation;
using commands::TranslationBatch;
using commands::TranslationRecord;
using commands::TranslationRequest;

/// Guarded by the GIL. A fork abandons its parent's, whose threads it does not have.
std::shared_ptr<TranslationBatch>& current_batch() {
    static pid_t owner = 0;
    static std::shared_ptr<TranslationBatch>* batch = nullptr;
    if (std::exchange(owner, ::getpid()) != ::getpid()) {
        batch = new std::shared_ptr<TranslationBatch>;
    }
    return *batch;
}

/// The Pythons of a release share their translations, so the folders of each are left out of keys.
std::shared_ptr<const exec::Context> context_of_translations() {
    exec::Context context = *capture_context();
    if (driver::watches_all_compiles(current_attempt())) {
        Strings folders = import_path();
        const py::object headers =
            py::module_::import("sysconfig").attr("get_config_var")("INCLUDEPY");
        folders.push_back(py::str(headers).cast<std::string>());
        for (const std::string& folder : folders) {
            if (path::is_absolute(folder) && !path::is_within(folder, context.build_folder)) {
                context.environment_folders.push_back(folder);
            }
        }
    }
    return commands::translation_context(std::move(context));
}

Translation translation_of(const TranslationRequest& request) {
    return {request, context_of_translations(), current_executor()};
}

pid_t fork_interpreter() {
    PyOS_BeforeFork();
    const pid_t child = ::fork();
    (child == 0 ? PyOS_AfterFork_Child : PyOS_AfterFork_Parent)();
    return child;
}

py::object record_functions(TranslationRecord& record) {
    const auto noting = [&](exec::DependencyKind kind) {
        return py::cpp_function(
            [&record, kind](const std::string& path) { record.note(kind, path); });
    };
    py::object functions = make_namespace();
    functions.attr("reads") = noting(exec::DependencyKind::content);
    functions.attr("probes") = noting(exec::DependencyKind::type);
    functions.attr("lists") = noting(exec::DependencyKind::listing);
    functions.attr("completes") = noting(exec::DependencyKind::completions);
    functions.attr("begin") =
        py::cpp_function([&](const TranslationRequest& request) { record.begin(request); });
    functions.attr("locate") = py::cpp_function(
        [&](const std::string& path, bool is_written) { return record.locate(path, is_written); });
    functions.attr("move") = py::cpp_function(
        [&](const std::string& from, const std::string& to) { return record.move(from, to); });
    functions.attr("finish") = py::cpp_function(
        [&](const std::string& c_file, const Text<>& output, const Text<>& errors) {
            record.finish(c_file, output.value, errors.value);
        });
    return functions;
}

bool start_batch(const std::vector<commands::TranslationTask>& tasks, unsigned limit,
                 const py::function& prepare, const py::function& work) try {
    current_batch().reset();
    current_batch() = std::make_shared<TranslationBatch>(
        tasks, limit, context_of_translations(), current_executor(),
        commands::TranslationHooks{fork_interpreter, [&] { prepare(); },
                                   [&](std::size_t task, TranslationRecord& record) {
                                       work(task, record_functions(record));
                                   }});
    return true;
} catch (const Error&) {
    return false;
}

py::tuple obtain_translation(const TranslationRequest& request, commands::Requester requester) {
    const Translation translation = translation_of(request);
    const std::shared_ptr<TranslationBatch> batch = current_batch();
    std::optional<commands::TranslationOutput> delivery;
    bool has_failed = false;
    wait_for([&](exec::Cancel& cancel) {
        delivery = translation.deliver(requester);
        if (!delivery && batch) {
            has_failed = batch->await(translation, cancel);
            delivery = translation.deliver(requester);
        }
    });
    return py::make_tuple(delivery, has_failed);
}

}  // namespace

PYEXT_BINDINGS(translations, module) {
    module.def("fingerprint", [](const Strings& folders) {
        exec::InputSnapshot snapshot = current_executor().results().snapshot(capture_context());
        return commands::fingerprint_of_folders(folders, snapshot);
    });
    py::enum_<commands::Requester>(module, "Requester", py::module_local())
        .value("build_ext", commands::Requester::build_ext)
        .value("cythonize", commands::Requester::cythonize)
        .value("compiler", commands::Requester::compiler);
    module.def("requester_of", &commands::requester_of);
    module.def("is_current", [](const TranslationRequest& request) {
        return translation_of(request).is_current();
    });
    module.def("obtain", &obtain_translation);
    module.def("start", &start_batch);
    module.def("has_guesses", [] { return current_batch() && current_batch()->has_guesses(); });
    module.def("stop", [] { current_batch().reset(); });
    // Exit handlers run last first, and the pool must outlast the batch.
    finish_jobs_at_exit();
    py::module_::import("atexit").attr("register")(module.attr("stop"));
}

}  // namespace pyext::python
