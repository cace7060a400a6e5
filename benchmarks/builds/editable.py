"""What the check for changes adds to the import of an editable module."""

import dataclasses
import statistics
import subprocess

from builds import tables
from builds.measure import Figure, case, generated, speedup
from harness import LIBRARY, TOOLS, Project

HEADERS = {f"include/h{n}.h": f"#define H{n} {n}\n" for n in range(500)}
MODULE = """
#include <Python.h>
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "m"};
PyMODINIT_FUNC PyInit_m(void) { return PyModule_Create(&definition); }
"""
FILES = {**HEADERS, "m.c": "".join(f'#include "{name}"\n' for name in HEADERS) + MODULE}
PROJECT = (
    "[project]\nname = 'm'\nversion = '1'\n[build-system]\nrequires = []\nbuild-backend = '%s'"
)
PYEXT_FILES = {
    "pyproject.toml": PROJECT % "pyext.build_meta",
    "setup.py": "from setuptools import Extension, setup\n"
    "setup(packages=[], ext_modules=[Extension('m', ['m.c'])])",
}
MESON_FILES = {
    "pyproject.toml": PROJECT % "mesonpy",
    "meson.build": """
        project('m', 'c')
        import('python').find_installation(pure: false).extension_module('m', 'm.c', install: true)
    """,
}
IMPORT = "import time; start = time.perf_counter(); import m; print(time.perf_counter() - start)"


def installed(name: str, files: dict[str, str], layer: object, *options: str) -> Project:
    project = generated(f"editable-{name}", FILES | files, (layer,))  # type: ignore[arg-type]
    venv = project.scratch / "venv"
    subprocess.run([project.python, "-m", "venv", "--without-pip", venv], check=True)
    project.python = venv / "bin/python"
    words = "pip", "install", "--offline", "--no-cache", "--no-build-isolation", *options, "-e", "."
    project.run(TOOLS / "uv", *words, "-p", project.python)
    project.cwd = ".."
    return project


@case("editable")
def editable_import() -> list[Figure]:
    projects = (
        installed("meson", MESON_FILES, "meson-python"),
        installed("plain", PYEXT_FILES, LIBRARY),
        installed("rebuild", PYEXT_FILES, LIBRARY, "-C", "rebuild=1"),
    )
    rounds = [[float(p.run(p.python, "-c", IMPORT).stdout) for p in projects] for _ in range(21)]
    meson, plain, ours = map(statistics.median, zip(*rounds, strict=True))
    name = "Import of an unchanged editable module with 500 headers"
    met = ours <= meson and ours - plain <= 0.01
    figure = speedup(tables.REBUILDS, name, "meson-python", [meson, ours])
    return [dataclasses.replace(figure, target="no slower; 10 ms for the check", met=met)]
