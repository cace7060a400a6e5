"""Ways to make a build fail from outside, and to see what it left."""

import collections
import re
import shutil
import time
from pathlib import Path

import pytest

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")

#: A script that builds as a PEP 517 frontend would.
HOOKS = "import pyext.build_meta as b; b.build_sdist('dist'); b.build_wheel('dist')"
#: The system calls through which a build changes files, on any architecture.
CHANGING = "/^(write|copy_file_range|(mkdir|link|rename|unlink|f?chmod|utimens)(at2?)?|rmdir)$"
#: Those that a full disk refuses.
ALLOCATING = "/^(write|copy_file_range|(mkdir|link|rename)(at2?)?)$"


def calls_of(project, argv, calls):
    """Runs `argv`, and lists its first thread's `calls` as (name, how many of that name so far)."""
    log = project.scratch / "calls"
    project.run("strace", "-o", log, "-e", f"trace={calls}", *argv)
    seen = collections.Counter()
    moments = []
    for name in re.findall(r"(?m)^(\w+)\(", log.read_text()):
        seen[name] += 1
        moments.append((name, seen[name]))
    return moments


def struck(project, moment, blow):
    """The start of a command line that deals `blow`, such as `signal=KILL`, at `moment`."""
    name, count = moment
    log = project.scratch / "calls"
    return "strace", "-o", log, "-e", f"trace={name}", "-e", f"inject={name}:{blow}:when={count}"


def survivors(project, patience=20):
    """The command lines of the project's processes that do not end within `patience` seconds."""
    mark = f"PYEXT_CACHE_DIR={project.cache}\0".encode()
    deadline = time.monotonic() + patience
    while True:
        found = [_read(p / "cmdline") for p in Path("/proc").glob("[0-9]*") if _has(p, mark)]
        if not found or time.monotonic() > deadline:
            return found
        time.sleep(0.02)


def _has(process, variable):
    return variable in _read(process / "environ")


def _read(file):
    try:
        return file.read_bytes()
    except OSError:
        return b""


def contents(folder):
    """{name: bytes} of what a shell's `*` finds in `folder`."""
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*") if file.is_file()}
