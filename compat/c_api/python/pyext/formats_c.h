/* The calls of formats.h in C, where a macro has to look at each argument. */

/* PYEXT_EACH(f, FIRST, ...) gives f of each of up to 48 arguments after FIRST, padded with null
 * pointers. A call with more does not compile. */
struct pyext_padding;
#define PYEXT_0 (struct pyext_padding*)0
#define PYEXT_ZEROS                                                                           \
    PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, PYEXT_0, \
        PYEXT_0, PYEXT_0
#define PYEXT_EACH(...) \
    PYEXT_EACH_OF(__VA_ARGS__, PYEXT_ZEROS, PYEXT_ZEROS, PYEXT_ZEROS, PYEXT_ZEROS, PYEXT_0, ~)
#define PYEXT_EACH_OF(f, first, ...) PYEXT_EACH_4(f, __VA_ARGS__)
#define PYEXT_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ...) \
    f(a), f(b), f(c), f(d), f(e), f(g), f(h), f(i), f(j), f(k), f(l), f(m)
#define PYEXT_EACH_4(f, a, b, c, d, e, g, h, i, j, k, l, m, ...) \
    PYEXT_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ~), PYEXT_EACH_3(f, __VA_ARGS__)
#define PYEXT_EACH_3(f, a, b, c, d, e, g, h, i, j, k, l, m, ...) \
    PYEXT_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ~), PYEXT_EACH_2(f, __VA_ARGS__)
#define PYEXT_EACH_2(f, a, b, c, d, e, g, h, i, j, k, l, m, ...) \
    PYEXT_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ~), PYEXT_EACH_1(f, __VA_ARGS__)
#define PYEXT_EACH_1(f, a, b, c, d, e, g, h, i, j, k, l, m, n, ...) \
    PYEXT_12(f, a, b, c, d, e, g, h, i, j, k, l, m, ~),             \
        f(__extension__ _Generic((n), struct pyext_padding*: 0))
#define PYEXT_FIRST(first, ...) first

#define PYEXT_TARGET(place) \
    {(void*)(uintptr_t)(place), __extension__ _Generic((place), int*: 1, unsigned*: 1, default: 0)}
#define PYEXT_TARGETS(...)       \
    PYEXT_FIRST(__VA_ARGS__, ~), \
        (__extension__(const pyext_target[]){PYEXT_EACH(PYEXT_TARGET, __VA_ARGS__)})

#define PyArg_Parse(object, ...) pyext_parse_one(object, PYEXT_TARGETS(__VA_ARGS__))
#define PyArg_ParseTuple(arguments, ...) pyext_parse_tuple(arguments, PYEXT_TARGETS(__VA_ARGS__))
#define PyArg_ParseTupleAndKeywords(arguments, keywords, format, ...) \
    pyext_parse_keywords(arguments, keywords, format, PYEXT_TARGETS(__VA_ARGS__))

/* The classes up to 4 are the integers. `?:` lets a bit-field have a size. */
#define PYEXT_IS_NARROW(value) \
    (__builtin_classify_type(value) <= 4 && sizeof(1 ? (value) : 0) < sizeof(Py_ssize_t))
#define PYEXT_WIDENED(value) \
    __builtin_choose_expr(PYEXT_IS_NARROW(value), (Py_ssize_t)(value), (value))
#define PYEXT_VALUES(...) PYEXT_FIRST(__VA_ARGS__, ~), PYEXT_EACH(PYEXT_WIDENED, __VA_ARGS__)

#define Py_BuildValue(...) PYEXT_WITH_LENGTHS(Py_BuildValue)(PYEXT_VALUES(__VA_ARGS__))
#define PyObject_CallFunction(callable, ...) \
    PYEXT_WITH_LENGTHS(PyObject_CallFunction)(callable, PYEXT_VALUES(__VA_ARGS__))
#define PyObject_CallMethod(object, name, ...) \
    PYEXT_WITH_LENGTHS(PyObject_CallMethod)(object, name, PYEXT_VALUES(__VA_ARGS__))
#define PyEval_CallFunction PyObject_CallFunction
#define PyEval_CallMethod PyObject_CallMethod
