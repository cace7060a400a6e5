/* Calling, and the old buffer protocol. The stable ABI keeps what is only declared here. */

#if PYEXT_SINCE(13)
PyAPI_FUNC(PyObject*) PyEval_CallObjectWithKeywords(PyObject*, PyObject*, PyObject*);
PyAPI_FUNC(PyObject*) PyCFunction_Call(PyObject*, PyObject*, PyObject*);
PyAPI_FUNC(int) PyObject_AsCharBuffer(PyObject*, const char**, Py_ssize_t*);
PyAPI_FUNC(int) PyObject_AsReadBuffer(PyObject*, const void**, Py_ssize_t*);
PyAPI_FUNC(int) PyObject_AsWriteBuffer(PyObject*, void**, Py_ssize_t*);
PyAPI_FUNC(int) PyObject_CheckReadBuffer(PyObject*);

PYEXT_INLINE PyObject* PyEval_CallObject(PyObject* callable, PyObject* arguments) {
    return PyEval_CallObjectWithKeywords(callable, arguments, NULL);
}

#define PyEval_CallFunction PyObject_CallFunction
#define PyEval_CallMethod PyObject_CallMethod
#endif

#ifndef Py_LIMITED_API
typedef PyObject* (*PyNoArgsFunction)(PyObject*);

PYEXT_INLINE PyObject* _PyObject_FastCallKeywords(PyObject* callable, PyObject* const* arguments,
                                                  Py_ssize_t count, PyObject* names) {
    return PyObject_Vectorcall(callable, arguments, (size_t)count, names);
}

#if PYEXT_SINCE(11)
PYEXT_INLINE PyObject* _PyObject_CallNoArg(PyObject* callable) {
    return PyObject_CallNoArgs(callable);
}
#endif

#if PYEXT_SINCE(13)
PyAPI_FUNC(int) _PyObject_GetMethod(PyObject*, PyObject*, PyObject**);

PYEXT_INLINE PyObject* _PyObject_FastCall(PyObject* callable, PyObject* const* arguments,
                                          Py_ssize_t count) {
    return PyObject_Vectorcall(callable, arguments, (size_t)count, NULL);
}

/* A failure leaves NULL for the name, which the callee reports without losing the exception. */
#define _PyObject_CallMethodIdObjArgs(object, name, ...) \
    PyObject_CallMethodObjArgs(object, _PyUnicode_FromId(name), __VA_ARGS__)
#define _PyObject_CallMethodId_SizeT _PyObject_CallMethodId

PYEXT_INLINE PyObject* _PyObject_CallMethodIdNoArgs(PyObject* object, _Py_Identifier* name) {
    return _PyObject_CallMethodIdObjArgs(object, name, NULL);
}

PYEXT_INLINE PyObject* _PyObject_CallMethodIdOneArg(PyObject* object, _Py_Identifier* name,
                                                    PyObject* argument) {
    return _PyObject_CallMethodIdObjArgs(object, name, argument, NULL);
}
#endif
#endif
