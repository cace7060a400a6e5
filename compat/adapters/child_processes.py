"""Notices CMake, make, ninja and Python itself among the programs that a script starts."""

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


def share_slots(command: Any, options: dict[str, Any]) -> None:
    """Changes Popen's `options` so that a build tool takes its slots from the job pool."""
    # Most children are no build tool, and those need not wait for the binding to load.
    if not any(word in str(command) for word in ("make", "ninja", "cargo")):
        return
    from pyext._engine import jobs

    argv = [command] if isinstance(command, (str, bytes, os.PathLike)) else command
    if isinstance(argv, (list, tuple)) and options.get("close_fds", True):
        shell = ["sh", "-c"] if options.get("shell") else []
        environment, descriptors = jobs.share_slots([*shell, *argv], options.get("env"))
        if environment is not None:
            options.update(env=environment, pass_fds=(*options.get("pass_fds", ()), *descriptors))


def adapt(subprocess: ModuleType) -> None:
    import functools  # subprocess has loaded it.

    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def __init__(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if (
            environment := environment_for(args, options.get("cwd"), options.get("env"))
        ) is not None:
            options["env"] = environment
        if not more:
            share_slots(args, options)
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = __init__
