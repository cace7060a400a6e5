/* What numpy 2 has dropped of numpy 1's API; see docs/c-api.md. It follows each of numpy's main
 * headers, and every part waits for the header that it builds on. */

/* A project that asks for the API of numpy 1.7 never had the older names, and may use them itself.
 */
#if NPY_ABI_VERSION >= 0x02000000 && \
    (!defined(NPY_NO_DEPRECATED_API) || NPY_NO_DEPRECATED_API < NPY_1_7_API_VERSION)
#define PYEXT_NUMPY_1_6
#endif

#if defined(PYEXT_NUMPY_1_6) && !defined(PyArray_DOUBLE)
/* PyArray_MAX and PyArray_MIN have moved there. */
#include <numpy/npy_math.h>

#include "pyext_aliases.h"
#endif

#if NPY_ABI_VERSION >= 0x02000000 && defined(PyArray_SimpleNew) && !defined(PYEXT_NUMPY_1)
#define PYEXT_NUMPY_1

#ifdef PYEXT_NUMPY_1_6
/* These took a pointer of any type. */
#define PYEXT_ARRAY(array) ((PyArrayObject_fields*)(array))
#undef PyArray_NDIM
#define PyArray_NDIM(array) (PYEXT_ARRAY(array)->nd)
#undef PyArray_BYTES
#define PyArray_BYTES(array) (PYEXT_ARRAY(array)->data)
#undef PyArray_DATA
#define PyArray_DATA(array) ((void*)PyArray_BYTES(array))
#undef PyArray_DIMS
#define PyArray_DIMS(array) (PYEXT_ARRAY(array)->dimensions)
#undef PyArray_STRIDES
#define PyArray_STRIDES(array) (PYEXT_ARRAY(array)->strides)
#undef PyArray_DIM
#define PyArray_DIM(array, axis) (PyArray_DIMS(array)[axis])
#undef PyArray_STRIDE
#define PyArray_STRIDE(array, axis) (PyArray_STRIDES(array)[axis])
#undef PyArray_BASE
#define PyArray_BASE(array) (PYEXT_ARRAY(array)->base)
#undef PyArray_DESCR
#define PyArray_DESCR(array) (PYEXT_ARRAY(array)->descr)
#undef PyArray_FLAGS
#define PyArray_FLAGS(array) (PYEXT_ARRAY(array)->flags)
#undef PyArray_CHKFLAGS
#define PyArray_CHKFLAGS(array, flags) ((PyArray_FLAGS(array) & (flags)) == (flags))
#undef PyArray_TYPE
#define PyArray_TYPE(array) (PyArray_DESCR(array)->type_num)
#undef PyArray_ITEMSIZE
#define PyArray_ITEMSIZE(array) pyext_dtype_elsize(PyArray_DESCR(array))
#define PyArray_GETITEM(array, item) (PyArray_GETITEM)((PyArrayObject*)(array), (char*)(item))
#define PyArray_SETITEM(array, item, value) \
    (PyArray_SETITEM)((PyArrayObject*)(array), (char*)(item), (PyObject*)(value))
#endif

/* What an edit puts in the place of reading a dtype's members, which were ints. */
#define pyext_dtype_elsize(dtype) ((int)PyDataType_ELSIZE(dtype))
#define pyext_dtype_alignment(dtype) ((int)PyDataType_ALIGNMENT(dtype))

#define PyArray_REFCOUNT(array) Py_REFCNT((PyObject*)(array))
#define NPY_REFCOUNT PyArray_REFCOUNT
#define PyArray_MoveInto PyArray_CopyInto
#define PyArray_CastTo PyArray_CopyInto
#define PyArray_CastAnyTo PyArray_CopyAnyInto

#define PyTypeNum_ISPYTHON(type)                                                                  \
    ((type) == NPY_LONG || (type) == NPY_DOUBLE || (type) == NPY_CDOUBLE || (type) == NPY_BOOL || \
     (type) == NPY_OBJECT)
#define PyDataType_ISPYTHON(dtype) PyTypeNum_ISPYTHON(((PyArray_Descr*)(dtype))->type_num)
#define PyArray_ISPYTHON(array) PyTypeNum_ISPYTHON(PyArray_TYPE(array))

/* It takes another struct now, and C would only warn of the old one. */
extern int pyext_register_old_dtype(void) __attribute__((
    __error__("pyext: it registers a PyArray_Descr of its own, which ended with numpy 2.0")));
#ifndef __cplusplus
static __inline__ __attribute__((__unused__)) int pyext_register_dtype(void* prototype) {
    return PyArray_RegisterDataType((PyArray_DescrProto*)prototype);
}
#undef PyArray_RegisterDataType
#define PyArray_RegisterDataType(prototype)         \
    __extension__ _Generic((prototype),             \
        PyArray_Descr*: pyext_register_old_dtype(), \
        default: pyext_register_dtype(prototype))
#endif
#endif
