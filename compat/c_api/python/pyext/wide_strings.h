/* Strings as arrays of Py_UNICODE, which is wchar_t and has 32 bits on Linux. */

#define PYEXT_WIDE_FUNCTION(result, name, parameters, call) \
    PYEXT_INLINE result Py_UNICODE_##name parameters { return (result)call; }
PYEXT_WIDE_FUNCTION(size_t, strlen, (const wchar_t* a), wcslen(a))
PYEXT_WIDE_FUNCTION(wchar_t*, strcpy, (wchar_t * a, const wchar_t* b), wcscpy(a, b))
PYEXT_WIDE_FUNCTION(wchar_t*, strcat, (wchar_t * a, const wchar_t* b), wcscat(a, b))
PYEXT_WIDE_FUNCTION(wchar_t*, strchr, (const wchar_t* a, wchar_t b), (b ? wcschr(a, b) : NULL))
PYEXT_WIDE_FUNCTION(wchar_t*, strrchr, (const wchar_t* a, wchar_t b), (b ? wcsrchr(a, b) : NULL))

PYEXT_INLINE int Py_UNICODE_strncmp(const wchar_t* left, const wchar_t* right, size_t most) {
    const int order = wcsncmp(left, right, most);
    return (order > 0) - (order < 0);
}

PYEXT_INLINE int Py_UNICODE_strcmp(const wchar_t* left, const wchar_t* right) {
    return Py_UNICODE_strncmp(left, right, wcslen(left) + 1);
}

PYEXT_INLINE wchar_t PyUnicode_GetMax(void) { return 0x10FFFF; }

PYEXT_INLINE wchar_t* PyUnicode_AsUnicodeCopy(PyObject* text) {
    Py_ssize_t length;
    return PyUnicode_AsWideCharString(text, &length);
}

#if PYEXT_SINCE(11)
PYEXT_INLINE void Py_UNICODE_COPY(void* to, const void* from, Py_ssize_t length) {
    memcpy(to, from, (size_t)length * sizeof(wchar_t));
}

PYEXT_INLINE void Py_UNICODE_FILL(wchar_t* to, wchar_t value, Py_ssize_t length) {
    wmemset(to, value, length > 0 ? (size_t)length : 0);
}
#endif

#if PYEXT_SINCE(12)
/* A string kept its wide copy for as long as it lived. This table keeps the copy and a reference to
 * the string instead, and drops both once it holds the only reference. The GIL guards it. */
typedef struct {
    PyObject* text;
    wchar_t* wide;
} pyext_wide_copy;

typedef struct {
    pyext_wide_copy* slots;
    size_t size; /* A power of two. */
    size_t used;
    Py_ssize_t characters_left; /* Until the next sweep. */
} pyext_wide_table;

PYEXT_INLINE pyext_wide_copy* pyext_wide_slot(const pyext_wide_table* table, const PyObject* text) {
    size_t at = (size_t)(((uintptr_t)text >> 4) * 2654435761U >> 8);
    while (table->slots[at &= table->size - 1].text != NULL && table->slots[at].text != text) {
        ++at;
    }
    return &table->slots[at];
}

PYEXT_INLINE int pyext_sweep_wide_copies(pyext_wide_table* table) {
    const pyext_wide_table old = *table;
    pyext_wide_table kept = {NULL, 64, 0, 1 << 18};
    size_t at;
    for (at = 0; at < old.size; ++at) {
        kept.used += old.slots[at].text != NULL && Py_REFCNT(old.slots[at].text) != 1;
    }
    while (kept.size < 4 * kept.used) {
        kept.size *= 2;
    }
    kept.slots = (pyext_wide_copy*)PyMem_Calloc(kept.size, sizeof(pyext_wide_copy));
    if (kept.slots == NULL) {
        PyErr_NoMemory();
        return -1;
    }
    for (at = 0; at < old.size; ++at) {
        if (old.slots[at].text != NULL && Py_REFCNT(old.slots[at].text) != 1) {
            *pyext_wide_slot(&kept, old.slots[at].text) = old.slots[at];
            kept.characters_left += PyUnicode_GET_LENGTH(old.slots[at].text);
            old.slots[at].text = NULL;
        }
    }
    /* A subclass's finalizer may come back here, so the table must be whole first. */
    *table = kept;
    for (at = 0; at < old.size; ++at) {
        if (old.slots[at].text != NULL) {
            PyMem_Free(old.slots[at].wide);
            Py_DECREF(old.slots[at].text);
        }
    }
    PyMem_Free(old.slots);
    return 0;
}

