"""`pyext run`: what it takes over and what it leaves alone."""

import re
import shutil
from pathlib import Path

import pytest

from harness import TOOLS, read_wheel
from harness.c_projects import write_script
from harness.frontends import build_system, compiled_package, generator_of, new_venv

UV = TOOLS / "uv"
WHOSE = "import setuptools; print('_shim' in setuptools.__file__)"


def summary(result):
    return [line for line in result.stderr.splitlines() if line.startswith(("pyext: ", " " * 9))]


def test_the_status_is_the_commands(project):
    result = project.pyext("run", "sh", "-c", "echo $0; exit 7", "-j", status=7)
    assert (result.stdout, result.stderr) == ("-j\n", "pyext: nothing was built from source\n")
    assert "needs a command" in project.pyext("run", status=2).stderr
    assert "cannot find the program 'absent'" in project.pyext("run", "absent", status=2).stderr


def test_a_python_that_is_not_building_is_unchanged(project):
    code = "import sys; print(sys.path, sys.meta_path, sorted(sys.modules), sys.flags)\n" + WHOSE
    words = project.write({"test.py": code}).python, "test.py", "build"
    below, plain = (
        re.sub("0x[0-9a-f]+", "", run(*words, oracle="setuptools").stdout)
        for run in (lambda *argv, **options: project.pyext("run", *argv, **options), project.run)
    )
    assert below == plain
    assert plain.endswith("False\n")


@pytest.mark.parametrize(
    "line",
    [
        "$0 setup.py",
        "$0 -I setup.py",
        "$0 -uE -W ignore ./setup.py",
        "env -i $0 setup.py",
        "$0 other.py build_ext",
        "$0 -c 'import subprocess, sys; subprocess.run([sys.executable, \"setup.py\"], env={})'",
    ],
)
def test_a_setup_script_is_taken_over_however_it_is_started(project, line):
    code = f"{WHOSE}; import os; print(os.environ.get('LD_PRELOAD'))"
    project.write({"setup.py": code, "other.py": code})
    assert project.pyext("run", "sh", "-c", line, project.python).stdout == "True\nNone\n"


def test_a_sanitized_program_still_starts(project):
    project.write({"main.c": "int main(void) { return 0; }"})
    project.run("gcc", "-fsanitize=address", "main.c")
    assert project.pyext("run", "./a.out", env={"ASAN_OPTIONS": "detect_leaks=0"}).stdout == ""


def test_mixed_pins_and_backends_in_one_command(project, index):
    index.add_published("flit_core==3.12.0")
    for name, pin in {"old": "setuptools<60", "new": "setuptools>=80"}.items():
        index.add_sdist(name, compiled_package(name) | {"pyproject.toml": build_system(pin)})
    table = '[project]\nname = "other"\nversion = "1.0"\ndescription = ""'
    flit = build_system("flit_core", backend="flit_core.buildapi", more=table)
    index.add_sdist("other", {"pyproject.toml": flit, "other.py": ""})
    python = new_venv(project)
    result = project.pyext("run", UV, "pip", "install", "-p", python, "old", "new", "other")
    built = {name: generator_of(python.parents[1], name) for name in ("old", "new", "other")}
    assert built == {"old": "pyext", "new": "pyext", "other": "flit"}
    lines = "\n".join(summary(result))
    assert re.search(r"(?m)^pyext: old 1.0 +built in [\d.]+ s: \d compiled, \d reused$", lines)
    assert re.search(r"other 1.0 +not built by pyext\n +its backend is flit_core.buildapi", lines)


@pytest.mark.parametrize(
    "backend",
    [
        "from setuptools.build_meta import *",
        "def build_wheel(*words, **named):\n"
        "    from setuptools import build_meta\n"
        "    return build_meta.build_wheel(*words, **named)",
    ],
)
def test_an_in_tree_wrapper_of_setuptools_is_taken_over(project, index, backend):
    system = build_system("setuptools", backend="wrapper", more='backend-path = ["tools"]')
    project.write(compiled_package("p") | {"pyproject.toml": system, "tools/wrapper.py": backend})
    result = project.pyext("run", UV, "build", "--wheel", "-p", project.python)
    assert b"Generator: pyext" in read_wheel(project.wheel())["p-1.0.dist-info/WHEEL"]
    assert re.fullmatch(r"pyext: p 1.0 +built in .*", summary(result)[-1])


