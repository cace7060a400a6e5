/* What an edit puts in the place of reading a frame's members. Those were borrowed references, and
 * the frame or its thread still keeps each object alive. */

#if PYEXT_SINCE(11)
PYEXT_INLINE void* pyext_borrowed(void* object) {
    Py_XDECREF((PyObject*)object);
    return object;
}

#define pyext_frame_back(frame) ((PyFrameObject*)pyext_borrowed(PyFrame_GetBack(frame)))
#define pyext_frame_code(frame) ((PyCodeObject*)pyext_borrowed(PyFrame_GetCode(frame)))
#define pyext_frame_globals(frame) ((PyObject*)pyext_borrowed(PyFrame_GetGlobals(frame)))
#define pyext_frame_builtins(frame) ((PyObject*)pyext_borrowed(PyFrame_GetBuiltins(frame)))
#define pyext_thread_frame(thread) ((PyFrameObject*)pyext_borrowed(PyThreadState_GetFrame(thread)))
#endif
