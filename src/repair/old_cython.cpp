#include "repair/old_cython.hpp"

#include <array>

#include "os/text.hpp"
#include "repair/cython_output.hpp"
#include "repair/source_edits.hpp"

namespace pyext::repair {
namespace {

/// What to look for in Cython's output. A release that lacks the text does not need the patch.
struct CythonPatch {
    int python;  ///< The first that needs it.
    std::string_view old_text;
    std::string_view new_text;
};

// clang-format off
constexpr auto cython_patches = std::to_array<CythonPatch>({
    // Shortcuts of 0.25 and 0.26 that have no switch. A general way follows each.
    {10, "if (!__pyx_tstate->exc_type) {", "if (0) {"},
    {10, "(cfunc)->flag == METH_FASTCALL ?  (*(__Pyx_PyCFunctionFast)(cfunc)->func)(self, &PyTuple_GET_ITEM(__pyx_empty_tuple, 0), 0, NULL)",
         "0 ? NULL"},
    // Code objects. A few releases follow a beta of Python 3.8.
    {10, " PyCode_New(a, 0, k, l,", " PyCode_New(a, k, l,"},
    {11, " PyCode_New(a, k, l,", " PYEXT_OLD_CODE(a, k, l,"},
    // A traceback's code object starts at the line that these set.
    {11, "(frame)->f_lineno = (lineno)", "(void)0"},
    {11, "py_frame->f_lineno = py_line;", ""},
    // A generator linked the frame of the exception that it handles to its caller's, for the looks.
    {11, "#include \"internal/pycore_frame.h\"", ""},
    {10, "assert(f->f_back == NULL);", ""},
    {10, "Py_XINCREF(tstate->frame);", ""},
    {10, "Py_XINCREF(__pyx_tstate->frame);", ""},
    {10, "f->f_back = tstate->frame;", "(void)f;"},
    {10, "f->f_back = __pyx_tstate->frame;", "(void)f;"},
    {10, "f->f_back = PyThreadState_GetFrame(tstate);", "(void)f;"},
    {10, "Py_CLEAR(f->f_back);", "(void)f;"},
    // 3.0 forgets that a generator saves three objects unless it uses Python's stack of exceptions.
    {11, "#if PY_VERSION_HEX >= 0x030B00a4\n    gen->gi_exc_state.exc_value = NULL;",
         "#if CYTHON_USE_EXC_INFO_STACK\n    gen->gi_exc_state.exc_value = NULL;"},
    {11, "#if PY_VERSION_HEX >= 0x030B00a4\n    Py_CLEAR(exc_state->exc_value);",
         "#if CYTHON_USE_EXC_INFO_STACK\n    Py_CLEAR(exc_state->exc_value);"},
    {11, "#if PY_VERSION_HEX >= 0x030B00a4\n    Py_VISIT(exc_state->exc_value);",
         "#if CYTHON_USE_EXC_INFO_STACK\n    Py_VISIT(exc_state->exc_value);"},
    // The value may then be None. Its traceback served only to link the frames.
    {11, "exc_tb = ((PyBaseExceptionObject*) exc_state->exc_value)->traceback;", "exc_tb = NULL;"},
    {11, "exc_tb = PyException_GetTraceback(exc_state->exc_value);", "exc_tb = NULL;"},
    // Otherwise every class seems to pickle itself, and loses the methods that Cython made for that.
    {11, "if (_PyType_Lookup((PyTypeObject*)type_obj, __pyx_n_s_getstate))",
         "if (pyext_has_own_getstate(type_obj, __pyx_n_s_getstate))"},
    {11, "if (PyObject_HasAttr(type_obj, __pyx_n_s_getstate))",
         "if (pyext_has_own_getstate(type_obj, __pyx_n_s_getstate))"},
    // `raise` with a traceback: PyPy's branch uses the public API.
    {12, "    if (tb) {\n#if CYTHON_COMPILING_IN_PYPY\n", "    if (tb) {\n#if 1\n"},
    {12, "((PyCompactUnicodeObject *)(u))->wstr_length", "0"},
    {12, "((PyGenObject*)obj)->gi_code", "pyext_borrowed(PyGen_GetCode((PyGenObject*)obj))"},
    // The struct has room for a digit, which the type's size leaves out.
    {11, "sizeof(PyBoolObject)", "(size_t)PyBool_Type.tp_basicsize"},
});
// clang-format on

}  // namespace

bool is_old_cython_output(const std::string& file) {
    const std::string version = cython_version_of(file).value_or("");
    return version.starts_with("0.") || version.starts_with("3.0");
}

std::string patched_cython_output(std::string_view code, int python) {
    std::string patched = text::replace(code, "\r\n", "\n");
    for (const CythonPatch& patch : cython_patches) {
        if (python >= patch.python && text::contains(patched, patch.old_text)) {
            patched = text::replace(patched, patch.old_text, patch.new_text);
        }
    }
    TextEdits edits;
    edit_object_heads(CTokens(patched), python, edits);
    return edits.applied_to(patched);
}

}  // namespace pyext::repair
