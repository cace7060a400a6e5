/* For C from an old Cython, beside the patches of src/repair/old_cython.cpp. Cython has a switch
 * for most of its uses of CPython's insides, and takes the public API where one is off. */

#if PYEXT_OLD_CYTHON < 3 /* Its major version. */
#undef CYTHON_FAST_PYCALL
#define CYTHON_FAST_PYCALL 0
#endif
#undef CYTHON_FAST_THREAD_STATE
#define CYTHON_FAST_THREAD_STATE 0
#undef CYTHON_USE_DICT_VERSIONS
#define CYTHON_USE_DICT_VERSIONS 0
/* The hooks that these called are gone. Cython itself leaves them out for Python 3.12. */
#undef CYTHON_PROFILE
#define CYTHON_PROFILE 0
#undef CYTHON_TRACE
#define CYTHON_TRACE 0

#if PYEXT_SINCE(11)
#undef CYTHON_USE_EXC_INFO_STACK
#define CYTHON_USE_EXC_INFO_STACK 0
#undef CYTHON_USE_UNICODE_WRITER
#define CYTHON_USE_UNICODE_WRITER 0

/* Cython also gives these its own functions, which start alike. They now assert the type. */
#undef PyCFunction_GET_FLAGS
#undef PyCFunction_GET_FUNCTION
#undef PyCFunction_GET_SELF
#define PyCFunction_GET_FLAGS(function) (((PyCFunctionObject*)(function))->m_ml->ml_flags)
#define PyCFunction_GET_FUNCTION(function) (((PyCFunctionObject*)(function))->m_ml->ml_meth)
#define PyCFunction_GET_SELF(function)                    \
    (PyCFunction_GET_FLAGS(function) & METH_STATIC ? NULL \
                                                   : ((PyCFunctionObject*)(function))->m_self)

/* Cython's code objects only describe a function, and are never run. `flags` may promise arguments
 * that `names` lacks, which is now refused, so the object gets those that it has names for. */
PYEXT_INLINE PyCodeObject* pyext_describe_code(int count, int keyword_count, int flags,
                                               PyObject* names, PyObject* file, PyObject* name,
                                               int line) {
    PyObject *type, *value, *traceback, *replace, *changes, *none, *code = NULL;
    const int has_names = PyTuple_GET_SIZE(names) >= count + keyword_count +
                                                         !!(flags & CO_VARARGS) +
                                                         !!(flags & CO_VARKEYWORDS);
    PyCodeObject* empty;
    PyErr_Fetch(&type, &value, &traceback);
    empty = PyCode_NewEmpty("", "", line);
    replace = empty == NULL ? NULL : PyObject_GetAttrString((PyObject*)empty, "replace");
    changes = Py_BuildValue("{sisisisnsOsOsOsO}", "co_argcount", has_names ? count : 0,
                            "co_kwonlyargcount", has_names ? keyword_count : 0, "co_flags",
                            has_names ? flags : flags & ~(CO_VARARGS | CO_VARKEYWORDS),
                            "co_nlocals", PyTuple_GET_SIZE(names), "co_varnames", names,
                            "co_filename", file, "co_name", name, "co_qualname", name);
    none = PyTuple_New(0);
    if (replace != NULL && changes != NULL && none != NULL) {
        code = PyObject_Call(replace, none, changes);
    }
    Py_XDECREF(empty);
    Py_XDECREF(replace);
    Py_XDECREF(changes);
    Py_XDECREF(none);
    if (type != NULL) {
        PyErr_Restore(type, value, traceback);
    }
    return (PyCodeObject*)code;
}

#define PYEXT_OLD_CODE(count, keyword_count, locals, stack, flags, code, constants, globals, \
                       names, free, cells, file, name, line, lines)                          \
    pyext_describe_code(count, keyword_count, flags, names, file, name, line)

/* `object` has one itself now, which must not count as the class's own. */
PYEXT_INLINE int pyext_has_own_getstate(PyObject* type, PyObject* name) {
    PyObject* found = _PyType_Lookup((PyTypeObject*)type, name);
    return found != NULL && found != _PyType_Lookup(&PyBaseObject_Type, name);
}
#endif
