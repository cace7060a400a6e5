"""C that uses what Python, numpy, glibc or SWIG has removed."""

import platform
import re
import shutil
import subprocess

import pytest

from harness import read_wheel
from harness.c_projects import values_in_wheel, write_script
from harness.environment import (
    DEV_HOME,
    FIXTURES,
    bare_python,
    base_python,
    base_pythons,
    layer,
    minor_version,
)
from harness.repairs import build, last_lines, repairs_in

MODULE = """
static PyMethodDef methods[] = {{"value", (PyCFunction)value, METH_VARARGS}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "m", NULL, -1, methods};
PyMODINIT_FUNC PyInit_m(void) { return PyModule_Create(&definition); }
"""


def since(minor):
    return pytest.mark.skipif(
        minor_version() < minor, reason=f"it works until Python 3.{minor - 1}"
    )


def with_value(project, body, before="", options="", source="m.c"):
    """A module whose `value(*args)` has this body, on line 3 if `before` is one line."""
    start = (
        f"#include <Python.h>\n{before}\nstatic PyObject *value(PyObject *self, PyObject *args) {{ "
    )
    write_script(
        project,
        f"setup(name='p', version='1', ext_modules=[Extension('m', ['{source}'], {options})])",
    )
    project.env["CFLAGS"] = "-O0"
    return project.write({source: (start + body + " }" + MODULE).encode()})


def value_of(project, arguments=""):
    return project.run_from_wheel(f"import m; print(ascii(m.value({arguments})))")


@pytest.mark.usefixtures("each_gcc")
@pytest.mark.parametrize(
    ("before", "body", "use"),
    [
        ("", 'return PyLong_FromSize_t(Py_UNICODE_strlen(L"sixteen"));', "uses Py_UNICODE_strlen"),
        pytest.param(
            "#include <longintrepr.h>",
            "return PyLong_FromLong(7);",
            "uses longintrepr.h",
            marks=since(11),
        ),
        pytest.param(
            "",
            "Py_TYPE(args) = &PyTuple_Type; return PyLong_FromLong(7);",
            "assigns to Py_TYPE()",
            marks=since(11),
        ),
        # Still exported, so an older compiler's module would load, and crash.
        pytest.param(
            "",
            "return PyEval_CallObjectWithKeywords((PyObject *)&PyLong_Type,"
            ' Py_BuildValue("(s)", "7"), NULL);',
            "uses PyEval_CallObjectWithKeywords",
            marks=since(13),
        ),
    ],
)
def test_removed_names_come_back(sdist, before, body, use):
    result = build(with_value(sdist, body, before))
    assert repairs_in(result) == ["c-api"]
    assert f"the C source {use}, which ended with Python 3." in result.stderr
    assert value_of(sdist) == "7"


@since(11)
def test_a_projects_own_header_wins_over_a_moved_one(sdist):
    with_value(
        sdist,
        "return PyLong_FromLong(SEVEN);",
        "#include <eval.h>\n#include <context.h>",
        "include_dirs=['own']",
    )
    build(sdist.write({"own/context.h": "#define SEVEN 7\n"}))
    assert value_of(sdist) == "7"


