#pragma once

#include <optional>
#include <unordered_map>

#include "audit/reading/reader.hpp"
#include "audit/reading/shipped_text.hpp"
#include "audit/recording/code_files.hpp"
#include "python/binding.hpp"

/// The interpreter's side of `pyext audit`. All of it runs with the GIL held.
namespace pyext::python {

struct Audited {
    Audited(const std::string& copied_tree, py::object describer);

    /// Null until the audit is connected; never destroyed, as hooks outlive the interpreter.
    static Audited* instance;

    /// The innermost line of the project on this thread's stack, and what lies between.
    /// With `is_direct_only`, it gives up at the first frame that is somebody else's.
    [[nodiscard]] audit::Origin origin(bool is_direct_only = false);
    /// Remembered, since each file that an import opens is traced through dozens of frames.
    [[nodiscard]] const std::string& converted_name(py::handle filename);
    void send(const audit::Message& message);
    void send(audit::Kind kind, Strings fields = {}) { send({kind, origin(), std::move(fields)}); }

    audit::MessageWriter writer;
    std::string tree;
    std::string project;
    py::object describe;  ///< Takes a Distribution.
    audit::CodeFiles files;
    audit::Reader reader;
    audit::ShippedText shipped;
    /// The file whose text was last compiled as a string, and the code objects of such files.
    std::string compiled_file;
    std::unordered_map<PyObject*, std::string> code_files;
    std::unordered_map<PyObject*, std::pair<py::object, std::string>> converted_names;
    pid_t reading_process = 0;
    audit::Place thread_start;
    /// Where each Extension was made.
    std::unordered_map<PyObject*, audit::Place> extensions;
};

/// The strings, paths and numbers in a value, through lists and the values of dicts. Nothing is
/// iterated that could run the script's code or be used up.
[[nodiscard]] Strings texts_in(py::handle value);
/// Those, joined by spaces.
[[nodiscard]] std::string text_in(py::handle value);

/// Throws `audit::Reader::BadSyntax`.
[[nodiscard]] audit::Node parse_python(const std::string& source);

/// Returns whether there was any.
bool tell_extensions(py::handle extensions);

/// Runs a hook's work, unless another hook is running: its operations are not the script's. Never
/// fails, and keeps a pending exception.
void while_audited(const std::function<void(Audited&)>& body);

void add_audit_hook();
/// Imports, `os.environ` and new threads; and answers `audit::where_signal`.
void wrap_unaudited_functions();

}  // namespace pyext::python
