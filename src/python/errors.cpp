#include <algorithm>
#include <array>
#include <system_error>

#include "python/binding.hpp"

namespace pyext::python {
namespace {

struct ErrorClass {
    ErrorKind kind;
    const char* module;
    const char* name;
};

constexpr auto error_classes = std::to_array<ErrorClass>({
    {ErrorKind::general, "distutils.errors", "DistutilsError"},
    {ErrorKind::usage, "distutils.errors", "DistutilsOptionError"},
    {ErrorKind::argument, "distutils.errors", "DistutilsArgError"},
    {ErrorKind::getopt, "distutils.errors", "DistutilsGetoptError"},
    {ErrorKind::option, "distutils.errors", "DistutilsOptionError"},
    {ErrorKind::setup, "distutils.errors", "DistutilsSetupError"},
    {ErrorKind::file, "distutils.errors", "DistutilsFileError"},
    {ErrorKind::platform, "distutils.errors", "DistutilsPlatformError"},
    {ErrorKind::exec, "distutils.errors", "DistutilsExecError"},
    {ErrorKind::internal, "distutils.errors", "DistutilsInternalError"},
    {ErrorKind::manifest_template, "distutils.errors", "DistutilsTemplateError"},
    {ErrorKind::compile, "distutils.errors", "CompileError"},
    {ErrorKind::unknown_file_type, "distutils.errors", "UnknownFileError"},
    {ErrorKind::invalid_config, "setuptools.errors", "InvalidConfigError"},
    {ErrorKind::value, "builtins", "ValueError"},
    {ErrorKind::type, "builtins", "TypeError"},
    {ErrorKind::system, "builtins", "OSError"},
    {ErrorKind::interrupted, "builtins", "KeyboardInterrupt"},
});

py::object make_exception(const Error& error) {
    const auto* row = std::ranges::find(error_classes, error.kind(), &ErrorClass::kind);
    if (row == error_classes.end()) {
        row = error_classes.begin();
    }
    const py::object type = py::module_::import(row->module).attr(row->name);
    if (error.system_code() != 0) {
        // Given errno, OSError becomes the matching subclass, such as FileNotFoundError.
        return type(error.system_code(), std::generic_category().message(error.system_code()),
                    error.path());
    }
    return type(std::string(error.what()));
}

}  // namespace

void set_python_error(const Error& error) {
    const py::object exception = make_exception(error);
    // Tells `setup()` that this is a finished message, whatever the class, and needs no traceback.
    exception.attr("pyext_message") = std::string(error.what());
    PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
}

}  // namespace pyext::python
