/* The encoders that took an array of Py_UNICODE. */

/* The body of a function that makes `text` of `wide` and `length`, and gives `call`. */
#define PYEXT_WITH_TEXT(call)                              \
    PyObject* text = PyUnicode_FromWideChar(wide, length); \
    PyObject* result = text == NULL ? NULL : (call);       \
    Py_XDECREF(text);                                      \
    return result

PYEXT_INLINE PyObject* PyLong_FromUnicode(wchar_t* wide, Py_ssize_t length, int base) {
    PYEXT_WITH_TEXT(PyLong_FromUnicodeObject(text, base));
}

#if PYEXT_SINCE(11)
PYEXT_INLINE PyObject* PyUnicode_Encode(const wchar_t* wide, Py_ssize_t length,
                                        const char* encoding, const char* errors) {
    PYEXT_WITH_TEXT(PyUnicode_AsEncodedString(text, encoding, errors));
}

PYEXT_INLINE PyObject* PyUnicode_EncodeASCII(const wchar_t* wide, Py_ssize_t length,
                                             const char* errors) {
    return PyUnicode_Encode(wide, length, "ascii", errors);
}

PYEXT_INLINE PyObject* PyUnicode_EncodeLatin1(const wchar_t* wide, Py_ssize_t length,
                                              const char* errors) {
    return PyUnicode_Encode(wide, length, "latin-1", errors);
}

PYEXT_INLINE PyObject* PyUnicode_EncodeUTF8(const wchar_t* wide, Py_ssize_t length,
                                            const char* errors) {
    return PyUnicode_Encode(wide, length, "utf-8", errors);
}

PYEXT_INLINE PyObject* PyUnicode_EncodeUTF16(const wchar_t* wide, Py_ssize_t length,
                                             const char* errors, int order) {
    PYEXT_WITH_TEXT(_PyUnicode_EncodeUTF16(text, errors, order));
}

PYEXT_INLINE PyObject* PyUnicode_EncodeUTF32(const wchar_t* wide, Py_ssize_t length,
                                             const char* errors, int order) {
    PYEXT_WITH_TEXT(_PyUnicode_EncodeUTF32(text, errors, order));
}

PYEXT_INLINE PyObject* PyUnicode_EncodeUnicodeEscape(const wchar_t* wide, Py_ssize_t length) {
    PYEXT_WITH_TEXT(PyUnicode_AsUnicodeEscapeString(text));
}

PYEXT_INLINE PyObject* PyUnicode_EncodeRawUnicodeEscape(const wchar_t* wide, Py_ssize_t length) {
    PYEXT_WITH_TEXT(PyUnicode_AsRawUnicodeEscapeString(text));
}

PYEXT_INLINE PyObject* PyUnicode_TranslateCharmap(const wchar_t* wide, Py_ssize_t length,
                                                  PyObject* table, const char* errors) {
    PYEXT_WITH_TEXT(PyUnicode_Translate(text, table, errors));
}

PYEXT_INLINE PyObject* PyUnicodeEncodeError_Create(const char* encoding, const wchar_t* wide,
                                                   Py_ssize_t length, Py_ssize_t start,
                                                   Py_ssize_t end, const char* reason) {
    PYEXT_WITH_TEXT(PyObject_CallFunction(PyExc_UnicodeEncodeError, "sOnns", encoding, text, start,
                                          end, reason));
}

PYEXT_INLINE PyObject* PyUnicodeTranslateError_Create(const wchar_t* wide, Py_ssize_t length,
                                                      Py_ssize_t start, Py_ssize_t end,
                                                      const char* reason) {
    PYEXT_WITH_TEXT(
        PyObject_CallFunction(PyExc_UnicodeTranslateError, "Onns", text, start, end, reason));
}

/* `errors` has been ignored since Python 3.3. */
PYEXT_INLINE int PyUnicode_EncodeDecimal(wchar_t* wide, Py_ssize_t length, char* output,
                                         const char* errors) {
    Py_ssize_t at;
    (void)errors;
    if (output == NULL) {
        PyErr_BadArgument();
        return -1;
    }
    for (at = 0; at < length; ++at) {
        const Py_UCS4 character = (Py_UCS4)wide[at];
        const int value = Py_UNICODE_TODECIMAL(character);
        if (Py_UNICODE_ISSPACE(character)) {
            output[at] = ' ';
        } else if (value >= 0 || (character > 0 && character < 256)) {
            output[at] = (char)(value >= 0 ? '0' + value : (int)character);
        } else {
            PyObject* error = PyUnicodeEncodeError_Create("decimal", wide, length, at, at + 1,
                                                          "invalid decimal Unicode string");
            if (error != NULL) {
                PyErr_SetObject(PyExc_UnicodeEncodeError, error);
                Py_DECREF(error);
            }
            return -1;
        }
    }
    output[length] = '\0';
    return 0;
}

PYEXT_INLINE PyObject* PyUnicode_TransformDecimalToASCII(wchar_t* wide, Py_ssize_t length) {
    wchar_t* plain = PyMem_New(wchar_t, (size_t)length + 1);
    PyObject* text;
    Py_ssize_t at;
    if (plain == NULL) {
        return PyErr_NoMemory();
    }
    for (at = 0; at < length; ++at) {
        const int value = Py_UNICODE_TODECIMAL((Py_UCS4)wide[at]);
        plain[at] = value >= 0 ? (wchar_t)('0' + value) : wide[at];
    }
    text = PyUnicode_FromWideChar(plain, length);
    PyMem_Free(plain);
    return text;
}
#endif
