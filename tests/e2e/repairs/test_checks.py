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
    ],
)
def test_what_this_machine_lacks_leaves_it_unchecked(sdist, init):
    assert "pyext: unchecked: p could not" in build(package(sdist, "", init, start=OLD)).stderr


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
