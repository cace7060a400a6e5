"""Keeps the variables with which a project was installed, where only their owner can read them."""

from __future__ import annotations

import os
import re
import sys

from pyext import _process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

_FORMAT = "pyext rebuild variables 1"
_OWN_VARIABLES = "SETUPTOOLS_EXT_SUFFIX", "PYEXT_FAST", "PYEXT_NO_PCH"
# These describe one process's surroundings, and would be wrong in a later one.
_PASSING = re.compile(
    "PATH|HOME|USER|(OLD)?PWD|TMP(DIR)?|TEMP|VIRTUAL_ENV|MAKEFLAGS|MFLAGS|SSH_AUTH_SOCK|"
    "LD_(LIBRARY_PATH|PRELOAD)|PYTHON[A-Z]*|(_?PYEXT|_?PYPROJECT_HOOKS|CONDA|PIP|UV|XDG|AWS)_.*"
)


def note_reads() -> set[str]:
    """Gives a set that gains each name that the script asks for.

    Python answers from its own copy of the variables, so the tracer cannot see this.
    """
    names: set[str] = set()
    mapping: Any = type(os.environ)
    look_up = mapping.__getitem__

    def getitem(self: Any, name: Any) -> Any:
        frame: Any = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in ("os", "collections.abc"):
            frame = frame.f_back
        if isinstance(name, (str, bytes)) and not frame.f_code.co_filename.startswith(
            _process.PACKAGE + os.sep
        ):
            names.add(os.fsdecode(name))
        return look_up(self, name)

    mapping.__getitem__ = getitem
    return names


def state_folder() -> str:
    home = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(
        home if os.path.isabs(home) else os.path.expanduser("~/.local/state"), "pyext"
    )


def state_path(kind: str, record: str) -> str:
    from hashlib import sha256

    return os.path.join(state_folder(), kind, sha256(os.fsencode(record)).hexdigest()[:32])


def keep(record: str, names: Iterable[str], values: Mapping[str, str]) -> dict[str, Any]:
    """Gives the part of the project's description that leads to them. It holds no value."""
    from pyext._engine import toolchain

    kept = {name for name in names if not _PASSING.fullmatch(name)}
    kept.update(toolchain.variable_names(), _OWN_VARIABLES)
    given = [f"{name}={values[name]}" for name in sorted(kept & values.keys())]
    file = state_path("rebuild-variables", record)
    if given:
        os.makedirs(os.path.dirname(file), 0o700, exist_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with open(os.open(unfinished := f"{file}.{os.getpid()}", flags, 0o600), "wb") as written:
            written.write(os.fsencode("\0".join([_FORMAT, *given, "end"])))
        os.replace(unfinished, file)
    elif os.path.exists(file):
        os.remove(file)
    return {"unset": sorted(kept - values.keys()), "variables_file": file if given else ""}


def restore(project: Mapping[str, Any]) -> None:
    """The hook of an install with record 1 has its variables in it, and has set them already."""
    for name in project.get("unset", ()):
        os.environ.pop(name, None)
    if not (file := project.get("variables_file")):
        return
    try:
        with open(file, "rb") as kept:
            fields = os.fsdecode(kept.read()).split("\0")
    except OSError:
        fields = []
    if fields[:1] + fields[-1:] != [_FORMAT, "end"]:
        sys.exit(
            f"error: cannot read the variables with which the project was installed from {file}\n"
            "hint: install the project again"
        )
    os.environ.update(field.partition("=")[::2] for field in fields[1:-1])
