/* Formats with `#`, whose length was an int until Python 3.10, and the units `u` and `Z` that 3.12
 * dropped. Each call goes by the real types of its arguments, so one with a Py_ssize_t stays right.
 */

#define PYEXT_MOST_ARGUMENTS 48

/* Where a parser is to put a value. */
typedef struct {
    void* place;
    int is_int;
} pyext_target;

typedef struct {
    const wchar_t** text;
    Py_ssize_t* length;
    int takes_none;
} pyext_wide_unit;

/* One call of a parser: the format and the places that it really gets. */
typedef struct {
    char format[512];
    void* places[PYEXT_MOST_ARGUMENTS];
    Py_ssize_t lengths[PYEXT_MOST_ARGUMENTS];
    pyext_wide_unit wide[PYEXT_MOST_ARGUMENTS];
} pyext_parse;

#if PYEXT_SINCE(12) && defined(PYEXT_C_API) && !defined(Py_LIMITED_API)
PYEXT_INLINE int pyext_convert_wide(PyObject* object, void* place) {
    const pyext_wide_unit* unit = (const pyext_wide_unit*)place;
    if (object == Py_None && unit->takes_none) {
        *unit->text = NULL;
        if (unit->length != NULL) {
            *unit->length = 0;
        }
        return 1;
    }
    if (!PyUnicode_Check(object)) {
        PyErr_Format(PyExc_TypeError, "argument must be str%s, not %.50s",
                     unit->takes_none ? " or None" : "",
                     object == Py_None ? "None" : Py_TYPE(object)->tp_name);
        return 0;
    }
    *unit->text = unit->length != NULL ? PyUnicode_AsUnicodeAndSize(object, unit->length)
                                       : _PyUnicode_AsUnicode(object);
    return *unit->text != NULL;
}
#define PYEXT_WIDE_UNITS "uZ"
#else
#define pyext_convert_wide NULL
#define PYEXT_WIDE_UNITS ""
#endif

/* Every letter and each of `#`, `!` and `&` stands for one argument. An optional length must keep
 * its value, and `es#` reads its own, so each starts as a copy. */
PYEXT_INLINE int pyext_start_parse(pyext_parse* parse, const char* format,
                                   const pyext_target* targets) {
    const size_t units = strcspn(format, ":;");
    char* written = parse->format;
    size_t at, given = 0, passed = 0;
    memset(parse->places, 0, sizeof parse->places);
    for (at = 0; at < units && given + 2 < PYEXT_MOST_ARGUMENTS &&
                 passed + 2 < PYEXT_MOST_ARGUMENTS && 2 * units < sizeof parse->format / 2;
         ++at) {
        const char unit = format[at];
        const int is_wide = strchr(PYEXT_WIDE_UNITS, unit) != NULL;
        const int has_length = unit == '#' || (is_wide && format[at + 1] == '#');
        void* length = NULL;
        if (has_length) {
            const size_t index = given + (size_t)is_wide;
            length = targets[index].place;
            if (targets[index].is_int && length != NULL) {
                parse->lengths[index] = *(int*)length;
                length = &parse->lengths[index];
            }
        }
        if (is_wide) {
            pyext_wide_unit* wide = &parse->wide[given];
            wide->text = (const wchar_t**)targets[given].place;
            wide->length = (Py_ssize_t*)length;
            wide->takes_none = unit == 'Z';
            parse->places[passed++] = (void*)pyext_convert_wide;
            parse->places[passed++] = wide;
            *written++ = 'O';
            *written++ = '&';
            given += 1 + (size_t)has_length;
            at += (size_t)has_length;
            continue;
        }
        *written++ = unit;
        if (strchr("()|$*", unit) == NULL) {
            parse->places[passed++] = has_length ? length : targets[given].place;
            ++given;
        }
    }
    if (at < units) {
        PyErr_SetString(PyExc_SystemError, "pyext cannot convert so long a format");
        return 0;
    }
    /* Python cuts a name or a message at about this length too. */
    snprintf(written, sizeof parse->format / 2, "%s", format + units);
    return 1;
}

PYEXT_INLINE int pyext_end_parse(const pyext_parse* parse, const char* format,
                                 const pyext_target* targets, int is_parsed) {
    size_t given = 0;
    for (; is_parsed && strchr(":;", *format) == NULL; ++format) {
        if (*format == '#' && targets[given].is_int && targets[given].place != NULL) {
            if (parse->lengths[given] > INT_MAX) {
                PyErr_SetString(PyExc_OverflowError, "size does not fit in an int");
                return 0;
            }
            *(int*)targets[given].place = (int)parse->lengths[given];
        }
        given += strchr("()|$*", *format) == NULL;
    }
    return is_parsed;
}

/* A function with `...` ignores the arguments that its format does not ask for. */
#define PYEXT_8(p, at) \
    p[at], p[at + 1], p[at + 2], p[at + 3], p[at + 4], p[at + 5], p[at + 6], p[at + 7]
#define PYEXT_PLACES(p) \
    PYEXT_8(p, 0), PYEXT_8(p, 8), PYEXT_8(p, 16), PYEXT_8(p, 24), PYEXT_8(p, 32), PYEXT_8(p, 40)
#define PYEXT_PARSE(call)                                \
    pyext_parse parse;                                   \
    return pyext_start_parse(&parse, format, targets) && \
           pyext_end_parse(&parse, format, targets, call)

PYEXT_INLINE int pyext_parse_one(PyObject* object, const char* format,
                                 const pyext_target* targets) {
    PYEXT_PARSE(PyArg_Parse(object, parse.format, PYEXT_PLACES(parse.places)));
}

PYEXT_INLINE int pyext_parse_tuple(PyObject* arguments, const char* format,
                                   const pyext_target* targets) {
    PYEXT_PARSE(PyArg_ParseTuple(arguments, parse.format, PYEXT_PLACES(parse.places)));
}

PYEXT_INLINE int pyext_parse_keywords(PyObject* arguments, PyObject* keywords, const char* format,
                                      const void* names, const pyext_target* targets) {
    PYEXT_PARSE(PyArg_ParseTupleAndKeywords(arguments, keywords, parse.format, (char**)names,
                                            PYEXT_PLACES(parse.places)));
}

/* A 64-bit ABI passes every integer in a slot of 64 bits, so one that is widened still reads as an
 * int, and now also as a Py_ssize_t. */
#if PYEXT_SINCE(13)
#define PYEXT_WITH_LENGTHS(function) (function)
#else
#define PYEXT_WITH_LENGTHS(function) _##function##_SizeT
#endif

#undef PyArg_Parse
#undef PyArg_ParseTuple
#undef PyArg_ParseTupleAndKeywords
#undef Py_BuildValue
#undef PyObject_CallFunction
#undef PyObject_CallMethod
#undef PyEval_CallFunction
#undef PyEval_CallMethod

#ifdef __cplusplus
#include "formats_cxx.h"
#else
#include "formats_c.h"
#endif
