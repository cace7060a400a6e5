/* The calls of formats.h in C++. */

#if __cplusplus < 201103L
#error \
    "pyext: it has `#` formats with int lengths and no PY_SSIZE_T_CLEAN, which ended with Python 3.10"
#endif

extern "C++" {
#include <type_traits>

template <typename Place>
inline pyext_target pyext_target_of(Place place) {
    return {(void*)(uintptr_t)place,
            std::is_same<Place, int*>::value || std::is_same<Place, unsigned*>::value};
}

template <typename Value>
using pyext_widened =
    typename std::conditional<(std::is_integral<Value>::value || std::is_enum<Value>::value) &&
                                  sizeof(Value) < sizeof(Py_ssize_t),
                              Py_ssize_t, Value>::type;

#define PYEXT_TARGETS \
    const pyext_target targets[PYEXT_MOST_ARGUMENTS] = {pyext_target_of(places)...}

template <typename... Places>
static int pyext_PyArg_Parse(PyObject* object, const char* format, Places... places) {
    PYEXT_TARGETS;
    return pyext_parse_one(object, format, targets);
}

template <typename... Places>
static int pyext_PyArg_ParseTuple(PyObject* arguments, const char* format, Places... places) {
    PYEXT_TARGETS;
    return pyext_parse_tuple(arguments, format, targets);
}

template <typename... Places>
static int pyext_PyArg_ParseTupleAndKeywords(PyObject* arguments, PyObject* keywords,
                                             const char* format, const void* names,
                                             Places... places) {
    PYEXT_TARGETS;
    return pyext_parse_keywords(arguments, keywords, format, names, targets);
}

template <typename... Values>
static PyObject* pyext_Py_BuildValue(const char* format, Values... values) {
    return PYEXT_WITH_LENGTHS(Py_BuildValue)(format, (pyext_widened<Values>)values...);
}

template <typename... Values>
static PyObject* pyext_PyObject_CallFunction(PyObject* callable, const char* format,
                                             Values... values) {
    return PYEXT_WITH_LENGTHS(PyObject_CallFunction)(callable, format,
                                                     (pyext_widened<Values>)values...);
}

template <typename... Values>
static PyObject* pyext_PyObject_CallMethod(PyObject* object, const char* name, const char* format,
                                           Values... values) {
    return PYEXT_WITH_LENGTHS(PyObject_CallMethod)(object, name, format,
                                                   (pyext_widened<Values>)values...);
}
}

#define PyArg_Parse pyext_PyArg_Parse
#define PyArg_ParseTuple pyext_PyArg_ParseTuple
#define PyArg_ParseTupleAndKeywords pyext_PyArg_ParseTupleAndKeywords
#define Py_BuildValue pyext_Py_BuildValue
#define PyObject_CallFunction pyext_PyObject_CallFunction
#define PyObject_CallMethod pyext_PyObject_CallMethod
#define PyEval_CallFunction pyext_PyObject_CallFunction
#define PyEval_CallMethod pyext_PyObject_CallMethod
