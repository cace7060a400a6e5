"""Tiny C extensions, and what `--explain` says about building them.

Each has a function `value`, which tests call through ctypes, since Python.h is slow to compile.
"""

import ctypes
import dataclasses
import itertools
import os
import re
import shutil
import tempfile
import textwrap
import time

import pytest

from harness.installation import PYEXT
from harness.requirements import machine_lacks

MOUNTING = ("bwrap", "--dev-bind", "/", "/")
BUILD = ("setup.py", "build_ext", "--build-lib", "out", "--build-temp", "objects")

SCRIPT_START = """
import glob, os, sys, time
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)

def entries():
    return glob.glob(os.path.join(os.environ["PYEXT_CACHE_DIR"], "results-v*/entries/*/*/*"))

def wait_for_results(count):
    wait_until(lambda: len(entries()) >= count)

def write(name, text):
    with open(name, "w") as file:
        file.write(text)

Build = build_ext
"""

EXPLANATION = re.compile(
    r"^explain: (?P<verb>\w+) (?P<label>.*?): (?P<why>.*?)"
    r"(?:; look-ahead: (?P<guess>.*?))?(?:; not kept: (?P<not_kept>.*))?$",
    re.MULTILINE,
)


@dataclasses.dataclass
class Step:
    verb: str
    label: str
    why: str
    guess: str | None
    not_kept: str | None


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def build_with_mounts(project, *mounts):
    """Builds on a machine that differs from this one by bubblewrap's `mounts`."""
    if not shutil.which("bwrap") or project.run(*MOUNTING, "true", status=None).status != 0:
        machine_lacks("bubblewrap cannot make a mount namespace here")
    return project.run(*MOUNTING, *mounts, PYEXT, "--explain", *BUILD)


def script(extensions, code=""):
    """A setup.py. `extensions` is Python text, and `code` may define the command `Build`."""
    call = (
        f'setup(name="n", version="1", ext_modules={extensions}, cmdclass={{"build_ext": Build}})'
    )
    return f"{SCRIPT_START}\n{textwrap.dedent(code)}\n{call}\n"


def source(expression, before=""):
    return f"{before}\nint value(void) {{ return {expression}; }}\n"


def program(project, name, text):
    """Writes an executable beside the tree."""
    file = project.scratch / "tools" / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(textwrap.dedent(text).lstrip())
    file.chmod(0o755)
    return file


def steps(result):
    """By label; a module's is its bare name."""
    found = (Step(**match.groupdict()) for match in EXPLANATION.finditer(result.stderr))
    return {re.sub(r"\..*so$", "", step.label): step for step in found}


def build(project, *options, env=None):
    """Builds into out/, from a tree without earlier outputs."""
    for folder in ("out", "objects"):
        shutil.rmtree(project / folder, ignore_errors=True)
    return steps(project.pyext("--explain", *options, *BUILD, env=env))


def module_file(project, name="m"):
    (found,) = (project / "out").glob(f"{name}.*so")
    return found


def value(project, name="m", kind=ctypes.c_int):
    # The loader would hand back an earlier library with the same path.
    copy = shutil.copy(module_file(project, name), tempfile.mkdtemp(dir=project.scratch))
    function = ctypes.CDLL(copy).value
    function.restype = kind
    return function()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def rewrite_keeping_times(file, text):
    before = os.stat(file)
    file.write_text(text)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.stat(file).st_size == before.st_size


def is_running(process):
    try:
        with open(f"/proc/{int(process)}/stat") as status:
            return status.read().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def with_sources(project, count, code=""):
    """One extension, `m`, of s0.c, s1.c and so on, whose value is 1."""
    files = {f"s{number}.c": f"int s{number};" for number in range(count)} | {"s0.c": source("1")}
    return project.write({"setup.py": script(f'[Extension("m", {list(files)})]', code), **files})


def overlap_logger(project, gather):
    """A compiler that logs each compile's start and end. None ends until `gather` have started."""
    log = project.scratch / "overlaps"
    text = f"""
        #!/bin/sh
        case " $* " in *" -c "*) ;; *) echo "$*" > {project.scratch}/link; exec gcc "$@" ;; esac
        echo + >> {log}
        for try in $(seq 3000); do [ $(grep -c + {log}) -ge {gather} ] && break; sleep 0.01; done
        sleep 0.05
        gcc "$@"
        echo - >> {log}
    """
    return program(project, "cc", text)


def most_at_once(project):
    marks = (project.scratch / "overlaps").read_text().split()
    return max(itertools.accumulate(1 if mark == "+" else -1 for mark in marks))


def one_module(project, code, options="", **files):
    setup = script(f'[Extension("m", ["m.c"], {options})]')
    return project.write({"setup.py": setup, "m.c": code, **files})


def settle(project, expected, *options, env=None):
    """Builds twice, so that the cache is known to be in use."""
    build(project, *options, env=env)
    assert {step.why for step in build(project, *options, env=env).values()} == {"cached"}
    assert value(project) == expected
