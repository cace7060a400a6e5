/* Lists, dictionaries and sets. */

#define _PyList_ITEMS(list) (((PyListObject*)(list))->ob_item)

PYEXT_INLINE int _PyDict_Contains(PyObject* dictionary, PyObject* key, Py_hash_t hash) {
    return _PyDict_GetItem_KnownHash(dictionary, key, hash) != NULL ? 1 : PyErr_Occurred() ? -1 : 0;
}

PYEXT_INLINE PyObject* _PyDict_GetItemId(PyObject* dictionary, _Py_Identifier* name) {
    return PyDict_GetItemString(dictionary, name->string);
}

#if PYEXT_SINCE(13)
PyAPI_FUNC(int) _PyDict_DelItem_KnownHash(PyObject*, PyObject*, Py_hash_t);
PyAPI_FUNC(int) _PyDict_SetItem_KnownHash(PyObject*, PyObject*, PyObject*, Py_hash_t);
PyAPI_FUNC(PyObject*) _PyList_Extend(PyListObject*, PyObject*);
PyAPI_FUNC(int) _PySet_NextEntry(PyObject*, Py_ssize_t*, PyObject**, Py_hash_t*);
PyAPI_FUNC(int) _PySet_Update(PyObject*, PyObject*);

PYEXT_INLINE int _PyDict_Contains_KnownHash(PyObject* dictionary, PyObject* key, Py_hash_t hash) {
    return _PyDict_Contains(dictionary, key, hash);
}

PYEXT_INLINE PyObject* _PyDict_GetItemIdWithError(PyObject* dictionary, _Py_Identifier* name) {
    PyObject* key = _PyUnicode_FromId(name);
    return key == NULL ? NULL : PyDict_GetItemWithError(dictionary, key);
}

PYEXT_INLINE int _PyDict_SetItemId(PyObject* dictionary, _Py_Identifier* name, PyObject* value) {
    return PyDict_SetItemString(dictionary, name->string, value);
}

PYEXT_INLINE int _PyDict_DelItemId(PyObject* dictionary, _Py_Identifier* name) {
    return PyDict_DelItemString(dictionary, name->string);
}

PYEXT_INLINE int _PyDict_ContainsId(PyObject* dictionary, _Py_Identifier* name) {
    return PyDict_ContainsString(dictionary, name->string);
}

PYEXT_INLINE int _PyDict_HasOnlyStringKeys(PyObject* dictionary) {
    Py_ssize_t place = 0;
    PyObject* key;
    while (PyDict_Next(dictionary, &place, &key, NULL)) {
        if (!PyUnicode_Check(key)) {
            return 0;
        }
    }
    return 1;
}
#endif
