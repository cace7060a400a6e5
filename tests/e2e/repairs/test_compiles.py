"""C, C++, CMake and Fortran written for older tools."""

import pytest

from harness import read_wheel
from harness.c_projects import values_in_wheel, write_script
from harness.environment import minor_version
from harness.repairs import build, last_lines, repairs_in

pytestmark = pytest.mark.usefixtures("new_gcc")
POINTERS = "int value(void) { int n = 7; unsigned long *p = &n; return *(int *)p; }"
CXX = 'extern "C" int value()'


def one_module(project, files, options=""):
    sources = [name for name in files if not name.endswith(".h")]
    write_script(project, f"setup(name='p', ext_modules=[Extension('m', {sources}, {options})])")
    return project.write(files)


@pytest.mark.parametrize(
    ("repair", "files", "options"),
    [
        ("c-warnings", {"m.c": POINTERS}, ""),
        (
            "c-warnings",
            {"m.c": "value(void) { return f(); }", "f.c": "int f(void) { return 7; }"},
            "",
        ),
        (
            "missing-include",
            {"m.c": 'int value(void) { return atof("3.5") * 2 + read(-1, 0, 0) + 1; }'},
            "",
        ),
        ("c23", {"m.c": "typedef int bool; bool value(void) { return 7; }"}, ""),
        (
            "c23",
            {"m.c": "int f(); int value(void) { return f(7); } int f(int n) { return n; }"},
            "",
        ),
        (
            "werror",
            {"m.c": "int value(void) { int idle; return 7; }"},
            "extra_compile_args=['-Werror']",
        ),
        (
            "old-c",
            {"m.c": "// C99\nint value(void) { return 7; }"},
            "extra_compile_args=['-std=c89']",
        ),
        ("missing-include", {"m.cpp": CXX + "{ uint8_t n = 7; return n; }"}, ""),
        ("c++17", {"m.cpp": CXX + " throw(int) { return 7; }"}, ""),
        ("c++-warnings", {"m.cpp": CXX + "{ char c[] = {200}; return c[0] + 63; }"}, ""),
        (
            "common-symbols",
            {"m.c": "int n; int value(void) { return n + 7; }", "n.c": "int n;"},
            "",
        ),
    ],
)
def test_stricter_compilers(sdist, repair, files, options):
    assert repairs_in(build(one_module(sdist, files, options))) == [repair]
    assert values_in_wheel(sdist, "m") == [7]


def test_only_the_failing_sources_are_compiled_again(sdist):
    files = {"a.c": "int a;", "b.c": POINTERS, "c.c": POINTERS.replace("value", "other")}
    errors = build(one_module(sdist, files), "--explain", "--portable-paths", "-j1").stderr
    assert errors.count("explain: compiled a.c") == 1
    again = build(sdist, "--explain", "--portable-paths")
    assert "failed" not in again.stderr
    assert repairs_in(again) == ["c-warnings"]


def test_a_probe_still_fails(sdist):
    script = """
        class Probing(build_ext):
            def build_extensions(self):
                open("probe.c", "w").write("int f(void) { return absent(); }")
                try:
                    self.compiler.compile(["probe.c"])
                    print("present")
                except Exception:
                    print("absent")
                os.remove("probe.c")
                super().build_extensions()
        setup(name="p", ext_modules=[Extension("m", ["m.c"])], cmdclass={"build_ext": Probing})
    """
    assert build(write_script(sdist, script).write({"m.c": POINTERS})).stdout == "absent\n" * 2


def test_a_checkouts_optional_module_is_reported_and_built_on_request(project):
    result = build(one_module(project, {"m.c": POINTERS}, "optional=True"))
    assert "--repair builds it (c-warnings)" in result.stderr
    assert not any(name.endswith(".so") for name in read_wheel(project.wheel()))
    build(project, "--repair")
    assert values_in_wheel(project, "m") == [7]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("char *value(void) { return lookup(); }", "m.c:1: it calls lookup without declaring it"),
        ("int value(void) { return PyImport_Cleanup(); }", "m.c:1: it uses PyImport_Cleanup"),
        ("int value(void) { PyNo_Such(); return 7; }", "it uses PyNo_Such, which nothing defines"),
        ("int value(void) { absent(); return 7; }", "it uses absent, which nothing defines"),
    ],
)
def test_lenient_flags_hide_nothing(sdist, code, cause):
    lines = last_lines(build(one_module(sdist, {"m.c": code}), status=1))
    assert cause in lines[1]
    assert not (sdist / "dist").exists()


