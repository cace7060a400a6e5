"""Runs `pyext release` with its tools from a folder, and with toolchains that are fetched once."""

import functools
import os
import platform
import subprocess
import tempfile
import zipfile
from pathlib import Path

from harness.environment import (
    BUILD_DIR,
    DEV_HOME,
    PYTHON,
    ROOT,
    TOOLS,
    bare_python,
    base_python,
    locked,
    version_of,
)
from harness.frontends import published_wheel

NATIVE = platform.machine()
FOREIGN = "aarch64" if NATIVE == "x86_64" else "x86_64"
VERSION = version_of(PYTHON)
#: It outlasts the tests, since a toolchain takes a minute to fetch.
CACHE = DEV_HOME / "release-cache"

MODULE = """
#include <Python.h>
{before}
static PyObject* answer(PyObject* self, PyObject* none) {{ {body} }}
static PyMethodDef methods[] = {{{{"answer", answer, METH_NOARGS, NULL}}, {{NULL}}}};
static struct PyModuleDef module = {{PyModuleDef_HEAD_INIT, "demo", NULL, 0, methods}};
PyMODINIT_FUNC PyInit_demo(void) {{ return PyModuleDef_Init(&module); }}
"""


def module(before="", body="return PyLong_FromLong(42);"):
    """The source of `demo`, whose function `answer` has that body."""
    return MODULE.format(before=before, body=body).encode()


def script(extension="", keywords="", before="", sources="'demo.c'", version="1.0"):
    return (
        f"from setuptools import Extension, setup\n{before}\n"
        f"setup(name='demo', version={version!r}, "
        f"ext_modules=[Extension('demo', [{sources}], {extension})], {keywords})\n"
    ).encode()


@functools.cache
def wheelhouse():
    """All that the tests' releases install."""
    listing = ROOT / "tests/layers/release.txt"
    folder = DEV_HOME / "wheels" / f"release-{VERSION}"
    stamp = folder.with_name(folder.name + ".txt")
    with locked(folder):
        if not stamp.exists() or stamp.read_text() != listing.read_text():
            pip = [
                TOOLS / "pip",
                "--python",
                bare_python(),
                "download",
                "--quiet",
                "--dest",
                folder,
            ]
            pip.append("--only-binary=:all:")
            subprocess.run([*pip, "--requirement", listing], check=True)
            numpy = next(line for line in listing.read_text().split() if line.startswith("numpy"))
            subprocess.run([*pip, f"--platform=manylinux_2_28_{FOREIGN}", numpy], check=True)
            stamp.write_text(listing.read_text())
    return folder


def prepare(project):
    project.cache = CACHE
    project.env |= {"PYEXT_PYTHON": None, "PYEXT_INSTALLER": "pip", "PIP_CONFIG_FILE": os.devnull}
    project.env |= {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": wheelhouse(), "PIP_INDEX_URL": None}
    return project.write({"setup.py": script(), "demo.c": module()})


def release(project, *args, python=VERSION, **options):
    return project.pyext("release", *(("--python", python) if python else ()), *args, **options)


def refusal(project, *args, **options):
    """The output of a release that fails, and so must leave no file."""
    result = release(project, *args, status=1, **options)
    assert not (project / "dist").exists()
    return result.output


def unpacked(project, wheel=None):
    folder = Path(tempfile.mkdtemp(dir=project.scratch))
    with zipfile.ZipFile(wheel or project.wheel()) as archive:
        archive.extractall(folder)
    return folder


def readelf(project, *options, wheel=None):
    """About the wheel's module."""
    (file,) = unpacked(project, wheel).glob("demo*.so")
    return project.run("readelf", "--wide", *options, file).stdout


def expecting(answer):
    """The options for a test of what `demo.answer()` returns."""
    return "--test", f'python -c "import demo; assert demo.answer() == {answer!r}, demo.answer()"'


def pyext_with_all_engines():
    """The wheel that pip builds from the sources has only one."""
    return Path(os.environ.get("PYEXT_UNDER_TEST") or BUILD_DIR / "bin/pyext")


def wheelhouse_with_cython(versions):
    """For PIP_FIND_LINKS: also Cython's own compiled wheel for each of those Pythons."""
    (cython,) = (ROOT / "tests/layers/cython.txt").read_text().split()
    folders = [published_wheel(cython, base_python(each)).parent for each in versions]
    return " ".join(map(str, [wheelhouse(), *folders]))
