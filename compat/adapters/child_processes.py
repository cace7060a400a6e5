"""Shows the engine the programs that a script starts, which may be build tools or Python."""

from __future__ import annotations

import os
import sys

from pyext._process import search_path_with_startup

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


def prepare(command: Any, directory: Any, environment: Any, can_inherit: bool = False) -> Any:
    """The environment to run `command` in, and the descriptors that it must inherit."""
    from pyext._engine import children

    argv = _argv_of(command)
    if environment is not None and argv[:1] == [sys.executable]:
        # With variables of the script's own choosing, the child would otherwise have no setuptools.
        inherited = os.fsdecode(environment.get("PYTHONPATH", ""))
        environment = {**environment, "PYTHONPATH": search_path_with_startup(inherited)}
    try:
        given = None if environment is None else dict(environment)
        changed, descriptors = children.prepare(argv, given, directory, can_inherit)
    except TypeError:  # The caller has its own words for such arguments.
        return environment, []
    return environment if changed is None else changed, descriptors


def _prepare(argv: list[str], options: dict[str, Any]) -> None:
    """Changes Popen's `options` so that a build tool has the cache and the job pool's slots."""
    can_inherit = bool(options.get("close_fds", True))
    environment, descriptors = prepare(argv, options.get("cwd"), options.get("env"), can_inherit)
    if environment is not None:
        options["env"] = environment
    if descriptors:
        options["pass_fds"] = (*options.get("pass_fds", ()), *descriptors)


def run_shell_line(system: Callable[[Any], int], command: Any) -> int:
    """`os.system`, whose shell takes variables and descriptors only from this process's own."""
    before = dict(os.environ)
    options: dict[str, Any] = {"env": before, "pass_fds": ()}
    _prepare(_argv_of(command, shell=True), options)
    added = dict(options["env"].items() - before.items())
    os.environ.update(added)
    for descriptor in options["pass_fds"]:
        os.set_inheritable(descriptor, True)
    try:
        return system(command)
    finally:
        for descriptor in options["pass_fds"]:
            os.set_inheritable(descriptor, False)
        for name in added:
            os.environ.pop(name, None)
        os.environ.update({name: before[name] for name in added.keys() & before})


def adapt(subprocess: ModuleType) -> None:
    import functools  # subprocess has loaded it.

    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def __init__(self: Any, args: Any, *more: Any, **options: Any) -> None:
        # From the sixth on, positional arguments may be those that `_prepare` gives by name.
        if len(more) < 6:
            _prepare(_argv_of(args, options.get("shell")), options)
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = __init__
