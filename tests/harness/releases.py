"""Runs `pyext release` with its tools from a folder, and with toolchains that are fetched once."""

import functools
import hashlib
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
CMAKE_BUILD = """
import os, subprocess, sysconfig
from setuptools.command.build_ext import build_ext
class cmake(build_ext):
    def build_extension(self, extension):
        output = os.path.abspath(self.get_ext_fullpath("demo"))
        subprocess.check_call(["cmake", "-Bout", "-DOUTPUT=" + output])
        subprocess.check_call(["cmake", "--build", "out"])
"""
CMAKE_LISTS = """
    cmake_minimum_required(VERSION 3.20)
    project(demo C)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
    file(WRITE ${CMAKE_BINARY_DIR}/probe.c "int main(void) { return sizeof(long); }")
    try_run(SIZE built ${CMAKE_BINARY_DIR} ${CMAKE_BINARY_DIR}/probe.c)
    Python_add_library(demo MODULE demo.c)
    target_compile_definitions(demo PRIVATE "SEEN=\\"${CMAKE_SYSTEM_PROCESSOR} ${SIZE}\\"")
    add_custom_command(TARGET demo POST_BUILD COMMAND cmake -E copy $<TARGET_FILE:demo> ${OUTPUT})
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
    pins = listing.read_text().split()
    foreign = [pin for pin in pins if pin.startswith(("numpy=", "Cython="))]
    with locked(folder):
        if not stamp.exists() or stamp.read_text() != repr((pins, foreign)):
            pip = [TOOLS / "pip", "--python", bare_python(), "download", "--quiet"]
            pip += ["--dest", folder, "--only-binary=:all:"]
            subprocess.run([*pip, *pins], check=True)
            platforms = [f"--platform=manylinux_{glibc}_{FOREIGN}" for glibc in ("2_17", "2_28")]
            subprocess.run([*pip, *platforms, *foreign], check=True)
            stamp.write_text(repr((pins, foreign)))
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


def publish(project, name, files, tag="py3-none-any", requires=()):
    """Puts a wheel where the project's releases find it. `files` maps names to bytes."""
    # The index is part of the key of each kept environment, so it is the same in every run.
    digest = hashlib.sha256(repr((name, files, tag, requires)).encode()).hexdigest()[:16]
    folder = DEV_HOME / "wheels" / f"published-{digest}"
    project.env["PIP_FIND_LINKS"] = f"{project.env['PIP_FIND_LINKS']} {folder}"
    info = f"{name}-0.1.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 0.1"]
    files = files | {
        f"{info}/METADATA": "\n".join(metadata + [f"Requires-Dist: {each}" for each in requires]),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{each},,\n" for each in [*files, f"{info}/RECORD"])
    with locked(folder):
        if not any(folder.glob("*.whl")):
            folder.mkdir(exist_ok=True)
            with zipfile.ZipFile(folder / f"{name}-0.1-{tag}.whl", "w") as wheel:
                for member, content in files.items():
                    wheel.writestr(member, content)


def requiring(*names):
    return {"pyproject.toml": f"[build-system]\nrequires = {['setuptools', *names]}\n"}


def with_cmake(more=""):
    """The files by which CMake builds `demo`, with `more` at the end of CMakeLists.txt."""
    return {
        "setup.py": script("", "cmdclass={'build_ext': cmake}", CMAKE_BUILD),
        "CMakeLists.txt": CMAKE_LISTS + more,
        "MANIFEST.in": "include CMakeLists.txt",
    }


def run_on_glibc_2_28(wheel, python, code, cache=CACHE):
    """What `code` prints when it runs with the unpacked `wheel` on the toolchain's real glibc.

    `python` must itself load there, as conda-forge's do; its environment supplies the wheel's
    dependencies. `cache` is one in which a release has fetched that toolchain.
    """
    pattern = f"toolchains-*/*/{NATIVE}-conda-linux-gnu/sysroot/lib64/ld-2.28.so"
    loader = min(Path(cache).glob(pattern))
    # The last has a libstdc++, which manylinux expects of the system.
    folders = loader.parent, Path(python).resolve().parents[1] / "lib", loader.parents[3] / "lib"
    libraries = ":".join(map(str, folders))
    prelude = "import os; assert os.confstr('CS_GNU_LIBC_VERSION') == 'glibc 2.28'\n"
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
        argv = loader, "--inhibit-cache", "--library-path", libraries, python, "-c", prelude + code
        return subprocess.check_output(argv, cwd=folder, env={}, text=True)


def pyext_with_all_engines():
    """The wheel that pip builds from the sources has only one."""
    return Path(os.environ.get("PYEXT_UNDER_TEST") or BUILD_DIR / "bin/pyext")


def wheelhouse_with_cython(versions):
    """For PIP_FIND_LINKS: also Cython's own compiled wheel for each of those Pythons."""
    (cython,) = (ROOT / "tests/layers/cython.txt").read_text().split()
    folders = [published_wheel(cython, base_python(each)).parent for each in versions]
    return " ".join(map(str, [wheelhouse(), *folders]))