@pytest.mark.parametrize(
    "definition",
    ["double f(void)", "long f(void)", "char *\nf(void)", "unsigned f(void)", "static int f(void)"],
)
def test_an_undeclared_function_never_cuts_a_value(sdist, definition):
    files = {"m.c": "int value(void) { return f() != 0; }", "f.c": definition + " { return 0; }"}
    lines = last_lines(build(one_module(sdist, files), status=1))
    assert "m.c:1: it calls f without declaring it, which would cut its result" in lines[1]


def test_an_undeclared_function_is_seen_after_a_fatal_error(sdist):
    files = {"m.c": POINTERS + "\nint g(void) { h(); return f(); }", "f.c": "double f(); void h();"}
    one_module(sdist, files, "extra_compile_args=['-Wfatal-errors']")
    assert "it calls f without declaring it" in last_lines(build(sdist, status=1))[1]


def test_a_function_that_a_strict_standard_hides_is_declared(sdist):
    code = '#include <string.h>\nint value(void) { char *s = strdup("7"); return *s - 48; }'
    one_module(sdist, {"m.c": code}, "extra_compile_args=['-std=c99']")
    assert set(repairs_in(build(sdist))) == {"missing-include"}
    assert values_in_wheel(sdist, "m") == [7]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("-Wall -Werror", "int value(void) { int idle; return 7; }"),
        ("-Wall -Werror=unused-variable", "int value(void) { int idle; return 7; }"),
        ("-Werror=incompatible-pointer-types", POINTERS),
        ("-std=c89", "// C99\nint value(void) { return 7; }"),
    ],
)
def test_the_users_own_flags_stay(sdist, flags, code):
    sdist.env["CFLAGS"] = flags
    one_module(sdist, {"m.c": code}, "extra_compile_args=['-Werror']")
    assert not {"c-warnings", "old-c"} & set(repairs_in(build(sdist, status=1)))


def test_the_newest_python_that_would_do_is_named(sdist):
    code = "#include <Python.h>\nint f(PyThreadState *t) {\n    return t->use_tracing;\n}"
    assert last_lines(build(one_module(sdist, {"m.c": code}), status=1))[1:3] == [
        "  m.c:3: it uses the field use_tracing, which ended with Python 3.10",
        "  The newest Python on which such code can build is 3.9.",
    ]


def test_a_missing_header_names_its_packages(project):
    result = build(one_module(project, {"m.c": "#include <librdkafka/absent.h>"}), status=1)
    assert "librdkafka-dev (Debian), librdkafka-devel (Fedora) or" in last_lines(result)[-1]


def test_cmake_and_the_compiles_below_it(sdist):
    script = """
        import subprocess
        class WithCMake(build_ext):
            def build_extension(self, ext):
                output = "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=" + os.path.abspath(self.build_lib)
                subprocess.check_call(["cmake", "-S.", "-B", self.build_temp, output])
                subprocess.check_call(["cmake", "--build", self.build_temp])
        setup(name="p", ext_modules=[Extension("m", [])], cmdclass={"build_ext": WithCMake})
    """
    lists = "cmake_minimum_required(VERSION 2.8)\nproject(p C)\nadd_library(m MODULE m.c)"
    write_script(sdist, script).write({"CMakeLists.txt": lists, "m.c": POINTERS})
    sdist.layers = ["cmake"]
    assert repairs_in(build(sdist)) == ["cmake-minimum", "c-warnings"]
    assert values_in_wheel(sdist, "libm") == [7]


def with_library(project, step, recipe, files):
    """A module that links what `step` has made in the folder `lib`."""
    script = f"""
        import subprocess
        {step}
        setup(name="p", ext_modules=[Extension("m", ["m.c"], extra_objects=["lib/libv.so"])])
    """
    project.env["PATH"] = f"{project.env['CC'].parent}:{project.environment()['PATH']}"
    files = {f"lib/{name}": content for name, content in files.items()}
    module = "int inner(void); int value(void) { return inner(); }"
    makefile = f"CFLAGS = -fPIC\n{recipe}\n".encode()
    return write_script(project, script).write(files | {"m.c": module, "lib/Makefile": makefile})


