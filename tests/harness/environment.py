"""The Python environment that builds run in.

It is an empty venv, with no setuptools. Whatever a build needs comes as *layers*: folders of
installed packages on PYTHONPATH. The oracle is one more layer, so both tools see the same paths.
"""

import contextlib
import fcntl
import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
DEV_HOME = Path(os.environ.get("PYEXT_DEV_HOME") or Path.home() / ".cache/pyext-dev")
TOOLS = DEV_HOME / "tools/bin"
BUILD_DIR = Path(os.environ.get("PYEXT_BUILD_DIR") or ROOT / "build/release")
#: The interpreter that builds are for.
PYTHON = Path(os.environ.get("PYEXT_TEST_PYTHON") or sys.executable)

# Variables that would steer a build, and so must not leak in from whoever runs the tests.
STEERING = {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LDSHARED", "AR", "MAKEFLAGS"}
STEERING_PREFIXES = ("PYEXT_", "PYTHON", "CCACHE_", "SOURCE_DATE_EPOCH", "VIRTUAL_ENV")


@contextlib.contextmanager
def locked(target):
    """Lets one process at a time prepare `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with open(target.with_name(target.name + ".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def version_of(python):
    """Such as "3.11"."""
    code = "import sys; print(*sys.version_info[:2], sep='.')"
    return subprocess.check_output([python, "-IS", "-c", code], text=True).strip()


@functools.cache
def bare_python(base=PYTHON):
    """The interpreter of an empty venv made from `base`."""
    real = os.path.realpath(base)
    venv = DEV_HOME / "bare" / hashlib.sha256(real.encode()).hexdigest()[:8]
    with locked(venv):
        if not (venv / "bin/python").exists():
            subprocess.run([real, "-m", "venv", "--without-pip", venv], check=True)
    return venv / "bin/python"


@functools.cache
def layer(name, python=PYTHON):
    """The folder for tests/layers/NAME.txt, or for one pinned requirement, installed on first use.

    A setuptools that comes along as a dependency is taken out again.
    """
    listing = ROOT / "tests/layers" / f"{name}.txt"
    requirements = listing.read_text().split() if listing.exists() else [name]
    version = version_of(python)
    is_the_tools_version = version == version_of(sys.executable)
    folder = DEV_HOME / ("layers" if is_the_tools_version else f"layers-{version}") / name
    stamp = folder / ".requirements"
    wanted = " ".join([*requirements, "cpython-" + version.replace(".", "")])
    with locked(folder):
        if not stamp.exists() or stamp.read_text() != wanted:
            shutil.rmtree(folder, ignore_errors=True)
            pip = [TOOLS / "python", "-m", "pip", "--python", bare_python(python), "install"]
            subprocess.run([*pip, "--quiet", "--target", folder, *requirements], check=True)
            if not any(requirement.startswith("setuptools==") for requirement in requirements):
                _remove_setuptools(folder)
            stamp.write_text(wanted)
    return folder


def _remove_setuptools(folder):
    for pattern in ("setuptools", "setuptools-[0-9]*", "pkg_resources", "_distutils_hack"):
        for path in folder.glob(pattern):
            shutil.rmtree(path)


def build_environment(python, layers, oracle=None):
    """Variables for a build. `oracle` names the layer with the real setuptools, if it is to run.

    A Path among `layers` is a folder of packages, used as it is.
    """
    variables = {
        name: value
        for name, value in os.environ.items()
        if name not in STEERING and not name.startswith(STEERING_PREFIXES)
    }
    folders = [name if isinstance(name, Path) else layer(name) for name in layers]
    programs = [Path(python).parent, *(folder / "bin" for folder in folders)]
    variables["PATH"] = os.pathsep.join([*map(str, programs), "/usr/local/bin:/usr/bin:/bin"])
    if oracle:
        folders += [layer(oracle), Path(__file__).parent / "oracle"]
    if folders:
        variables["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    return variables


def cmake_variable(name):
    """Its value in the build tree, or an empty string."""
    found = re.search(rf"(?m)^{name}:\w+=(.*)$", (BUILD_DIR / "CMakeCache.txt").read_text())
    return found[1] if found else ""


def base_pythons():
    """The interpreters that the build tree has been given, each of which has an engine."""
    more = cmake_variable("PYEXT_MORE_PYTHONS")
    return [Path(os.path.realpath(sys.executable)), *map(Path, filter(None, more.split(";")))]


def base_python(version):
    """The first of `base_pythons` with a version such as "3.11"."""
    for python in base_pythons():
        if version_of(python) == version:
            return python
    raise SystemExit(f"The build tree has no Python {version}; run scripts/setup --all")


def minor_version(python=PYTHON):
    return int(version_of(python).partition(".")[2])


def newest_python():
    return max(base_pythons(), key=minor_version)
