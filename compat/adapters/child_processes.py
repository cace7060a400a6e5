"""Shows the engine the programs that a script starts, which may be build tools or Python."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any


def _argv_of(command: Any, shell: Any = False) -> list[str]:
    """Empty for what is no command, of which the caller will complain itself."""
    words = command if isinstance(command, (list, tuple)) else [command]
    if not all(isinstance(word, (str, bytes, os.PathLike)) for word in words):
        return []
    return [*(("sh", "-c") if shell else ()), *map(os.fsdecode, words)]


def prepare(
    command: Any, directory: Any, environment: Any, shell: Any = False, is_job: bool = False
) -> tuple[Any, Any]:
    """The command to run instead, in the same form, and the variables that it gets."""
    from pyext._engine import children

    try:
        given = None if environment is None else dict(environment)
        argv, variables = children.prepare(_argv_of(command, shell), given, directory, is_job)
    except TypeError:  # The caller has its own words for such arguments.
        return command, environment
    if argv is not None:
        command = argv[2:] if shell else argv
    return command, environment if variables is None else variables


def run_shell_line(system: Callable[[Any], int], command: Any) -> int:
    """`os.system`, whose shell takes its variables only from this process's own."""
    before = dict(os.environ)
    line, variables = prepare(command, None, before, shell=True)
    added = dict(variables.items() - before.items())
    for name, value in added.items():
        os.putenv(name, value)
    try:
        return system(command if line is command else line[0])
    finally:
        for name in added:
            os.putenv(name, before[name]) if name in before else os.unsetenv(name)


def adapt(subprocess: ModuleType) -> None:
    import functools  # subprocess has loaded it.

    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def __init__(self: Any, args: Any, *more: Any, **options: Any) -> None:
        command = args
        # From the eighth on, positional arguments are those that are read by name here.
        if len(more) < 8:
            place = options.get("cwd"), options.get("env"), options.get("shell")
            command, options["env"] = prepare(args, *place)
        start(self, command, *more, **options)
        self.args = args

    subprocess.Popen.__init__ = __init__