EDITED = """
    PyObject *list = Py_BuildValue("[iiii]", 1, 2, 3, 4), *number = PyLong_FromLongLong(1LL << 40);
    PyFrameObject *frame = PyEval_GetFrame();
    struct { int f_lineno; } own, *mine = &own;
    Py_ssize_t before = Py_SIZE(list)--;
    SHRINK(list);
    ++Py_REFCNT(list), Py_REFCNT(list) += 2;
    PyLongObject *digits = (PyLongObject *)number;
    digits->ob_base.ob_size = digits->ob_digit[1] == 1024 ? -Py_SIZE(number) : 0;
    Py_TYPE(list)->tp_print = NULL;
\tmine->f_lineno = frame->f_back->f_lineno;
    return Py_BuildValue("OnnOiO", list, before, Py_REFCNT(list), number, mine->f_lineno,
                         PyThreadState_Get()->frame->f_code->co_name);
"""
SHRINK = "#define SHRINK(list) \\\r\n    (Py_SIZE(list) = Py_SIZE(list) - 1) /* Py_SIZE(a) = */\r\n"


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_edits_stay_in_the_private_copy(sdist, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    sdist.env["CC"] = compiler
    with_value(sdist, EDITED, '#include <frameobject.h>\n#include "shrink.h"').write(
        {"shrink.h": SHRINK.encode()}
    )
    files = {name: (sdist / name).read_bytes() for name in ("m.c", "shrink.h")}
    assert set(repairs_in(sdist.pyext("setup.py", "build_ext", "--inplace"))) == {
        "c-api",
        "c-edits",
    }
    assert {name: (sdist / name).read_bytes() for name in files} == files
    code = "import m\ndef caller(): return m.value()\n\nprint(caller())"
    assert (
        sdist.run(sdist.python, "-c", code).stdout
        == "([1, 2], 4, 4, -1099511627776, 4, 'caller')\n"
    )


@pytest.mark.parametrize(
    ("body", "cause", "newest"),
    [
        ("PyImport_Cleanup(); return NULL;", "uses PyImport_Cleanup", 8),
        pytest.param(
            "return PyThreadState_Get()->exc_info->exc_type;",
            "uses the field exc_type",
            10,
            marks=since(11),
        ),
        pytest.param(
            "return PyEval_GetFrame()->f_locals;", "uses the field f_locals", 10, marks=since(11)
        ),
        pytest.param(
            "PyEval_GetFrame()->f_lineno = 1; return NULL;",
            "uses the field f_lineno",
            10,
            marks=since(11),
        ),
        pytest.param(
            "return (PyObject *)PyCode_New(0, 0, 0, 0, 0" + ", args" * 8 + ", 1, args);",
            "uses the old PyCode_New",
            10,
            marks=since(11),
        ),
        pytest.param(
            "return PyUnicode_FromUnicode(NULL, 3);",
            "fills the string from PyUnicode_FromUnicode",
            11,
            marks=since(12),
        ),
        pytest.param(
            "return PyUnicode_FromStringAndSize(NULL, PyUnicode_GetSize(args));",
            "fills the string from PyUnicode_FromStringAndSize",
            11,
            marks=since(12),
        ),
        pytest.param(
            "return PyEval_CallObject((Py_REFCNT(args) != 1) ? self : args, NULL);",
            "takes a reference count of 1 to mean",
            13,
            marks=since(14),
        ),
    ],
)
def test_what_cannot_come_back_is_refused(sdist, body, cause, newest):
    lines = "\n".join(last_lines(build(with_value(sdist, body), status=1)))
    assert f"m.c:3: it {cause}" in lines
    assert f"which ended with Python 3.{newest + 1}" in lines
    assert not (sdist / "dist").exists()


@since(14)
@pytest.mark.parametrize(
    ("test", "status"),
    [
        ("PyListObject *list = (PyListObject *)args; is = Py_REFCNT(list) == 1;", 1),
        ("Py_ssize_t count = Py_REFCNT(args); is = count < 2;", 1),
        ('PyObject *a; PyArg_ParseTuple(args, "O", &a); is = Py_REFCNT(a) == 2;', 1),
        ("PyObject *own = PySequence_List(args); is = Py_REFCNT(own) == 1;", 0),
        ("PyObject *own = *(PyObject **)self; is = Py_REFCNT(own) == 1;", 0),
    ],
)
def test_an_arguments_count_is_followed_through_variables(sdist, test, status):
    with_value(sdist, f"int is; {test} return PyLong_FromLong(is);", "#include <eval.h>")
    assert ("a reference count of 1" in build(sdist, status=status).stderr) == bool(status)


@since(11)
def test_the_head_of_a_fresh_object_is_set_without_reading_it(sdist):
    body = """
        PyBytesObject *made = PyObject_Malloc(sizeof *made + 2);
        memset(made, 0xDD, sizeof *made);
        Py_SIZE(made) = 2; Py_REFCNT(made) = 1; Py_TYPE(made) = &PyBytes_Type;
        strcpy(made->ob_sval, "ab");
        return Py_BuildValue("Nn", made, Py_REFCNT(made));
    """
    build(with_value(sdist, body))
    assert value_of(sdist) == "(b'ab', 1)"


PARSE = """
    const char *text; struct { LENGTH length; int bonus; } n = {0, 4};
    if (!PyArg_ParseTuple(args, FORMAT, &text, &n.length)) return NULL;
    return PyLong_FromLong(n.length + n.bonus);
"""


@pytest.mark.parametrize(
    ("source", "before", "options"),
    [
        ("m.c", '#define FORMAT "s" "#:value"', ""),
        ("m.c", '#define FORMAT "s#"\n#define PY_SSIZE_T_CLEAN', "extra_compile_args=['-flto']"),
        ("m.c", 'const char *FORMAT = "s#";', ""),
        ("m.c", '#define FORMAT (char[]){"s#"}', ""),
        ("m.c", 'const char *FORMAT = "s" "#";', ""),
        ("m.cpp", '#define FORMAT (char *)"s#"', ""),
    ],
)
def test_int_lengths_are_converted_though_the_build_succeeds(sdist, source, before, options):
    with_value(sdist, PARSE, "#define LENGTH int\n" + before, options, source)
    assert repairs_in(build(sdist)) == ["int-lengths"]
    assert value_of(sdist, "'abc'") == "7"


VA_LIST = """static int parse(PyObject *args, const char *format, ...) {
    va_list all; va_start(all, format); return PyArg_VaParse(args, format, all); }
#undef PyArg_ParseTuple
#define PyArg_ParseTuple parse
#define FORMAT "s#"
"""


@since(13)
@pytest.mark.parametrize("format", ['#define FORMAT "s#"', 'const char *FORMAT = "s#";', VA_LIST])
def test_lengths_that_are_right_without_the_macro_need_no_repair(sdist, format):
    assert repairs_in(build(with_value(sdist, PARSE, "#define LENGTH Py_ssize_t\n" + format))) == []
    assert value_of(sdist, "'abc'") == "7"


def test_int_lengths_behind_a_va_list_are_refused_though_the_build_succeeds(sdist):
    with_value(sdist, PARSE, "#define LENGTH int\n" + VA_LIST)
    assert "without PY_SSIZE_T_CLEAN" in last_lines(build(sdist, status=1))[1]


@pytest.mark.parametrize(("length", "status"), [("int", 1), ("Py_ssize_t", 0)])
def test_a_cast_does_not_hide_an_int_length(sdist, length, status):
    body = PARSE.replace("&n.length", "(void *)&n.length")
    with_value(sdist, body, f'#define LENGTH {length}\n#define FORMAT "s#"')
    assert ("casts the address of an int" in build(sdist, status=status).stderr) == bool(status)


def test_int_lengths_are_refused_where_the_converting_header_is_passed_over(sdist):
    with_value(sdist, PARSE, '#define LENGTH int\n#define FORMAT "s#"')
    code = (sdist / "m.c").read_bytes()
    sdist.write({"m.c": code.replace(b"<Python.h>", b"<../python3.%d/Python.h>" % minor_version())})
    assert "includes Python.h by a path" in last_lines(build(sdist, status=1))[1]


@pytest.mark.parametrize(
    "recipe",
    [
        "$(CC) $(CFLAGS) -c m.c -o m.o && $(CC) -shared m.o -o $(OUT)",
        "$(CC) $(CFLAGS) -c other.c m.c && $(CC) -shared m.o -o $(OUT)",
        "$(CC) $(CFLAGS) -shared other.c m.c -o $(OUT)",
    ],
)
@pytest.mark.parametrize(
    ("start", "length", "repairs"),
    [("", "int", ["int-lengths"]), ("#define PY_SSIZE_T_CLEAN\n", "Py_ssize_t", [])],
)
def test_lengths_below_make(sdist, recipe, start, length, repairs):
    with_value(sdist, PARSE, f'#define LENGTH {length}\n#define FORMAT "s#"')
    script = """
        import subprocess, sysconfig
        class WithMake(build_ext):
            def build_extension(self, ext):
                os.makedirs(self.build_lib, exist_ok=True)
                subprocess.check_call(["make", "OUT=" + self.get_ext_fullpath("m"),
                                       "CFLAGS=-fPIC -I" + sysconfig.get_path("include")])
        setup(name="p", ext_modules=[Extension("m", [])], cmdclass={"build_ext": WithMake})
    """
    files = {
        "Makefile": f"all:\n\t{recipe}\n".encode(),
        "other.c": "int other;",
        "m.c": start.encode() + (sdist / "m.c").read_bytes(),
    }
    assert repairs_in(build(write_script(sdist, script).write(files))) == repairs
    assert value_of(sdist, "'abc'") == "7"


def test_lengths_behind_a_va_list_are_refused(sdist):
    helper = """PyObject *make(const char *format, ...) {
        va_list all; va_start(all, format); return Py_VaBuildValue(format, all); }"""
    with_value(sdist, 'return make("y#", "abc", (int)Py_UNICODE_strlen(L"a"));', helper)
    assert "without PY_SSIZE_T_CLEAN" in last_lines(build(sdist, status=1))[1]


@since(12)
@pytest.mark.parametrize("format", ['"u"', "WIDE"])
def test_wide_formats(sdist, format):
    body = f"wchar_t *s; return PyArg_ParseTuple(args, {format}, &s) ? PyLong_FromLong(s[1]) : 0;"
    assert repairs_in(build(with_value(sdist, body, '#define WIDE "u"'))) == ["wide-formats"]
    assert value_of(sdist, "'a\\u0416'") == "1046"


def test_numpy_1(sdist):
    body = """
        import_array();
        PyArray_Descr *text = PyArray_DescrNewFromType(PyArray_STRING);
        struct { int elsize; } own, *mine = &own;
        text->elsize = 3; mine->elsize = (int)(text)->elsize;
        return Py_BuildValue("Oiii", text, mine->elsize,
                             PyArray_DescrFromType(NPY_DOUBLE)->alignment,
                             PyArray_NDIM(PyTuple_GET_ITEM(args, 0)) + (text->names == NULL));
    """
    sdist.layers = ["numpy"]
    with_value(
        sdist,
        body,
        "#include <numpy/arrayobject.h>",
        "include_dirs=[__import__('numpy').get_include()]",
    )
    assert set(repairs_in(build(sdist))) == {"numpy-api", "c-edits"}
    assert value_of(sdist, "__import__('numpy').eye(2)") == "(dtype('S3'), 3, 8, 3)"


@pytest.mark.parametrize(
    ("numpy", "repairs"), [("numpy", {"numpy-api", "c-edits"}), ("numpy==1.26.4", set())]
)
def test_a_dtypes_functions_and_subarray_are_those_of_numpy_1(sdist, numpy, repairs):
    if not repairs and minor_version() > 12:
        pytest.skip("numpy 1 ends with Python 3.12")
    body = """
        import_array();
        PyArrayObject *array = (PyArrayObject *)PyTuple_GET_ITEM(args, 0);
        PyArray_Descr *nested = (PyArray_Descr *)PyTuple_GET_ITEM(args, 1);
        char *items = PyArray_DATA(array);
        PyArray_DESCR(array)->f->setitem(PyFloat_FromDouble(2.5), items, array);
        return Py_BuildValue("NiOOi", array->descr->f->getitem(items, array),
                             array->descr->f->compare(items, items + 8, array),
                             nested->subarray->shape, nested->subarray->base,
                             array->descr->subarray == NULL);
    """
    sdist.layers = [numpy]
    options = "include_dirs=[__import__('numpy').get_include()]"
    with_value(sdist, body, "#include <numpy/arrayobject.h>", options)
    assert set(repairs_in(build(sdist))) == repairs
    arguments = "(n := __import__('numpy')).arange(8., 10), n.dtype(('i2', (2, 3)))"
    assert value_of(sdist, arguments) == "(2.5, -1, (2, 3), dtype('int16'), 1)"


CYTHON_CHECK = """
    import features
    def generator():
        return (yield 1), 2
    async def coroutine():
        return 41
    print(ascii(features.report(generator(), coroutine())))
"""


@pytest.mark.parametrize(
    "cython", [pytest.param("0.29.21", marks=since(11)), pytest.param("3.0.0", marks=since(13))]
)
def test_old_cython_output_builds_as_shipped_without_its_pyx(sdist, cython):
    python = base_python("3.11")
    translate = [python, "-m", "cython", "-2", "features.pyx", "-o", sdist / "features.c"]
    variables = {"PYTHONPATH": layer(f"Cython=={cython}", python)}
    subprocess.run(translate, cwd=FIXTURES / "removed_api", env=variables, check=True)
    shipped = (sdist / "features.c").read_bytes()
    write_script(
        sdist, "setup(name='p', version='1', ext_modules=[Extension('features', ['features.c'])])"
    )
    sdist.env["CFLAGS"] = "-O0"  # Which also leaves the assertions in.
    assert repairs_in(build(sdist)) == ["cython-c"]
    sdist.env["PYTHONMALLOC"] = "debug"  # A field that is never set then crashes every time.
    # As the same C gives it on Python 3.6.
    assert (
        sdist.run_from_wheel(CYTHON_CHECK)
        == (FIXTURES / "removed_api/features.txt").read_text().strip()
    )
    assert (sdist / "features.c").read_bytes() == shipped


def test_headers_that_glibc_has_dropped(sdist):
    with_value(
        sdist, "return PyLong_FromLong(ioctl(-1, 0));", "#include <stropts.h>\n#include <xlocale.h>"
    )
    assert repairs_in(build(sdist)) == ["glibc-headers"]
    assert value_of(sdist) == "-1"
    with_value(sdist, "return PyUnicode_FromString(sys_errlist[1]);")
    assert (
        "it uses sys_errlist, which ended with glibc 2.32" in last_lines(build(sdist, status=1))[1]
    )


def test_swig_4_3(sdist):
    swig = DEV_HOME / "swig/bin"
    if not swig.exists():
        pytest.skip("SWIG 4.3 comes from conda-forge; run scripts/setup --all with micromamba")
    interface = """
        %module m
        %typemap(in, numinputs=0) int *out (int held) { $1 = &held; }
        %typemap(argout) int *out {
            $result = SWIG_Python_AppendOutput($result, PyLong_FromLong(*$1));
        }
        %inline %{
        void alone(int *out) { *out = 7; }
        int both(int *out) { *out = 7; return 6; }
        %}
    """
    write_script(sdist, "setup(name='p', version='1', ext_modules=[Extension('_m', ['m.i'])])")
    sdist.env |= {"PATH": f"{swig}:{sdist.environment()['PATH']}", "CFLAGS": "-O0"}
    assert repairs_in(build(sdist.write({"m.i": interface}))) == ["c-edits"]
    assert sdist.run_from_wheel("import _m; print(_m.alone(), _m.both())") == "7 [6, 7]"


def test_abi3_on_a_free_threaded_python(sdist):
    flags = ("-c", "import sys; print(sys.abiflags)")
    threaded = [python for python in base_pythons() if "t" in sdist.run(python, *flags).stdout]
    if not threaded:
        pytest.skip("the build tree has no engine for a free-threaded Python")
    sdist.use_python(bare_python(threaded[0]))
    with_value(sdist, "return PyLong_FromLong(7);", options="py_limited_api=True")
    code = b"#define Py_LIMITED_API 0x030A0000\n" + (sdist / "m.c").read_bytes()
    sdist.write({"setup.cfg": "[bdist_wheel]\npy_limited_api = cp310\n", "m.c": code})
    assert repairs_in(build(sdist)) == ["limited-api"]
    assert re.fullmatch(r"p-1-(cp3\d+)-\1t-.*", sdist.wheel().name)
    assert value_of(sdist) == "7"


def stack_flags(project):
    (module,) = (
        content for name, content in read_wheel(project.wheel()).items() if name.endswith(".so")
    )
    (project.scratch / "m.so").write_bytes(module)
    segments = project.run("readelf", "-lW", project.scratch / "m.so").stdout
    return segments.partition("GNU_STACK")[2].split()[5]


@pytest.mark.skipif(
    platform.machine() != "x86_64", reason="elsewhere a missing note asks for nothing"
)
def test_an_executable_stack_is_dropped_unless_code_runs_on_it(sdist):
    script = """
        os.system("cc -c -fPIC bare.s more.c && ar rc libmore.a more.o")
        setup(name="p", version="1", ext_modules=[
            Extension("m", ["m.c"], extra_objects=["bare.o"],
                      libraries=["more"], library_dirs=["."])])
    """
    files = {"m.c": "int more(void); int value(void) { return more(); }", "bare.s": ".text\n"}
    write_script(sdist, script).write(files | {"more.c": "int more(void) { return 7; }"})
    assert repairs_in(build(sdist)) == ["executable-stack"]
    assert (stack_flags(sdist), values_in_wheel(sdist, "m")) == ("RW", [7])
    nested = """int more(void) {
        int n = 7; int f(void) { return n; } int (*volatile p)(void) = f; return p(); }"""
    shutil.rmtree(sdist / "build")
    result = build(sdist.write({"more.c": nested}))
    assert "needs an executable stack, and glibc 2.41" in result.stderr
    assert stack_flags(sdist) == "RWE"
