"""What a wheel is held against, and what follows when it fails."""

import textwrap

import pytest

from harness import TOOLS, read_wheel
from harness.c_projects import values_in_wheel, write_script
from harness.frontends import new_venv
from harness.repairs import build, last_lines, repairs_in
from harness.requirements import require_backend

OLD = "from collections import Mapping\n"
# Python.h is left out for speed. Python accepts a module that its function has made by itself.
MODULE = """
    void *PyModuleDef_Init(void *);
    {declarations}
    static struct {{ long head[5]; const char *name, *doc; long rest[6]; }} definition;
    void *PyInit_m(void) {{
        {statement};
        definition.head[0] = 1 << 20;
        definition.name = "m";
        return PyModuleDef_Init(&definition);
    }}
"""
ABSENT = MODULE.format(declarations="int PyNo_Such(void);", statement="PyNo_Such()")
CRASHING = MODULE.format(declarations="int raise(int);", statement="raise(11)")
WARNED = "int value(void) { int idle; return 7; }"
STRICT = "extra_compile_args=['-Wall', '-Werror']"
CATCHING = "try:\n    from . import m\nexcept ImportError:\n    m = None\n"


def package(project, source, init="", options="", start=""):
    extension = f"Extension('p.m', ['m.c'], {options})"
    write_script(project, f"{start}setup(name='p', packages=['p'], ext_modules=[{extension}])")
    return project.write({"m.c": source, "p/__init__.py": init})


def generator(project):
    (text,) = (v for k, v in read_wheel(project.wheel()).items() if k.endswith("/WHEEL"))
    return text.decode().partition("Generator: ")[2].partition("\n")[0]


@pytest.mark.parametrize(
    "command",
    [("setup.py", "bdist_wheel"), ("build", "--wheel"), ("build", "--wheel", "--sandbox")],
    ids=" ".join,
)
def test_a_symbol_that_python_lacks_fails_the_build(project, command):
    if "--sandbox" in command:
        require_backend("landlock")
    result = package(project, ABSENT).pyext(*command, status=1)
    assert "p.m cannot be imported: it uses PyNo_Such, which nothing defines" in result.stderr
    assert not list(project.path.glob("dist/*.whl"))


def test_the_same_below_a_front_end(project):
    python = new_venv(package(project, ABSENT))
    install = TOOLS / "uv", "pip", "install", "--no-index", "--no-build-isolation", "-p", python
    assert "it uses PyNo_Such" in project.pyext("run", *install, ".", status=1).stderr


def test_no_repair_gives_setuptools_result(sdist):
    build(package(sdist, ABSENT), "--no-repair")
    assert any(name.endswith(".so") for name in read_wheel(sdist.wheel()))


def test_a_script_cannot_catch_a_failed_check(project):
    script = (package(project, ABSENT) / "setup.py").read_text()
    script = f"try:\n{textwrap.indent(script, ' ')}\nexcept BaseException:\n pass"
    assert "PyNo_Such" in last_lines(build(project.write({"setup.py": script}), status=1))[1]


def test_a_symbol_of_the_modules_own_library_is_not_missing(project):
    project.write({"own.c": "int PyNo_Such(void) { return 0; }"})
    project.run("gcc", "-shared", "-fPIC", "own.c", "-o", "libown.so")
    here = [str(project.path)]
    options = f"libraries=['own'], library_dirs={here}, runtime_library_dirs={here}"
    assert "PyNo_Such" not in build(package(project, ABSENT, options=options)).stderr


def test_a_library_that_leaves_linking_to_its_host_is_not_refused(project):
    source = 'extern "C" int of_host(); int* value() { return new int(of_host()); }'
    write_script(project, "setup(name='p', ext_modules=[Extension('m', ['m.cpp'])])")
    linker = {"CXX": "gcc", "LDCXXSHARED": "gcc -shared"}
    project.write({"m.cpp": source}).pyext("setup.py", "bdist_wheel", env=linker)
    assert project.wheel().name.startswith("p-")


