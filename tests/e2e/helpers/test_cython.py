"""Cython's three ways into a build, and the look-ahead that serves them."""

import json
import re

import pytest

from harness import compare
from harness.compare import recording
from harness.environment import minor_version

QUICK = {"CFLAGS": "-O0 -g0", "CXXFLAGS": "-O0 -g0"}
MODULES = {f"{name}.pyx": f"def name():\n    return {name!r}\n" for name in "abc"}
EXTENSIONS = '[Extension(name, [name + ".pyx"]) for name in "abc"]'


@pytest.fixture
def project(project):
    project.layers = ["cython"]
    return project


def steps(project, *args, **options):
    """The steps of a run on two slots, by label."""
    trace = project.scratch / "trace.json"
    project.pyext("-j2", "--trace", trace, "setup.py", *args, **options)
    return {event["name"]: event for event in json.loads(trace.read_text())["traceEvents"]}


def overlap(first, second):
    return first["ts"] < second["ts"] + second["dur"] and second["ts"] < first["ts"] + first["dur"]


def outcome(project, run):
    """What a script says and leaves behind, from the saved tree."""
    project.restore()
    result = run("setup.py", status=None)
    said = [line for line in result.stderr.splitlines() if not re.match(r"\[\d|pyext: ", line)]
    files = {
        str(file.relative_to(project.path)): file.read_bytes()
        for file in project.path.rglob("*")
        if file.is_file()
    }
    return result.status, result.stdout, said, files


def assert_as_without_pyext(project):
    project.save()
    expected = outcome(project, project.setuptools)
    assert outcome(project, project.pyext) == expected
    return expected


def test_cythonize_matches_setuptools(project):
    project.use_fixture("cython_modules")
    assert "shapes/rectangle.h" in compare(project).members
    code = "from shapes.cube import surface; print(surface(-2), surface.__doc__)"
    assert project.run_from_wheel(code) == "24 None"


@pytest.mark.parametrize(
    "imports",
    [
        "from setuptools.command.build_ext import build_ext",
        pytest.param("from Cython.Distutils import build_ext", marks=pytest.mark.slow),
        "from Cython.Distutils.old_build_ext import old_build_ext as build_ext",
    ],
)
def test_build_ext_translates_pyx_sources(project, imports):
    script = f"""
        from setuptools import Extension, setup
        {imports}
        modules = {EXTENSIONS}[:2]
        setup(name="m", version="1", ext_modules=modules, cmdclass={{"build_ext": build_ext}})
    """
    project.write({"setup.py": script, **MODULES})
    build = compare(project, env=QUICK, options=["-j2", "--explain"])
    assert "translated b.pyx: first-build; look-ahead: adopted" in build.result.stderr
    assert project.run_from_wheel("import a, b; print(a.name(), b.name())") == "a b"


def test_without_cython_the_shipped_c_is_compiled(project):
    script = "from setuptools import *\nsetup(name='m', ext_modules=[Extension('a', ['a.pyx'])])"
    project.write({"setup.py": script, **MODULES}).layers = []
    failure = project.pyext("setup.py", "bdist_wheel", status=1).stderr
    assert "a.pyx has not been translated to a.c; install Cython" in failure
    project.write({"a.c": "int shipped;\n"})
    assert any("a.c" in command for command in compare(project).commands)


def test_cythonize_is_parallel_unasked_and_finished_on_return(project):
    script = """
        import os
        from Cython.Build import cythonize
        cythonize("*.pyx")
        assert all(os.path.getsize(name + ".c") for name in "abc")
    """
    done = steps(project.write({"setup.py": script, **MODULES}))
    assert overlap(done["a.pyx"], done["b.pyx"])


def test_nthreads_never_runs_the_script_again(project):
    script = """
        import multiprocessing
        from Cython.Build import cythonize
        multiprocessing.set_start_method("spawn")
        with open("runs", "a") as runs:
            runs.write("once ")
            cythonize("[ab].pyx", nthreads=2)
    """
    project.write({"setup.py": script, **MODULES}).pyext("setup.py")
    assert (project / "runs").read_text() == "once "
    assert sorted(file.name for file in project.path.glob("*.c")) == ["a.c", "b.c"]


def test_each_pyx_is_translated_once_across_backend_hooks(project):
    script = """
        from Cython.Build import cythonize
        from setuptools import setup
        setup(name="m", version="1", ext_modules=cythonize("a.pyx", force=True))
    """
    project.write({"setup.py": script, **MODULES})
    said = ""
    for hook in ("get_requires_for_build_wheel()", "prepare_metadata_for_build_wheel('.')"):
        project.write({"hook.py": f"from pyext import build_meta\nbuild_meta.{hook}\n"})
        said += project.pyext("hook.py").stderr
    assert (said.count("translated a.pyx"), said.count("reused a.pyx")) == (1, 1)


