"""Notices `cmake` and Python itself among the programs that a script starts."""

from __future__ import annotations

import os
import sys

from pyext._finder import search_path_with_startup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


def environment_for(command: Any, directory: Any, environment: Any) -> Any:
    """The environment to run `command` in: the one given, unless the program is CMake or Python."""
    if isinstance(command, str) and "cmake" in command:
        from pyext._engine import cmake

        command = cmake.shell_words(command)
    if not (
        isinstance(command, (list, tuple))
        and command
        and isinstance(command[0], (str, os.PathLike))
    ):
        return environment
    if environment is not None and os.fspath(command[0]) == sys.executable:
        # With variables of the script's own choosing, the child would otherwise have no setuptools.
        inherited = os.fsdecode(environment.get("PYTHONPATH", ""))
        return {**environment, "PYTHONPATH": search_path_with_startup(inherited)}
    if os.path.basename(command[0]) not in ("cmake", "cmake3"):
        return environment
    from pyext.adapters import cmake as adapter

    return adapter.environment_for(command, directory, environment)


def adapt(subprocess: ModuleType) -> None:
    import functools  # subprocess has loaded it.

    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def __init__(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if (
            environment := environment_for(args, options.get("cwd"), options.get("env"))
        ) is not None:
            options["env"] = environment
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = __init__
