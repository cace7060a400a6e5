/* Integers, floats and hashes. */

#define _PyHASH_NAN 0

/* The hash of a NaN has come to depend on its object, which is the new first argument. */
PYEXT_INLINE Py_hash_t pyext_hash_double(double value) {
    return value != value ? _PyHASH_NAN : _Py_HashDouble(Py_None, value);
}
#define PYEXT_THIRD(a, b, chosen, ...) chosen
#define _Py_HashDouble(...) \
    PYEXT_THIRD(__VA_ARGS__, _Py_HashDouble, pyext_hash_double, ~)(__VA_ARGS__)

#if PYEXT_SINCE(11)
PyAPI_DATA(unsigned char) _PyLong_DigitValue[256];

#define PYEXT_FLOAT_FORMAT(size)                                                              \
    PYEXT_INLINE int _PyFloat_Pack##size(double value, unsigned char* bytes, int is_little) { \
        return PyFloat_Pack##size(value, (char*)bytes, is_little);                            \
    }                                                                                         \
    PYEXT_INLINE double _PyFloat_Unpack##size(const unsigned char* bytes, int is_little) {    \
        return PyFloat_Unpack##size((const char*)bytes, is_little);                           \
    }
PYEXT_FLOAT_FORMAT(2)
PYEXT_FLOAT_FORMAT(4)
PYEXT_FLOAT_FORMAT(8)

PYEXT_INLINE int pyext_is_huge(double value) { return value == HUGE_VAL || value == -HUGE_VAL; }

PYEXT_INLINE double Py_FORCE_DOUBLE(double value) {
    volatile double stored = value;
    return stored;
}

PYEXT_INLINE int Py_OVERFLOWED(double value) {
    return value != 0.0 && (errno == ERANGE || pyext_is_huge(value));
}

PYEXT_INLINE void Py_SET_ERRNO_ON_MATH_ERROR(double value) {
    if (errno == 0 && pyext_is_huge(value)) {
        errno = ERANGE;
    }
}
#define Py_SET_ERANGE_IF_OVERFLOW Py_SET_ERRNO_ON_MATH_ERROR

PYEXT_INLINE void Py_ADJUST_ERANGE1(double value) {
    if (errno == 0 && pyext_is_huge(value)) {
        errno = ERANGE;
    } else if (errno == ERANGE && value == 0.0) {
        errno = 0;
    }
}

PYEXT_INLINE void Py_ADJUST_ERANGE2(double real, double imaginary) {
    const int is_huge = pyext_is_huge(real) || pyext_is_huge(imaginary);
    if (errno == (is_huge ? 0 : ERANGE)) {
        errno = is_huge ? ERANGE : 0;
    }
}
#endif

#if PYEXT_SINCE(13)
PyAPI_FUNC(PyObject*) _PyLong_Format(PyObject*, int);
PyAPI_FUNC(time_t) _PyLong_AsTime_t(PyObject*);
PyAPI_FUNC(PyObject*) _PyLong_FromTime_t(time_t);
PyAPI_FUNC(PyObject*) _PyNumber_Index(PyObject*);

#ifndef _PyLong_AsInt
PYEXT_INLINE int _PyLong_AsInt(PyObject* number) { return PyLong_AsInt(number); }
#endif

/* A new last argument says whether to raise, as it always did. */
#define PYEXT_AS_BYTE_ARRAY(number, bytes, size, is_little, is_signed, raises, ...) \
    (_PyLong_AsByteArray)(number, bytes, size, is_little, is_signed, raises)
#define _PyLong_AsByteArray(...) PYEXT_AS_BYTE_ARRAY(__VA_ARGS__, 1, ~)
#endif

#if PYEXT_SINCE(14)
PYEXT_INLINE Py_hash_t _Py_HashBytes(const void* bytes, Py_ssize_t size) {
    return Py_HashBuffer(bytes, size);
}
#elif PYEXT_SINCE(13)
PyAPI_FUNC(Py_hash_t) _Py_HashBytes(const void*, Py_ssize_t);
#endif
