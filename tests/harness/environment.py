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
PYEXT = Path(os.environ.get("PYEXT_UNDER_TEST") or BUILD_DIR / "bin/pyext")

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
def bare_python(base=sys.executable):
    """The interpreter of an empty venv made from `base`."""
    real = os.path.realpath(base)
    venv = DEV_HOME / "bare" / hashlib.sha256(real.encode()).hexdigest()[:8]
    with locked(venv):
        if not (venv / "bin/python").exists():
            subprocess.run([real, "-m", "venv", "--without-pip", venv], check=True)
    return venv / "bin/python"


@functools.cache
def layer(name):
    """The folder for tests/layers/NAME.txt, or for one pinned requirement, installed on first use.

    A setuptools that comes along as a dependency is taken out again.
    """
    listing = ROOT / "tests/layers" / f"{name}.txt"
    requirements = listing.read_text().split() if listing.exists() else [name]
    folder = DEV_HOME / "layers" / name
    stamp = folder / ".requirements"
    wanted = " ".join([*requirements, sys.implementation.cache_tag])
    with locked(folder):
        if not stamp.exists() or stamp.read_text() != wanted:
            shutil.rmtree(folder, ignore_errors=True)
            pip = [TOOLS / "python", "-m", "pip", "--python", bare_python(), "install", "--quiet"]
            subprocess.run([*pip, "--target", folder, *requirements], check=True)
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


def base_pythons():
    """The interpreters that the build tree has been given, each of which has an engine."""
    cache = (BUILD_DIR / "CMakeCache.txt").read_text()
    more = re.search(r"(?m)^PYEXT_MORE_PYTHONS:\w+=(.*)$", cache).group(1)
    return [Path(os.path.realpath(sys.executable)), *map(Path, filter(None, more.split(";")))]
