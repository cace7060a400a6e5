"""Build requirements that are missing, or pinned to a release that cannot work."""

import shutil

import pytest

from harness import TOOLS, read_wheel
from harness.frontends import build_system, new_venv

PLAIN = "import setuptools\nsetuptools.setup(name='p', version='1.0', py_modules=['made'])\n"
WAYS = ["isolated", "pip", "uv"]


def add_module(project, index, name, version, code="", as_wheel=True, script="", header=""):
    """A package whose `version` says which release it is."""
    files = {
        f"{name}/__init__.py": f"version = {version!r}\n{code}",
        f"{name}/tool.h": header,
        "setup.py": f"{script}\nimport setuptools\nsetuptools.setup(name='{name}', "
        f"version='{version}', packages=['{name}'], package_data={{'': ['*.h']}})",
    }
    archive = index.add_sdist(name, files, version)
    if as_wheel:
        project.pyext("build", "--wheel", "-o", index.folder, archive)
        archive.unlink()


def noting(expression, *imports):
    """A script that ships the value of `expression`."""
    return f"import {', '.join(imports)}\nopen('made.py', 'w').write(repr({expression}))\n{PLAIN}"


def install(project, way, archive, *options, status=0):
    """Returns what pyext has said, and the text of the module `made`."""
    if way == "isolated":
        result = project.pyext("build", "--isolated", archive, status=status)
        return result.stderr, not status and read_wheel(project.wheel())["made.py"].decode()
    python = new_venv(project)
    front_end = {
        "pip": ("pip", "--python", python, "install"),
        "uv": ("uv", "pip", "install", "-p", python),
    }
    tool, *words = front_end[way]
    result = project.pyext(
        "run", TOOLS / tool, *words, "--no-deps", *options, archive, status=status
    )
    return result.stderr, "".join(file.read_text() for file in python.parents[1].rglob("made.py"))


def test_a_pin_that_builds_from_source_is_kept(project, index):
    add_module(project, index, "pycparser", "1.0", as_wheel=False)
    add_module(project, index, "pycparser", "2.0")
    add_module(project, index, "six", "1.0", as_wheel=False, script="raise SystemExit('too old')")
    add_module(project, index, "six", "2.0")
    files = {"setup.py": noting("(pycparser.version, six.version)", "pycparser", "six")}
    files["pyproject.toml"] = build_system("pycparser==1.0", "six==1.0")
    said, made = install(project, "isolated", index.add_sdist("p", files))
    assert made == "('1.0', '2.0')"
    assert said.count("repair pin: ") == said.count("repair pin: six==1.0 does not work") == 1


@pytest.mark.parametrize(("way", "optional"), [*((way, False) for way in WAYS), ("uv", True)])
def test_a_pinned_tool_whose_header_does_not_compile_is_replaced(project, index, way, optional):
    add_module(project, index, "pybind11", "1.0", header="#error Not for this Python.")
    add_module(project, index, "pybind11", "2.0")
    add_module(project, index, "six", "1.0")
    add_module(project, index, "six", "2.0")
    script = noting("(pybind11.version, six.version)", "pybind11", "six").replace(
        "py_modules",
        "ext_modules=[setuptools.Extension('m', ['m.c'], pybind11.__path__, "
        f"optional={optional})], py_modules",
    )
    module = """
        #include <Python.h>
        #include <tool.h>
        static PyModuleDef m = {PyModuleDef_HEAD_INIT, "m"};
        PyMODINIT_FUNC PyInit_m(void) { return PyModuleDef_Init(&m); }
    """
    files = {
        "setup.py": script,
        "m.c": module,
        "pyproject.toml": build_system("pybind11<2", "six<2"),
    }
    said, made = install(project, way, index.add_sdist("p", files))
    assert made == "('2.0', '1.0')"
    assert "repair pin: pybind11<2" in said