PYEXT_INLINE wchar_t* PyUnicode_AsUnicodeAndSize(PyObject* text, Py_ssize_t* size) {
    static pyext_wide_table table;
    pyext_wide_copy* slot;
    if (!PyUnicode_Check(text)) {
        PyErr_BadArgument();
        return NULL;
    }
    if (size != NULL) {
        *size = PyUnicode_GET_LENGTH(text);
    }
    if (PyUnicode_KIND(text) == sizeof(wchar_t)) {
        return (wchar_t*)PyUnicode_DATA(text);
    }
    while (2 * table.used >= table.size || table.characters_left < 0) {
        if (pyext_sweep_wide_copies(&table) < 0) {
            return NULL;
        }
    }
    slot = pyext_wide_slot(&table, text);
    if (slot->text == NULL && (slot->wide = PyUnicode_AsUnicodeCopy(text)) != NULL) {
        slot->text = Py_NewRef(text);
        table.used += 1;
        table.characters_left -= PyUnicode_GET_LENGTH(text);
    }
    return slot->wide;
}

PYEXT_INLINE wchar_t* PyUnicode_AsUnicode(PyObject* text) {
    return PyUnicode_AsUnicodeAndSize(text, NULL);
}

PYEXT_INLINE const wchar_t* _PyUnicode_AsUnicode(PyObject* text) {
    Py_ssize_t length;
    const wchar_t* wide = PyUnicode_AsUnicodeAndSize(text, &length);
    if (wide != NULL && (Py_ssize_t)wcslen(wide) != length) {
        PyErr_SetString(PyExc_ValueError, "embedded null character");
        return NULL;
    }
    return wide;
}

PYEXT_INLINE wchar_t* PyUnicode_AS_UNICODE(const void* text) {
    return PyUnicode_AsUnicode((PyObject*)text);
}
PYEXT_INLINE const char* PyUnicode_AS_DATA(const void* text) {
    return (const char*)PyUnicode_AS_UNICODE(text);
}
PYEXT_INLINE Py_ssize_t PyUnicode_GET_SIZE(const void* text) {
    return PyUnicode_GET_LENGTH((PyObject*)text);
}
PYEXT_INLINE Py_ssize_t PyUnicode_GET_DATA_SIZE(const void* text) {
    return PyUnicode_GET_SIZE(text) * (Py_ssize_t)sizeof(wchar_t);
}
PYEXT_INLINE Py_ssize_t PyUnicode_WSTR_LENGTH(const void* text) { return PyUnicode_GET_SIZE(text); }
PYEXT_INLINE Py_ssize_t PyUnicode_GetSize(PyObject* text) { return PyUnicode_GetLength(text); }
PYEXT_INLINE int _PyUnicode_Ready(const void* text) { return text == NULL ? -1 : 0; }
enum { PyUnicode_WCHAR_KIND = 0 };

/* A string's width is now fixed when it is made, and one that is too wide compares unequal. */
#define PYEXT_UNFILLED_STRING                                                                      \
    "it fills the string from PyUnicode_FromUnicode(NULL, n) afterwards, which ended with Python " \
    "3.12"
extern PyObject* pyext_unfilled_string(void) PYEXT_REFUSED(PYEXT_UNFILLED_STRING);

PYEXT_INLINE PyObject* PyUnicode_FromUnicode(const wchar_t* wide, Py_ssize_t length) {
    if (wide == NULL && length != 0) {
        PyErr_SetString(PyExc_SystemError, PYEXT_UNFILLED_STRING);
        return NULL;
    }
    return PyUnicode_FromWideChar(wide, length);
}

#define PYEXT_IS_ZERO(value) (__builtin_constant_p(!(value)) && !(value))
#define PyUnicode_FromUnicode(wide, length)                                  \
    (PYEXT_IS_ZERO(wide) && !PYEXT_IS_ZERO(length) ? pyext_unfilled_string() \
                                                   : (PyUnicode_FromUnicode)(wide, length))

extern PyObject* pyext_unfilled_utf8(void) PYEXT_REFUSED(
    "it fills the string from PyUnicode_FromStringAndSize(NULL, n) afterwards, which ended with "
    "Python 3.12");
#define PyUnicode_FromStringAndSize(bytes, length)  \
    (PYEXT_IS_ZERO(bytes) && !PYEXT_IS_ZERO(length) \
         ? pyext_unfilled_utf8()                    \
         : (PyUnicode_FromStringAndSize)(bytes, length))
#endif
