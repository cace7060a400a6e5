"""The pyext under test: its wheel, built from the present sources and installed as a user would.

Each Python version has a folder `build/wheel-X.Y`, with CMake's files, the wheel and a venv.
"""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.environment import (
    BUILD_DIR,
    PYTHON,
    ROOT,
    TOOLS,
    bare_python,
    base_pythons,
    cmake_variable,
    layer,
    locked,
    version_of,
)

SOURCE_FILES = ("CMakeLists.txt", "pyproject.toml", "tests/layers/runtime.txt")
SOURCE_FOLDERS = ("cmake", "compat", "pyshim", "src")
# With these as in the build tree, and in a folder as deep, a wheel's compile commands are the
# tree's. ccache then compiles each source once for both.
SHARED_VARIABLES = (
    "CMAKE_CXX_COMPILER",
    "CMAKE_CXX_COMPILER_LAUNCHER",
    "PYEXT_BACKPORTS_DIR",
    "PYEXT_WERROR",
    "PYEXT_pybind11_INCLUDE",
)
BUILD_WHEEL = (
    "import sys, scikit_build_core.build as backend;"
    "backend.build_wheel(sys.argv[1] + '/dist', {'build-dir': sys.argv[1]})"
)


def _folder(python):
    return BUILD_DIR.parent / f"wheel-{version_of(python)}"


_CHOSEN = os.environ.get("PYEXT_UNDER_TEST")
PYEXT = Path(_CHOSEN or _folder(PYTHON) / "venv/bin/pyext")
PREFIX = PYEXT.parents[1]
#: The folder that holds the package `pyext`.
LIBRARY = (
    PREFIX / "lib"
    if (PREFIX / "lib/pyext").is_dir()
    else PREFIX / f"lib/python{version_of(PYTHON)}/site-packages"
)


@functools.cache
def pyext_for(python=PYTHON):
    """The executable that builds for `python`, installed again if a source has changed."""
    if _CHOSEN:
        engine = f"pyext/_engine.cpython-{version_of(python).replace('.', '')}*"
        if os.environ.get("PYEXT_TEST_WHEEL") and not any(LIBRARY.glob(engine)):
            pytest.skip(f"the portable wheel was not built for Python {version_of(python)}")
        return PYEXT
    folder = _folder(python)
    stamp = folder / "installed"
    with locked(folder):
        wanted = _fingerprint()
        if not stamp.exists() or stamp.read_text() != wanted:
            stamp.unlink(missing_ok=True)
            # Always the same one of a version, since another's headers would mean a new compile.
            base = next(
                each for each in [*base_pythons(), python] if version_of(each) == version_of(python)
            )
            _install(_build_wheel(base, folder), base, folder / "venv")
            stamp.write_text(wanted)
    return folder / "venv/bin/pyext"


def install_portable(wheel):
    """Installs the wheel into a venv of the Python under test, and returns the executable."""
    venv = BUILD_DIR.parent / f"portable-{version_of(PYTHON)}/venv"
    _install(wheel, PYTHON, venv)
    return venv / "bin/pyext"


def shared_compile_settings():
    """Variables under which scikit-build-core finds the build tree's objects in ccache."""
    defines = [f"{name}={value}" for name in SHARED_VARIABLES if (value := cmake_variable(name))]
    return {
        "SKBUILD_CMAKE_DEFINE": ";".join(defines),
        # Another CMake, or another generator, puts the flags in another order.
        "CMAKE_EXECUTABLE": cmake_variable("CMAKE_COMMAND"),
        "CMAKE_GENERATOR": "Ninja",
        **{name: value for name, value in os.environ.items() if name.startswith("CCACHE_")},
    }


def _fingerprint():
    files = [ROOT / name for name in SOURCE_FILES]
    files += [file for name in SOURCE_FOLDERS for file in sorted((ROOT / name).rglob("*"))]
    times = [
        (str(file), file.stat().st_ctime_ns)
        for file in files
        if file.is_file() and "__pycache__" not in file.parts
    ]
    variables = list(map(cmake_variable, SHARED_VARIABLES))
    return hashlib.sha256(repr((times, variables)).encode()).hexdigest()


def _build_wheel(python, folder):
    print(f"Building and installing the wheel in {folder}", file=sys.stderr, flush=True)
    shutil.rmtree(folder / "dist", ignore_errors=True)
    variables = shared_compile_settings() | {
        "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(layer("scikit-build-core", python)),
        "CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0))),
    }
    _run(bare_python(python), "-c", BUILD_WHEEL, folder, cwd=ROOT, env=os.environ | variables)
    (wheel,) = (folder / "dist").glob("*.whl")
    return wheel


def _install(wheel, python, venv):
    pip = TOOLS / "python", "-m", "pip", "--python", venv / "bin/python"
    if (venv / "bin/python").exists():
        _run(*pip, "uninstall", "--yes", "pyext-build")
    else:
        _run(os.path.realpath(python), "-m", "venv", "--without-pip", venv)
    _run(*pip, "install", "--constraint", ROOT / "tests/layers/runtime.txt", wheel)


def _run(*argv, **options):
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    if done.returncode != 0:
        raise SystemExit(done.stdout.decode(errors="replace"))