def test_cxx_gets_its_runtime(sdist):
    source = 'extern "C" int value() { try { throw 7; } catch (int n) { return n; } }'
    write_script(sdist, "setup(name='p', ext_modules=[Extension('m', ['m.cpp'])])")
    linker = {"CXX": "gcc", "LDCXXSHARED": "gcc -shared"}
    result = sdist.write({"m.cpp": source}).pyext("setup.py", "bdist_wheel", env=linker)
    assert repairs_in(result) == ["c++-runtime"]
    assert values_in_wheel(sdist, "m") == [7]


@pytest.mark.parametrize(
    ("init", "options"),
    [(CATCHING, ""), ("", "optional=True"), ("import elsewhere\n" + CATCHING, "")],
    ids=["caught", "optional", "unchecked"],
)
def test_a_broken_accelerator_is_named_and_ships_as_under_setuptools(sdist, init, options):
    result = build(package(sdist, ABSENT, init, options))
    assert "pyext: the package is without its module p.m: it uses PyNo_Such" in result.stderr
    assert "repaired" not in generator(sdist)


def test_a_module_that_another_needs_is_no_accelerator(sdist):
    build(package(sdist, ABSENT).write({"p/api.py": "from . import m"}), status=1)


def test_a_lost_accelerator_is_repaired(sdist):
    assert repairs_in(build(package(sdist, WARNED, options=f"optional=True, {STRICT}")))
    assert values_in_wheel(sdist, "p/m") == [7]
    assert generator(sdist).endswith("; repaired: werror")


def test_also_where_the_script_starts_again_without_it(sdist):
    script = f"""
        try:
            setup(name="p", ext_modules=[Extension("m", ["m.c"], {STRICT})])
        except SystemExit:
            setup(name="p", py_modules=[])
    """
    build(write_script(sdist, script).write({"m.c": WARNED}))
    assert values_in_wheel(sdist, "m") == [7]


@pytest.mark.parametrize("rest", [CRASHING, ABSENT], ids=["crashes", "cannot load"])
def test_an_accelerator_that_fails_its_checks_stays_out(sdist, rest):
    result = build(package(sdist, WARNED + rest, CATCHING, f"optional=True, {STRICT}"))
    assert "the package is without its module p.m: it could not be built" in result.stderr
    assert sdist.run_from_wheel("import p; print(p.m)") == "None"
    assert "repaired" not in generator(sdist)


@pytest.mark.parametrize(
    ("source", "init", "cause"),
    [
        (CRASHING, "", "p.m cannot be imported: Python crashes (Segmentation fault)"),
        ("", OLD, "p cannot be imported: p/__init__.py:1: ImportError: cannot import name"),
        ("", "import urllib2", "No module named 'urllib2'"),
        ("", "import p.absent", "No module named 'p.absent'"),
    ],
    ids=["crash", "repaired name", "python 2", "own module"],
)
def test_a_repaired_wheel_has_to_import(sdist, source, init, cause):
    result = build(package(sdist, source, init, start=OLD), status=1)
    assert cause in last_lines(result)[1]
    assert "pyext port" in result.stderr.splitlines()[-1]
    assert not (sdist / "dist").exists()


