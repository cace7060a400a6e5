#include <algorithm>
#include <array>
#include <system_error>

#include "project/config/config_error.hpp"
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

using project::ConfigFault;

struct LibraryClass {
    ConfigFault fault;
    const char* module;
    const char* name;
};

constexpr auto library_classes = std::to_array<LibraryClass>({
    {ConfigFault::toml_syntax, PY_MINOR_VERSION < 11 ? "tomli" : "tomllib", "TOMLDecodeError"},
    {ConfigFault::ini_syntax, "configparser", "ParsingError"},
    {ConfigFault::missing_section_header, "configparser", "MissingSectionHeaderError"},
    {ConfigFault::duplicate_section, "configparser", "DuplicateSectionError"},
    {ConfigFault::duplicate_option, "configparser", "DuplicateOptionError"},
    {ConfigFault::reference_syntax, "configparser", "InterpolationSyntaxError"},
    {ConfigFault::missing_reference, "configparser", "InterpolationMissingOptionError"},
    {ConfigFault::reference_depth, "configparser", "InterpolationDepthError"},
    {ConfigFault::version, "packaging.version", "InvalidVersion"},
    {ConfigFault::specifier, "packaging.specifiers", "InvalidSpecifier"},
    {ConfigFault::requirement, "packaging.requirements", "InvalidRequirement"},
    {ConfigFault::not_implemented, "builtins", "NotImplementedError"},
});

py::object make_library_exception(const project::ConfigError& error) {
    const py::object message = make_text(error.what());
    if (error.fault() == ConfigFault::encoding) {
        return py::handle(PyExc_UnicodeDecodeError)("utf-8", py::bytes(), 0, 0, message);
    }
    const auto* row = std::ranges::find(library_classes, error.fault(), &LibraryClass::fault);
    const py::object type = py::module_::import(row->module).attr(row->name);
    // The constructors compose messages of their own, from arguments that vary with the version.
    py::object exception = type.attr("__new__")(type, message);
    exception.attr("message") = message;
    return exception;
}

py::object make_exception(const Error& error) {
    if (const auto* of_config = dynamic_cast<const project::ConfigError*>(&error)) {
        return make_library_exception(*of_config);
    }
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
    return type(make_text(error.what()));
}

}  // namespace

void set_python_error(const Error& error) {
    const py::object exception = make_exception(error);
    // Tells `setup()` that this is a finished message, whatever the class, and needs no traceback.
    exception.attr("pyext_message") = make_text(error.what());
    PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
}

}  // namespace pyext::python
