/* The head of an object, the garbage collector and attributes. */

#if PYEXT_SINCE(11)
/* It could be assigned to. */
#undef Py_TYPE
#define Py_TYPE(object) (((PyObject*)(object))->ob_type)

#define PyHeapType_GET_MEMBERS(type) ((PyMemberDef*)((char*)(type) + Py_TYPE(type)->tp_basicsize))
#endif

#if PYEXT_SINCE(12)
/* The size of an int was its number of digits, with its sign. That is now a tag: the number, then
 * a flag, then two bits that are 0, 1 or 2 for a positive number, zero or a negative one. */
PYEXT_INLINE int pyext_is_int(const PyObject* object) {
    return object->ob_type != NULL && (object->ob_type->tp_flags & Py_TPFLAGS_LONG_SUBCLASS) != 0;
}

PYEXT_INLINE Py_ssize_t pyext_size(const PyObject* object) {
    if (pyext_is_int(object)) {
        const uintptr_t tag = ((const PyLongObject*)object)->long_value.lv_tag;
        return (1 - (Py_ssize_t)(tag & _PyLong_SIGN_MASK)) *
               (Py_ssize_t)(tag >> _PyLong_NON_SIZE_BITS);
    }
    return ((const PyVarObject*)object)->ob_size;
}

PYEXT_INLINE void pyext_set_size(PyObject* object, Py_ssize_t size) {
    if (pyext_is_int(object)) {
        const uintptr_t digits = (uintptr_t)(size < 0 ? -size : size);
        ((PyLongObject*)object)->long_value.lv_tag =
            digits << _PyLong_NON_SIZE_BITS | (size < 0    ? 2U
                                               : size == 0 ? 1U
                                                           : 0U);
    } else {
        Py_SET_SIZE((PyVarObject*)object, size);
    }
}

#undef Py_SIZE
#undef Py_SET_SIZE
#define Py_SIZE(object) pyext_size((const PyObject*)(object))
#define Py_SET_SIZE(object, size) pyext_set_size((PyObject*)(object), size)
#endif

/* An edit turns `Py_SIZE(o) += n` into `PYEXT_ASSIGN(SIZE, (o), pyext_value += n)`, and likewise
 * for Py_REFCNT. The value is that of the last argument. */
PYEXT_INLINE Py_ssize_t pyext_get_SIZE(PyObject* object) { return Py_SIZE(object); }
PYEXT_INLINE void pyext_set_SIZE(PyObject* object, Py_ssize_t size) { Py_SET_SIZE(object, size); }
PYEXT_INLINE Py_ssize_t pyext_get_REFCNT(PyObject* object) { return Py_REFCNT(object); }
PYEXT_INLINE void pyext_set_REFCNT(PyObject* object, Py_ssize_t count) {
    Py_SET_REFCNT(object, count);
}
/* These are for an object fresh from the allocator. Its type must not be read, and Py_SET_REFCNT
 * would leave a count alone that happens to look immortal. */
#define pyext_get_FIRST_SIZE(object) 0
#define pyext_get_FIRST_REFCNT(object) 0
PYEXT_INLINE void pyext_set_FIRST_SIZE(PyObject* object, Py_ssize_t size) {
    if (object->ob_type == &PyLong_Type) {
        Py_SET_SIZE(object, size);
    } else {
        ((PyVarObject*)object)->ob_size = size;
    }
}
PYEXT_INLINE void pyext_set_FIRST_REFCNT(PyObject* object, Py_ssize_t count) {
#ifndef Py_GIL_DISABLED
    memset((char*)&object->ob_type - sizeof(Py_ssize_t), 0, sizeof(Py_ssize_t));
#endif
    Py_SET_REFCNT(object, count);
}
#define PYEXT_ASSIGN(field, object, change)                       \
    __extension__({                                               \
        PyObject* const pyext_object = (PyObject*)object;         \
        Py_ssize_t pyext_value = pyext_get_##field(pyext_object); \
        const Py_ssize_t pyext_result = (change);                 \
        pyext_set_##field(pyext_object, pyext_value);             \
        pyext_result;                                             \
    })

PYEXT_INLINE void _PyObject_GC_UNTRACK(void* object) { PyObject_GC_UnTrack(object); }
PYEXT_INLINE int _PyObject_GC_IS_TRACKED(void* object) {
    return PyObject_GC_IsTracked((PyObject*)object);
}

#ifndef Py_REF_DEBUG
/* They only kept a debug build's books. */
#define _Py_INC_REFTOTAL
#define _Py_DEC_REFTOTAL
#define _Py_ForgetReference(object) ((void)(object))
#endif

PYEXT_INLINE int _PyObject_HasAttrId(PyObject* object, _Py_Identifier* name) {
    PyObject* value = _PyObject_GetAttrId(object, name);
    if (value == NULL) {
        PyErr_Clear();
        return 0;
    }
    Py_DECREF(value);
    return 1;
}

#if PYEXT_SINCE(13)
/* The trashcan works on an object whose type has the deallocator that is named. */
#define Py_TRASHCAN_BEGIN_CONDITION(object, condition) \
    Py_TRASHCAN_BEGIN(object, ((condition) ? Py_TYPE(object)->tp_dealloc : (destructor)NULL))
/* clang-format off */
#define Py_TRASHCAN_SAFE_BEGIN(object) do { Py_TRASHCAN_BEGIN_CONDITION(object, 1)
#define Py_TRASHCAN_SAFE_END(object) ; Py_TRASHCAN_END } while (0);
/* clang-format on */

PYEXT_INLINE int _PyGC_FINALIZED(void* object) {
    return PyObject_GC_IsFinalized((PyObject*)object);
}

PYEXT_INLINE int _PyObject_LookupAttr(PyObject* object, PyObject* name, PyObject** value) {
    return PyObject_GetOptionalAttr(object, name, value);
}

PYEXT_INLINE int _PyObject_LookupAttrId(PyObject* object, _Py_Identifier* name, PyObject** value) {
    return PyObject_GetOptionalAttrString(object, name->string, value);
}

PYEXT_INLINE int _PyObject_SetAttrId(PyObject* object, _Py_Identifier* name, PyObject* value) {
    return PyObject_SetAttrString(object, name->string, value);
}

PYEXT_INLINE PyObject* _PyType_LookupId(PyTypeObject* type, _Py_Identifier* name) {
    PyObject* key = _PyUnicode_FromId(name);
    return key == NULL ? NULL : _PyType_Lookup(type, key);
}

/* Callers compare its address. It is no longer exported, but every class without `__next__` has it.
 */
PYEXT_INLINE iternextfunc pyext_next_not_implemented(void) {
    static iternextfunc found;
    if (found == NULL) {
        PyObject* pending = PyErr_GetRaisedException();
        PyObject* type = PyObject_CallFunction((PyObject*)&PyType_Type, "s(){}", "pyext");
        found = type == NULL ? NULL : ((PyTypeObject*)type)->tp_iternext;
        Py_XDECREF(type);
        PyErr_SetRaisedException(pending);
    }
    return found;
}
#define _PyObject_NextNotImplemented (*pyext_next_not_implemented())
#endif