@pytest.mark.parametrize(
    "init",
    [
        "import elsewhere",
        "try:\n import elsewhere\nexcept ImportError:\n raise RuntimeError('install it')",
        "import ctypes; ctypes.CDLL('libabsent.so.1')",
        "raise RuntimeError('no CUDA device was found')",
        "try:\n import elsewhere\nexcept ImportError:\n raise Exception('install it')",
        "import os; os.environ['P_HOME']",
        "import subprocess; subprocess.run(['absent-program'])",
        "import ctypes.util; raise ImportError('cannot find the zbar library')",
    ],
)
def test_what_this_machine_lacks_leaves_it_unchecked(sdist, init):
    assert "pyext: unchecked: p could not" in build(package(sdist, "", init, start=OLD)).stderr


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import urllib2", "ModuleNotFoundError: No module named 'urllib2'"),
        (OLD, "ImportError: cannot import name 'Mapping' from 'collections'"),
        ("import collections\nclass A(collections.Mapping): pass", "has no attribute 'Mapping'"),
        ("import sys\nif sys.version_info[0] >= 3: import Queue", "No module named 'Queue'"),
        ("async = 1", "SyntaxError"),
    ],
)
def test_a_missing_requirement_hides_no_certain_failure(sdist, code, cause):
    package(sdist, "", "import elsewhere\nfrom .a import name", start=OLD)
    sdist.write({"p/a.py": "from . import b", "p/b.py": code})
    line = last_lines(build(sdist, status=1))[1]
    assert "p cannot be imported: p/b.py:" in line and cause in line


def test_what_may_never_run_is_no_certain_failure(sdist):
    init = """
        import collections, sys, elsewhere
        from . import fast
        if elsewhere.PY2: import urllib2
        if sys.version_info < (3,): from . import old
        try:
            from . import old, patch
        except ImportError:
            pass
        def later(kind: collections.Set = None): import Queue
        Base = collections.Sized if elsewhere.PY2 else object
        from collections import Mapping
    """
    files = {"p/old.py": "import urllib2", "p/fast.py": ""}
    files["p/patch.py"] = "import collections.abc\ncollections.Mapping = collections.abc.Mapping"
    result = build(package(sdist, "", init, start=OLD).write(files))
    assert "pyext: unchecked: p could not" in result.stderr


def test_a_missing_requirement_hides_no_missing_symbol(sdist):
    source = MODULE.format(declarations="int absent(void);", statement="absent()")
    result = build(package(sdist, source, "import elsewhere", start=OLD), status=1)
    assert "p.m cannot be imported: it uses absent, which nothing defines" in result.stderr


def test_nor_a_missing_cxx_runtime(sdist):
    module = MODULE.format(declarations="", statement="try { throw 7; } catch (int) {}")
    write_script(sdist, "setup(name='p', packages=['p'], ext_modules=[Extension('p.m', ['m.cc'])])")
    sdist.write({"m.cc": f'extern "C" {{ {module} }}', "p/__init__.py": "import elsewhere"})
    linker = {"CXX": "gcc", "LDCXXSHARED": "gcc -shared"}
    assert repairs_in(sdist.pyext("setup.py", "bdist_wheel", env=linker)) == ["c++-runtime"]


def test_a_name_that_only_begins_like_pythons_may_come_from_a_requirement(project):
    source = MODULE.format(declarations="int Pythia_run(void);", statement="Pythia_run()")
    assert "Pythia" not in build(package(project, source, "import elsewhere")).stderr


@pytest.mark.parametrize(
    ("init", "cause"),
    [("import driver", "No module named 'driver'"), ("from .driver import a", "cannot import")],
)
def test_the_packages_own_fault_is_not_the_machines(sdist, init, cause):
    package(sdist, "", init, start=OLD).write({"p/driver.py": ""})
    assert cause in last_lines(build(sdist, status=1))[1]


@pytest.mark.parametrize(("required", "status"), [(["elsewhere"], 0), ([], 1)])
def test_a_requirement_whose_absence_shows_only_later(sdist, required, status):
    write_script(sdist, f"{OLD}setup(name='p', packages=['p'], install_requires={required})")
    init = "try:\n import elsewhere\nexcept ImportError:\n elsewhere = None\nelsewhere.start()"
    result = build(sdist.write({"p/__init__.py": init}), status=status)
    assert ("pyext: unchecked: p could not" in result.stderr) == (status == 0)


def test_a_module_for_a_sanitizer_is_not_imported(sdist):
    source = MODULE.format(declarations="void __asan_init(void);", statement="__asan_init()")
    assert "needs a sanitizer's runtime" in build(package(sdist, source, start=OLD)).stderr


