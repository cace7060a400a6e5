#include "repair/c_api.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "os/text.hpp"

namespace pyext::repair {
namespace {

struct Removals {
    int python;
    std::string_view names;  ///< One that ends with `*` is a prefix.
};

// clang-format off
constexpr auto removed_names = std::to_array<Removals>({
    {8, "PyEval_ReInitThreads PyByteArray_Init PyByteArray_Fini"},
    {9, "PyCFunction_ClearFreeList PyMethod_ClearFreeList PyFrame_ClearFreeList PyTuple_ClearFreeList "
        "PyUnicode_ClearFreeList PyFloat_ClearFreeList PyImport_Cleanup PyGen_NeedsFinalizing _PyGC_REFS _PyObject_GC_TRACK _PyObject_GC_UNTRACK"},
    {10, "PyParser_* PyNode_* PyST_* PyAST_* PyArena_* PyFuture_* PySymtable_* Py_SymtableString PyOS_InitInterrupts "
         "_Py_CheckRecursionLimit Py_UNICODE_str* PyUnicode_GetMax PyLong_FromUnicode PyUnicode_AsUnicodeCopy _PyGen_Send "
         "_PyUnicode_Name_CAPI Py_ALLOW_RECURSION node.h pyarena.h symtable.h ast.h asdl.h Python-ast.h graminit.h grammar.h parsetok.h bitset.h"},
    {11, "longintrepr.h cellobject.h classobject.h code.h context.h funcobject.h genobject.h eval.h pystrhex.h "
         "PyUnicode_Encode PyUnicode_EncodeASCII PyUnicode_EncodeLatin1 PyUnicode_EncodeUTF* PyUnicode_EncodeUnicodeEscape "
         "PyUnicode_EncodeRawUnicodeEscape PyUnicode_EncodeCharmap PyUnicode_EncodeDecimal PyErr_SetFromErrnoWithUnicodeFilename "
         "PyUnicode_TranslateCharmap PyUnicode_TransformDecimalToASCII PyUnicodeEncodeError_Create "
         "PyUnicodeTranslateError_Create Py_UNICODE_COPY Py_UNICODE_FILL PyFrame_BlockSetup PyFrame_BlockPop "
         "_PyFloat_Pack* _PyFloat_Unpack* Py_ADJUST_ERANGE* Py_OVERFLOWED Py_SET_ERANGE_IF_OVERFLOW Py_SET_ERRNO_ON_MATH_ERROR "
         "Py_FORCE_DOUBLE PyHeapType_GET_MEMBERS _PyObject_GC_Malloc _PyObject_GC_Calloc"},
    {12, "PyUnicode_AS_UNICODE PyUnicode_AS_DATA PyUnicode_GET_SIZE PyUnicode_GET_DATA_SIZE PyUnicode_AsUnicode "
         "PyUnicode_AsUnicodeAndSize PyUnicode_FromUnicode PyUnicode_GetSize PyUnicode_WCHAR_KIND PyUnicode_InternImmortal "
         "PyUnicode_WSTR_LENGTH _PyUnicode_Ready _PyUnicode_AsUnicode PyToken_* token.h"},
    {13, "PyEval_CallObject PyEval_CallObjectWithKeywords PyEval_CallFunction PyEval_CallMethod PyCFunction_Call "
         "PyEval_AcquireLock PyEval_ReleaseLock PyEval_ThreadsInitialized PyObject_AsCharBuffer PyObject_AsReadBuffer "
         "PyObject_AsWriteBuffer PyObject_CheckReadBuffer PySys_AddWarnOption PySys_AddWarnOptionUnicode PySys_AddXOption "
         "PySys_HasWarnOptions PySys_SetPath Py_SetPath Py_SetStandardStreamEncoding Py_TRASHCAN_SAFE_BEGIN "
         "Py_TRASHCAN_SAFE_END Py_TRASHCAN_BEGIN_CONDITION _PyInterpreterState_Get _PyList_Extend "
         "_PyUnicode_FastCopyCharacters _PyGen_SetStopIterationValue _PyGen_FetchStopIterationValue _PyDict_SetItem_KnownHash "
         "_PyDict_Contains_KnownHash _PyTime_* _PyObject_CallMethodIdObjArgs _PyErr_FormatFromCause "
         "_PySet_NextEntry _PyObject_NextNotImplemented _PyUnicode_EqualToASCIIString _PyArg_ParseStack* _PyLong_Format"},
    {14, "Py_C_RECURSION_LIMIT PyUnstable_InterpreterState_GetMainModule"},
    {15, "PyWeakref_GetObject PyWeakref_GET_OBJECT PyImport_ImportModuleNoBlock PySys_ResetWarnOptions Py_GetPath "
         "Py_GetPrefix Py_GetExecPrefix Py_GetProgramName Py_GetProgramFullPath Py_GetPythonHome PyUnicode_AsDecodedObject "
         "PyUnicode_AsDecodedUnicode PyUnicode_AsEncodedObject PyUnicode_AsEncodedUnicode"},
});

constexpr auto removed_members = std::to_array<Removals>({
    {7, "exc_type exc_traceback"},
    {9, "tp_print"},
    {10, "use_tracing f_stacktop"},
    {11, "f_back f_code f_lasti f_lineno f_locals f_globals f_localsplus co_code co_varnames co_freevars co_cellvars recursion_depth frame"},
    {12, "ob_digit curexc_type curexc_value curexc_traceback wstr wstr_length"},
    {13, "cframe"},
    {14, "ma_version_tag"},
});

/// These were macros that could be assigned to.
constexpr auto removed_assignments = std::to_array<Removals>({
    {10, "Py_REFCNT"},
    {11, "Py_TYPE Py_SIZE"},
});

constexpr auto changed_signatures = std::to_array<Removals>({
    {8, "PyCode_New"},
    {13, "_PyLong_AsByteArray"},
});
// clang-format on

int release_in(std::span<const Removals> rows, std::string_view name) {
    for (const Removals& row : rows) {
        if (text::any_listed(row.names, [&](std::string_view each) {
                return each.ends_with('*') ? name.starts_with(each.substr(0, each.size() - 1))
                                           : name == each;
            })) {
            return row.python;
        }
    }
    return 0;
}

std::optional<ApiRemoval> find_removal(const Diagnostic& diagnostic) {
    const std::string& message = diagnostic.message;
    const auto says = [&](std::string_view words) { return text::contains(message, words); };
    if (says("lvalue required") || says("not assignable")) {
        const std::string_view code = text::partition(diagnostic.details, "^").before;
        for (const Removals& row : removed_assignments) {
            for (const std::string& macro : text::split(row.names)) {
                if (mentions_identifier(code, macro)) {
                    return ApiRemoval{"assigns to " + macro + "()", row.python};
                }
            }
        }
    }
    if (says("no member named") && (says("Py") || says("_ts") || says("_longobject"))) {
        const std::string member(
            text::partition(text::partition(message, "no member named '").after, "'").before);
        if (const int python = release_in(removed_members, member)) {
            return ApiRemoval{"uses the field " + member, python};
        }
    }
    if (says("incomplete") && (says("PyFrameObject") || says("struct _frame"))) {
        return ApiRemoval{"reads the fields of a frame", release_in(removed_members, "f_back")};
    }
    const std::string name(says(": No such file") ? text::partition(message, ":").before
                                                  : diagnostic.quoted_name());
    if (says("too few arguments")) {
        const int python = release_in(changed_signatures, name);
        return python == 0 ? std::nullopt
                           : std::optional(ApiRemoval{"uses the old " + name, python});
    }
    return removal_of_name(name);
}

}  // namespace

std::optional<ApiRemoval> removal_of_name(std::string_view name) {
    const int python = release_in(removed_names, name);
    return python == 0 ? std::nullopt
                       : std::optional(ApiRemoval{"uses " + std::string(name), python});
}

std::optional<ApiRemoval> removal_in_line(std::string_view line) {
    const auto is_in_name = [](char c) { return text::is_alnum(c) || c == '_'; };
    for (std::size_t at = line.find("Py"); at != std::string_view::npos; at = line.find("Py", at)) {
        while (at > 0 && is_in_name(line[at - 1])) {
            --at;
        }
        const std::string_view rest = line.substr(at);
        const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_in_name));
        const std::string_view after = text::lstrip(text::partition(rest, ")").after);
        const bool is_assigned = text::strip(line.substr(0, at)).empty() && after.starts_with("= ");
        if (const int python = is_assigned ? release_in(removed_assignments, name) : 0) {
            return ApiRemoval{"assigns to " + std::string(name) + "()", python};
        }
        if (auto removal = removal_of_name(name)) {
            return removal;
        }
        at += name.size();
    }
    return std::nullopt;
}

std::optional<ApiRemoval> removal_behind(const Diagnostic& diagnostic, int python) {
    auto removal = find_removal(diagnostic);
    return removal && removal->python <= python ? removal : std::nullopt;
}

}  // namespace pyext::repair