INNER = POINTERS.replace("value", "inner")
MAKE = "subprocess.check_call(['make', '-C', 'lib'])"
RULE = "libv.so: a.o b.o\n\t$(CC) -r a.o b.o -o libv.so"


@pytest.mark.parametrize(
    ("step", "recipe"),
    [
        (MAKE, RULE),
        ("os.system('cd lib && make')", RULE),
        (MAKE, "libv.so:\n\tgcc $(CFLAGS) -c a.c b.c\n\tld -r a.o b.o -o libv.so"),
        ("subprocess.check_call('cc -fPIC -r a.c b.c -o libv.so'.split(), cwd='lib')", ""),
    ],
)
def test_compiles_that_the_script_starts_itself(sdist, step, recipe):
    with_library(sdist, step, recipe, {"a.c": INNER, "b.c": "typedef int bool;"})
    assert sorted(repairs_in(build(sdist))) == ["c-warnings", "c23", "make-compiles"]
    assert values_in_wheel(sdist, "m") == [7]


def test_make_compiles_again_for_a_repair_of_its_link(sdist):
    files = {"a.c": "int n; int inner(void) { return n + 7; }", "b.c": "int n;"}
    result = build(with_library(sdist, MAKE, RULE, files))
    assert repairs_in(result) == ["make-compiles", "common-symbols"]
    assert values_in_wheel(sdist, "m") == [7]


def test_fortran_below_make(sdist):
    fortran = """
        subroutine first(v, r)
        integer v(*), r
        r = v(1)
        end
        integer function inner() bind(c)
        call first(7, inner)
        end
    """
    recipe = "libv.so:\n\tgfortran -fPIC -c a.f90\n\tld -r a.o -o libv.so"
    result = build(with_library(sdist, MAKE, recipe, {"a.f90": fortran}))
    assert repairs_in(result) == ["make-compiles", "fortran"]
    assert values_in_wheel(sdist, "m") == [7]


def test_a_probe_below_make_still_fails(sdist):
    configure = """
        echo 'main() { return 0; }' > conftest.c && cc conftest.c -o conftest || exit
        echo 'int f(void) { return absent(); }' | tee conftest.c > probe.c
        cc -c conftest.c || cc -c probe.c || echo absent
    """
    step = "subprocess.check_call('sh configure && make -s', shell=True, cwd='lib')"
    with_library(sdist, step, RULE, {"a.c": INNER, "b.c": "", "configure": configure})
    assert build(sdist).stdout == "absent\n"
    assert values_in_wheel(sdist, "m") == [7]


def test_an_error_below_make_that_no_repair_helps_is_named(sdist):
    with_library(sdist, MAKE, RULE, {"a.c": "int n = ;", "b.c": ""})
    assert "a.c:1: expected expression" in last_lines(build(sdist, status=1))[1]


def test_numpy_distutils_with_fortran(sdist):
    if minor_version() < 12:
        pytest.skip("numpy has its own numpy.distutils before Python 3.12")
    top = """
        from numpy.distutils.core import setup
        from numpy.distutils.misc_util import Configuration
        def configuration(parent="", top=None):
            config = Configuration(None, parent, top)
            config.add_subpackage("pkg")
            return config
        setup(name="p", version="1", configuration=configuration)
    """
    inner = """
        from numpy.distutils.misc_util import Configuration
        def configuration(parent="", top=None):
            config = Configuration("pkg", parent, top)
            config.add_library("seven", ["seven.f"])
            config.add_extension("wrapped", ["*.f90"], libraries=["seven"])
            config.add_data_dir("data")
            config.add_subpackage("tests")
            return config
    """
    files = {"setup.py": top, "pkg/setup.py": inner, "pkg/__init__.py": "", "pkg/data/a.txt": ""}
    files["pkg/tests/__init__.py"] = ""
    files["pkg/seven.f"] = b"      integer function seven()\n      seven = 7\n      end\n"
    files["pkg/w.f90"] = "integer function value()\ninteger seven\nvalue = seven()\nend\n"
    sdist.layers = ["numpy"]
    assert repairs_in(build(sdist.write(files))) == ["numpy-distutils"]
    assert sdist.run_from_wheel("from pkg import wrapped; print(wrapped.value())") == "7"
    assert {"pkg/data/a.txt", "pkg/tests/__init__.py"} <= read_wheel(sdist.wheel()).keys()
