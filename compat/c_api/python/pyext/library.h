/* The interpreter, errors, generators, clocks and `sys`. */

#if PYEXT_SINCE(13)
PyAPI_FUNC(int) PyEval_ThreadsInitialized(void);
PyAPI_FUNC(void) PySys_AddWarnOption(const wchar_t*);
PyAPI_FUNC(void) PySys_AddWarnOptionUnicode(PyObject*);
PyAPI_FUNC(void) PySys_AddXOption(const wchar_t*);
PyAPI_FUNC(int) PySys_HasWarnOptions(void);
PyAPI_FUNC(void) PySys_SetPath(const wchar_t*);
#endif

#if PYEXT_SINCE(15)
PyAPI_FUNC(PyObject*) PyImport_ImportModuleNoBlock(const char*);
PyAPI_FUNC(void) PySys_ResetWarnOptions(void);
PyAPI_FUNC(PyObject*) PyWeakref_GetObject(PyObject*);
PyAPI_FUNC(wchar_t*) Py_GetExecPrefix(void);
PyAPI_FUNC(wchar_t*) Py_GetPath(void);
PyAPI_FUNC(wchar_t*) Py_GetPrefix(void);
PyAPI_FUNC(wchar_t*) Py_GetProgramFullPath(void);
PyAPI_FUNC(wchar_t*) Py_GetProgramName(void);
PyAPI_FUNC(wchar_t*) Py_GetPythonHome(void);
#define PyWeakref_GET_OBJECT(reference) PyWeakref_GetObject((PyObject*)(reference))
#endif

#ifndef Py_LIMITED_API
PYEXT_INLINE PyObject* _PyErr_OCCURRED(void) { return PyErr_Occurred(); }

#if PYEXT_SINCE(11)
PyAPI_FUNC(PyObject*) _PyNamespace_New(PyObject*);

PYEXT_INLINE PyObject* _PySys_GetObjectId(_Py_Identifier* name) {
    return PySys_GetObject(name->string);
}
#endif

#if PYEXT_SINCE(13)
PyAPI_FUNC(PyObject*) _PyErr_FormatFromCause(PyObject*, const char*, ...);
PyAPI_FUNC(void) _PyErr_SetKeyError(PyObject*);
PyAPI_FUNC(int) _PyGen_FetchStopIterationValue(PyObject**);
PyAPI_FUNC(int) _PyGen_SetStopIterationValue(PyObject*);
PyAPI_FUNC(int) _PyOS_IsMainThread(void);
PyAPI_FUNC(void) _PyTraceback_Add(const char*, const char*, int);

PYEXT_INLINE PyInterpreterState* _PyInterpreterState_Get(void) { return PyInterpreterState_Get(); }
PYEXT_INLINE int _Py_IsFinalizing(void) { return Py_IsFinalizing(); }

PYEXT_INLINE void _PyErr_ChainExceptions(PyObject* type, PyObject* value, PyObject* traceback) {
    PyObject* later = PyErr_GetRaisedException();
    PyObject* earlier;
    PyErr_Restore(type, value, traceback);
    earlier = PyErr_GetRaisedException();
    if (later != NULL && earlier != NULL) {
        PyException_SetContext(later, earlier);
    }
    PyErr_SetRaisedException(later != NULL ? later : earlier);
}

PYEXT_INLINE void _PyErr_WriteUnraisableMsg(const char* message, PyObject* object) {
    if (message == NULL) {
        PyErr_WriteUnraisable(object);
    } else if (object == NULL) {
        PyErr_FormatUnraisable("Exception ignored %s", message);
    } else {
        PyErr_FormatUnraisable("Exception ignored %s %R", message, object);
    }
}

typedef PyTime_t _PyTime_t;
#define _PyTime_MIN PyTime_MIN
#define _PyTime_MAX PyTime_MAX

PYEXT_INLINE double _PyTime_AsSecondsDouble(_PyTime_t time) { return PyTime_AsSecondsDouble(time); }

/* These have always given 0 after a failure. */
PYEXT_INLINE _PyTime_t pyext_read_clock(int (*read)(PyTime_t*)) {
    PyTime_t now;
    return read(&now) == 0 ? now : 0;
}
PYEXT_INLINE _PyTime_t _PyTime_GetSystemClock(void) { return pyext_read_clock(PyTime_TimeRaw); }
PYEXT_INLINE _PyTime_t _PyTime_GetMonotonicClock(void) {
    return pyext_read_clock(PyTime_MonotonicRaw);
}
PYEXT_INLINE _PyTime_t _PyTime_GetPerfCounter(void) {
    return pyext_read_clock(PyTime_PerfCounterRaw);
}
#endif

PYEXT_INLINE PyObject* _PyGen_Send(PyGenObject* generator, PyObject* value) {
    PyObject* result;
    if (PyIter_Send((PyObject*)generator, value != NULL ? value : Py_None, &result) !=
        PYGEN_RETURN) {
        return result;
    }
    if (result == Py_None) {
        PyErr_SetNone(PyExc_StopIteration);
    } else {
        _PyGen_SetStopIterationValue(result);
    }
    Py_DECREF(result);
    return NULL;
}
#endif