def test_warnings_and_extra_outputs_are_cythons_also_from_the_cache(project):
    script = """
        from Cython.Build import cythonize
        cythonize(["a.pyx", "b.py"], annotate=True, common_utility_include_dir="common")
    """
    source = "cdef api int f():\n    return 1\n    return 2\n"
    project.write({"setup.py": script, "a.pyx": source, "b.py": "x = 1\n"})
    expected = assert_as_without_pyext(project)
    assert any("Unreachable code" in line for line in expected[2])
    assert {"a_api.h", "a.html", "b.c"} <= expected[3].keys()
    assert outcome(project, project.pyext) == expected


@pytest.mark.parametrize("exclude_failures", [False, True])
def test_failures_are_cythons(project, exclude_failures):
    script = f"""
        from Cython.Build import cythonize
        from Cython.Compiler.Errors import CompileError
        try:
            print([ext.name for ext in cythonize("*.pyx", exclude_failures={exclude_failures})])
        except CompileError as error:
            print("caught", error)
    """
    project.write({"setup.py": script, **MODULES, "b.pyx": "cdef int x = undefined\n"})
    # Cython puts failed extensions into a set, and those of setuptools 84 cannot be hashed.
    project.oracle = "setuptools==81.0.0" if exclude_failures else project.oracle
    stdout = assert_as_without_pyext(project)[1]
    assert stdout.endswith("['a', 'c']\n" if exclude_failures else "caught b.pyx\n")


def test_handwritten_c_is_not_overwritten_from_the_cache(project):
    script = "from Cython.Build import cythonize\ncythonize('a.pyx', force=True)\n"
    project.write({"setup.py": script, **MODULES}).pyext("setup.py")
    project.write({"a.c": "int mine;\n"})
    assert "does not look like it was generated" in project.pyext("setup.py", status=1).stderr
    assert (project / "a.c").read_text() == "int mine;\n"


def test_patched_compiler_runs_in_the_script(project):
    script = """
        from Cython.Build import cythonize
        from Cython.Compiler.Main import Context
        parsed, parse = [], Context.parse
        Context.parse = lambda self, *args, **kw: parsed.append(1) or parse(self, *args, **kw)
        cythonize("a.pyx", quiet=True)
        print(len(parsed))
    """
    result = project.write({"setup.py": script, **MODULES}).pyext("--explain", "setup.py")
    assert result.stdout == "1\n"
    assert "unsupported (Cython.Compiler.Main.Context is patched)" in result.stderr


def test_each_call_sees_the_inputs_that_the_script_has_just_written(project):
    script = f"""
        from Cython.Build import cythonize
        from setuptools import Extension
        for ext in {EXTENSIONS}[:2]:
            open("value.pxi", "w").write(f"written_for_{{ext.name}} = 1")
            cythonize([ext])
    """
    sources = dict.fromkeys(["a.pyx", "b.pyx"], 'include "value.pxi"\n')
    project.write({"setup.py": script, **sources}).pyext("-j2", "setup.py")
    assert "written_for_b" in (project / "b.c").read_text()


# The script holds the first real compile back until the second module's has been seen.
WAITING_SCRIPT = f"""
    import os, pathlib, time
    from Cython.Build import cythonize
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    def wait_for_compiler():
        log = pathlib.Path(os.environ["RECORDED_COMMANDS"])
        while not any(b"-fPIC" in command.read_bytes() for command in log.iterdir()):
            time.sleep(0.02)

    class waiting(build_ext):
        def build_extension(self, ext):
            wait_for_compiler()
            assert not os.path.exists("a.c"), "a guess must not show"
            super().build_extension(ext)

    modules = {EXTENSIONS}[:1]
"""


@pytest.mark.parametrize(
    "ending",
    [
        "setup(name='m', ext_modules=modules, cmdclass={'build_ext': waiting})",
        "modules = cythonize(modules); wait_for_compiler(); setup(name='m', ext_modules=modules)",
    ],
    ids=["before it is in the tree", "before setup is called"],
)
def test_finished_c_is_compiled_ahead(project, ending):
    project.write({"setup.py": f"{WAITING_SCRIPT}    {ending}\n", **MODULES})
    env = recording(project.scratch / "commands") | QUICK
    assert (
        steps(project, "build_ext", env=env, timeout=300)["a.c"]["args"]["look-ahead"] == "adopted"
    )


@pytest.mark.slow
@pytest.mark.parametrize("version", ["0.29.37", "3.0.12", "3.1.4"])
def test_older_cython(project, version):
    if version.startswith("0.") and minor_version() >= 13:
        pytest.skip("Cython 0.29 does not support Python 3.13 or later")
    project.use_fixture("cython_modules").layers = [f"Cython=={version}"]
    assert (
        "translated shapes/cube.pyx: first-build"
        in compare(project, options=["--explain"]).result.stderr
    )