def test_a_python_without_an_engine_uses_its_own_setuptools(project):
    others = sorted(Path.home().glob(".pyenv/versions/3.[89].*/bin/python3"))
    if not others:
        pytest.skip("there is no Python before 3.10 here")
    project.write({"setup.py": WHOSE})
    result = project.pyext("run", "sh", "-c", "$0 setup.py && $0 setup.py", others[0])
    assert result.stdout == "False\nFalse\n"
    assert result.stderr.count("pyext has no engine for Python 3.") == 1


def test_a_failed_build_is_in_the_summary(project, index):
    index.add_sdist("bad", compiled_package("bad") | {"m.c": "not C"})
    words = UV, "pip", "install", "-p", new_venv(project), "bad"
    assert re.match(
        "pyext: bad 1.0 +failed in", summary(project.pyext("run", *words, status=1))[-1]
    )


def test_a_pinned_build_tool_that_fails_gets_the_way_round(project, index):
    index.add_sdist("cffi", compiled_package("cffi") | {"m.c": "not C"})
    words = UV, "pip", "install", "-p", new_venv(project), "cffi"
    assert "`pyext build --isolated`" in project.pyext("run", *words, status=1).stderr


def test_all_builds_share_the_slots(project):
    compiler = 'mkdir "$BUSY" || touch "$BUSY.clash"\nsleep 0.1\nrmdir "$BUSY"\nexec gcc "$@"'
    project.write({"slow-cc": f"#!/bin/sh\n{compiler}", "a/m.c": "int a;", "a/n.c": "int b;"})
    (project / "slow-cc").chmod(0o755)
    write_script(project, 'setup(name="p", ext_modules=[Extension("m", ["m.c", "n.c"])])')
    shutil.move(project / "setup.py", project / "a")
    shutil.copytree(project / "a", project / "b")
    line = "for d in a b; do (cd $d && $0 setup.py build_ext) & done; wait"
    env = {"CC": project / "slow-cc", "BUSY": project / "busy"}
    project.pyext("run", "-j1", "sh", "-c", line, project.python, env=env)
    assert len(list(project.path.glob("?/build/lib*/m.*so"))) == 2
    assert not (project / "busy.clash").exists()


@pytest.mark.parametrize("tool", ["uv", pytest.param("pip", marks=pytest.mark.slow)])
def test_a_reinstall_compiles_and_translates_nothing(project, index, tool):
    index.add_published("Cython==3.3.2")
    script = "from setuptools import setup\nfrom Cython.Build import cythonize\n"
    script += "setup(name='p', version='1.0', ext_modules=cythonize('m.pyx'))"
    system = build_system("setuptools", "Cython")
    index.add_sdist("p", {"setup.py": script, "m.pyx": "x = 1", "pyproject.toml": system})
    project.env |= {"CFLAGS": "-O0", "UV_NO_CACHE": 1}
    lines = []
    for name in ("first", "second"):
        words = "--python", new_venv(project, name)
        words = (
            (UV, "pip", "install", *words) if tool == "uv" else (TOOLS / "pip", *words, "install")
        )
        lines += summary(project.pyext("run", *words, "p"))[-1:]
    assert "1 translated, 1 compiled" in lines[0]
    assert re.search(r"s: 0 compiled, \d reused", lines[1])


def test_the_hint_for_an_undeclared_requirement_is_about_isolation(project, index):
    project.write({"setup.py": "import torch"})
    words = UV, "build", "--wheel", "-p", project.python
    errors = project.pyext("run", *words, status=None).stderr
    assert "--no-build-isolation" in errors
    assert "extra-build-dependencies" in errors
    assert "hint: install torch" not in errors