def test_a_module_from_cython_needs_its_init_function(sdist):
    source = '/* Generated by Cython 0.29.21 */\n#define __Pyx_MODULE_NAME "p.m"\n'
    result = build(package(sdist, source, start=OLD), status=1)
    assert "p.m cannot be imported: its C from Cython has no init function" in result.stderr


def test_shipped_tests_need_not_import(sdist):
    write_script(sdist, f"{OLD}setup(name='p', packages=['p', 'tests'])")
    sdist.write({"p/__init__.py": "", "tests/__init__.py": "open('samples.json')"})
    assert "pyext: unchecked: tests could not" in build(sdist).stderr


def test_a_repaired_cross_build_is_not_imported(sdist):
    package(sdist, WARNED, "from . import m", start=OLD)
    suffix = {"SETUPTOOLS_EXT_SUFFIX": ".cpython-311-s390x-linux-gnu.so"}
    assert "for another machine" in sdist.pyext("setup.py", "bdist_wheel", env=suffix).stderr


def test_a_library_for_ctypes_is_not_imported(sdist):
    source = "void PyInit_m(void) {} int value(void) { return 7; }"
    build(package(sdist, source, start=OLD))
    assert values_in_wheel(sdist, "p/m") == [7]


def test_the_import_is_confined_as_the_build_was(sdist, tmp_path):
    require_backend("landlock")
    init = f"open({str(tmp_path / 'escaped')!r}, 'w')"
    package(sdist, "", f"try:\n {init}\nexcept OSError:\n 1 / 0", start=OLD)
    assert "ZeroDivisionError" in sdist.pyext("build", "--wheel", "--sandbox", status=1).stderr
    assert not (tmp_path / "escaped").exists()


RECORD = {
    "PKG-INFO": "Metadata-Version: 1.1\nName: p\nVersion: 2.0\n",
    "p.egg-info/top_level.txt": "a\n",
    "p.egg-info/requires.txt": "six\n",
    "p.egg-info/entry_points.txt": "[console_scripts]\na = a:main\n",
    "a.py": "",
}
AS_RECORDED = {
    "name": "p",
    "version": "2.0",
    "py_modules": ["a"],
    "install_requires": ["six"],
    "entry_points": {"console_scripts": ["a = a:main"]},
}


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"name": "q"}, 1, "is named 'q', not 'p'"),
        ({"version": "0"}, 1, "has the version '0', not 2.0"),
        ({"py_modules": []}, 1, "lacks the module or package a"),
        ({"entry_points": {}}, 1, "lacks the entry point a"),
        ({"install_requires": []}, 0, "does not require six"),
        ({}, 0, None),
    ],
)
def test_a_repaired_wheel_is_held_against_the_sdists_record(project, change, status, words):
    write_script(project.write(RECORD), f"{OLD}setup(**{AS_RECORDED | change})")
    lines = build(project, status=status).stderr.splitlines()
    said = [line.partition("own record, the wheel ")[2] for line in lines if "own record" in line]
    assert said == ([words] if words else [])


def test_a_fast_wheel_says_so(project):
    build(write_script(project, "setup(name='p', py_modules=[])"), "--fast")
    assert generator(project).endswith("; --fast")


def test_a_compiler_that_speaks_german(sdist):
    wrapper = """\
        #!/bin/bash
        [ "$LANGUAGE" = de ] || exec gcc "$@"
        set -o pipefail
        { gcc "$@" 2>&1 >&3 | sed 's/ error: / Fehler: /' >&2; } 3>&1
    """
    package(sdist, WARNED, options=STRICT).write({"cc": wrapper})
    (sdist / "cc").chmod(0o755)
    german = {"CC": str(sdist / "cc"), "LANGUAGE": "de"}
    result = sdist.pyext("setup.py", "bdist_wheel", env=german)
    assert repairs_in(result) == ["werror"]
    assert "Fehler: unused variable" in result.stderr
    assert "error: unused variable" not in result.stderr
