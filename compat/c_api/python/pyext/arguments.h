/* What Argument Clinic's output calls. Projects have copied such output from CPython. */

#if PYEXT_SINCE(13)
PyAPI_FUNC(void) _PyArg_BadArgument(const char*, const char*, const char*, PyObject*);
PyAPI_FUNC(int) _PyArg_CheckPositional(const char*, Py_ssize_t, Py_ssize_t, Py_ssize_t);
PyAPI_FUNC(int) _PyArg_NoKeywords(const char*, PyObject*);
PyAPI_FUNC(int) _PyArg_NoPositional(const char*, PyObject*);
PyAPI_FUNC(int) _PyArg_ParseStack(PyObject* const*, Py_ssize_t, const char*, ...);
PyAPI_FUNC(int) _PyArg_ParseStackAndKeywords(PyObject* const*, Py_ssize_t, PyObject*,
                                             struct _PyArg_Parser*, ...);

PYEXT_INLINE int _PyArg_NoKwnames(const char* function, PyObject* names) {
    if (names == NULL || PyTuple_GET_SIZE(names) == 0) {
        return 1;
    }
    PyErr_Format(PyExc_TypeError, "%s() takes no keyword arguments", function);
    return 0;
}
#endif

#if PYEXT_SINCE(14)
/* It has gained the last parameter but one. */
PyAPI_FUNC(PyObject* const*)
    pyext_unpack_keywords(PyObject* const*, Py_ssize_t, PyObject*, PyObject*, struct _PyArg_Parser*,
                          int, int, int, int, PyObject**) __asm__("_PyArg_UnpackKeywords");
#define _PyArg_UnpackKeywords(arguments, count, keywords, names, parser, least, most, named, room) \
    pyext_unpack_keywords(arguments, count, keywords, names, parser, least, most, named, 0, room)
#elif PYEXT_SINCE(13)
PyAPI_FUNC(PyObject* const*)
    _PyArg_UnpackKeywords(PyObject* const*, Py_ssize_t, PyObject*, PyObject*, struct _PyArg_Parser*,
                          int, int, int, PyObject**);
#elif PYEXT_SINCE(12)
/* Only here the parser starts with another member, which shifts an initializer without names. */
typedef struct pyext_parser {
    const char* format;
    const char* const* keywords;
    const char* fname;
    const char* custom_msg;
    int pos, min, max;
    PyObject* kwtuple;
    struct pyext_parser* next;
    _PyArg_Parser real;
} pyext_parser;

PYEXT_INLINE _PyArg_Parser* pyext_real_parser(pyext_parser* parser) {
    if (parser->real.keywords == NULL) {
        parser->real.format = parser->format;
        parser->real.keywords = parser->keywords;
        parser->real.fname = parser->fname;
        parser->real.custom_msg = parser->custom_msg;
    }
    return &parser->real;
}

#undef _PyArg_UnpackKeywords
#undef _PyArg_ParseStackAndKeywords
#undef _PyArg_ParseTupleAndKeywordsFast
PyAPI_FUNC(int) _PyArg_ParseStackAndKeywords_SizeT(PyObject* const*, Py_ssize_t, PyObject*,
                                                   _PyArg_Parser*, ...);
PyAPI_FUNC(int) _PyArg_ParseTupleAndKeywordsFast_SizeT(PyObject*, PyObject*, _PyArg_Parser*, ...);
#define _PyArg_Parser pyext_parser
#define _PyArg_UnpackKeywords(arguments, count, keywords, names, parser, ...) \
    _PyArg_UnpackKeywords(arguments, count, keywords, names, pyext_real_parser(parser), __VA_ARGS__)
#define _PyArg_ParseStackAndKeywords(arguments, count, names, parser, ...)                 \
    _PyArg_ParseStackAndKeywords_SizeT(arguments, count, names, pyext_real_parser(parser), \
                                       ##__VA_ARGS__)
#define _PyArg_ParseTupleAndKeywordsFast(arguments, keywords, parser, ...)                 \
    _PyArg_ParseTupleAndKeywordsFast_SizeT(arguments, keywords, pyext_real_parser(parser), \
                                           ##__VA_ARGS__)
#endif