@pytest.mark.parametrize("way", ["isolated", "uv"])
def test_a_replaced_cython_keeps_the_meaning_of_the_pinned_one(project, index, way):
    add_module(project, index, "Cython", "0.29.1", "from collections import NoLongerThere")
    index.add_published("Cython==3.3.2")
    script = "from Cython.Build import cythonize\ncythonize('m.pyx')\nimport re\n" + noting(
        "re.findall('define CYTHON_FUTURE_DIVISION (.)', open('m.c').read())", "re"
    )
    files = {"setup.py": script, "m.pyx": "", "pyproject.toml": build_system("Cython<3")}
    said, made = install(project, way, index.add_sdist("p", files))
    assert made == "['0']"
    assert "repair pin: Cython<3" in said


@pytest.mark.parametrize(
    ("code", "sign", "true_division"),
    [
        ("def f(a): return a", "", "['1']"),
        ("def f(int a, int b): return a / b", "Platform: UNKNOWN\n", "['0']"),
        ("def f(int a, int b): return a / b", "", None),
    ],
    ids=["one meaning", "old", "two meanings"],
)
def test_an_undeclared_cython_is_no_guess(project, index, code, sign, true_division):
    index.add_published("Cython==3.3.2")
    script = "from Cython.Build import cythonize\ncythonize('m.pyx')\nimport re\n" + noting(
        "re.findall('define CYTHON_FUTURE_DIVISION (.)', open('m.c').read())", "re"
    )
    record = f"Metadata-Version: 2.1\nName: p\nVersion: 1.0\n{sign}"
    archive = index.add_sdist("p", {"setup.py": script, "m.pyx": code, "PKG-INFO": record})
    said, made = install(project, "isolated", archive, status=0 if true_division else 1)
    assert made == true_division if true_division else "would differ in: division" in said


@pytest.mark.parametrize("way", ["pip", "uv"])
def test_only_what_the_script_really_imports_is_installed(project, index, way):
    add_module(project, index, "six", "1.0")
    add_module(project, index, "toml", "2.0")
    script = "def unused(): import numpy\n" + noting("toml.version", "six", "toml")
    assert install(project, way, index.add_sdist("p", {"setup.py": script}))[1] == "'2.0'"
    assert not [request for request in index.requests if "numpy" in request]


@pytest.mark.parametrize("way", ["pip", "uv"])
@pytest.mark.parametrize("is_in_file", [False, True])
def test_a_later_requirement_comes_from_where_the_command_says(project, index, way, is_in_file):
    add_module(project, index, "six", "1.0")
    add_module(project, index, "toml", "2.0")
    archive = index.add_sdist("p", {"setup.py": noting("toml.version", "six", "toml")})
    shutil.copytree(index.folder, project / "own")
    add_module(project, index, "toml", "3.0")
    project.write({"list.txt": "--no-index\n-f own  # Ours.\n"})
    options = ("-r", "list.txt") if is_in_file else ("--no-index", "--find-links=own")
    assert install(project, way, archive, *options)[1] == "'2.0'"
    assert index.requests == []


@pytest.mark.parametrize("way", ["isolated", "uv"])
@pytest.mark.parametrize("is_in_egg", [False, True])
def test_a_script_that_imports_its_own_dependency(project, index, way, is_in_egg):
    for version in "1.0", "2.0":
        add_module(project, index, "needed", version)
    script = noting("needed.version", "needed")
    files = {"setup.py": script.replace("name=", "install_requires=['needed<2', 'other'], name=")}
    if is_in_egg:
        files["p.egg-info/requires.txt"] = "needed<2\nother\n"
    else:
        files["PKG-INFO"] = (
            "Metadata-Version: 2.1\nName: p\nVersion: 1.0\n"
            "Requires-Dist: needed<2\nRequires-Dist: other\n"
        )
    assert install(project, way, index.add_sdist("p", files))[1] == "'1.0'"
    assert not [request for request in index.requests if "other" in request]


@pytest.mark.parametrize("way", WAYS)
def test_a_script_that_runs_pip(project, index, way):
    for version in "1.0", "2.0":
        add_module(project, index, "needed", version)
    script = """import subprocess, sys
subprocess.check_call([sys.executable, "-m", "pip", "install", "-q", "needed<2"])
"""
    archive = index.add_sdist("p", {"setup.py": script + noting("needed.version", "needed")})
    said, made = install(project, way, archive)
    assert made == "'1.0'"
    assert "repair pip-child" in said
    assert not list(project.scratch.glob("venv/lib/*/site-packages/needed"))
