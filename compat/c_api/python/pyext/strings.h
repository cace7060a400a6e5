/* Private and deprecated functions of strings. */

PYEXT_INLINE const char* _PyUnicode_AsStringAndSize(PyObject* text, Py_ssize_t* size) {
    return PyUnicode_AsUTF8AndSize(text, size);
}

#if PYEXT_SINCE(12)
PyAPI_FUNC(void) PyUnicode_InternImmortal(PyObject**);
#endif

#if PYEXT_SINCE(13)
PyAPI_FUNC(PyObject*) _PyUnicode_AsUTF8String(PyObject*, const char*);
PyAPI_FUNC(PyObject*) _PyUnicode_Copy(PyObject*);
PyAPI_FUNC(PyObject*) _PyUnicode_EncodeUTF16(PyObject*, const char*, int);
PyAPI_FUNC(PyObject*) _PyUnicode_EncodeUTF32(PyObject*, const char*, int);
PyAPI_FUNC(int) _PyUnicode_EqualToASCIIString(PyObject*, const char*);
PyAPI_FUNC(PyObject*) _PyUnicode_JoinArray(PyObject*, PyObject* const*, Py_ssize_t);

PYEXT_INLINE int _PyUnicode_EQ(PyObject* left, PyObject* right) {
    return PyUnicode_Compare(left, right) == 0;
}

PYEXT_INLINE int _PyUnicode_EqualToASCIIId(PyObject* text, _Py_Identifier* name) {
    return _PyUnicode_EqualToASCIIString(text, name->string);
}

PYEXT_INLINE PyObject* _PyUnicode_FromASCII(const char* bytes, Py_ssize_t length) {
    return PyUnicode_DecodeASCII(bytes, length, NULL);
}

PYEXT_INLINE PyObject* _PyUnicode_AsASCIIString(PyObject* text, const char* errors) {
    return PyUnicode_AsEncodedString(text, "ascii", errors);
}

PYEXT_INLINE PyObject* _PyUnicode_AsLatin1String(PyObject* text, const char* errors) {
    return PyUnicode_AsEncodedString(text, "latin-1", errors);
}

/* The public functions refuse a string that has a second reference, and these did not. */
PYEXT_INLINE void _PyUnicode_FastFill(PyObject* text, Py_ssize_t start, Py_ssize_t length,
                                      Py_UCS4 character) {
    while (length-- > 0) {
        PyUnicode_WRITE(PyUnicode_KIND(text), PyUnicode_DATA(text), start + length, character);
    }
}

PYEXT_INLINE void _PyUnicode_FastCopyCharacters(PyObject* to, Py_ssize_t to_start, PyObject* from,
                                                Py_ssize_t from_start, Py_ssize_t length) {
    const int kind = PyUnicode_KIND(to);
    if (kind == (int)PyUnicode_KIND(from)) {
        memmove((char*)PyUnicode_DATA(to) + kind * to_start,
                (char*)PyUnicode_DATA(from) + kind * from_start, (size_t)(kind * length));
        return;
    }
    while (length-- > 0) {
        PyUnicode_WRITE(kind, PyUnicode_DATA(to), to_start + length,
                        PyUnicode_READ_CHAR(from, from_start + length));
    }
}
#endif

#if PYEXT_SINCE(15)
PyAPI_FUNC(PyObject*) PyUnicode_AsDecodedObject(PyObject*, const char*, const char*);
PyAPI_FUNC(PyObject*) PyUnicode_AsDecodedUnicode(PyObject*, const char*, const char*);
PyAPI_FUNC(PyObject*) PyUnicode_AsEncodedObject(PyObject*, const char*, const char*);
PyAPI_FUNC(PyObject*) PyUnicode_AsEncodedUnicode(PyObject*, const char*, const char*);
#endif
