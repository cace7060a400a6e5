"""Notices CMake, make, ninja and Python itself among the programs that a script starts."""

from __future__ import annotations

import os
import sys

from pyext._finder import search_path_with_startup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

_BUILD_TOOLS = ("make", "gmake", "ninja", "cargo", "cmake")


def _argv_of(command: Any, shell: Any = False) -> list[str]:
    """Empty for what is no command, of which the caller will complain itself."""
    words = command if isinstance(command, (list, tuple)) else [command]
    if not all(isinstance(word, (str, bytes, os.PathLike)) for word in words):
        return []
    return [*(("sh", "-c") if shell else ()), *map(os.fsdecode, words)]


def _may_run(argv: list[str], *tools: str) -> bool:
    """Most children are no build tool, and those need not wait for the bindings to load."""
    if len(argv) > 2 and argv[0].endswith("sh") and argv[1] == "-c":
        return any(tool in argv[2] for tool in tools)
    program = argv[2:3] if argv[1:2] == ["-m"] else argv[:1]
    return any(os.path.basename(word) in tools for word in program)


def environment_for(command: Any, directory: Any, environment: Any) -> Any:
    """The environment to run `command` in: the one given, unless it has CMake or Python."""
    argv = _argv_of(command)
    if environment is not None and argv[:1] == [sys.executable]:
        # With variables of the script's own choosing, the child would otherwise have no setuptools.
        inherited = os.fsdecode(environment.get("PYTHONPATH", ""))
        environment = {**environment, "PYTHONPATH": search_path_with_startup(inherited)}
    if _may_run(argv, "cmake", "cmake3"):
        from pyext.adapters import cmake

        return cmake.environment_for(argv, directory, environment)
    if _may_run(argv, "make", "gmake", "ninja"):
        from pyext._engine import jobs

        # CMake may have written their files, with pyext's launcher in them.
        return {**(os.environ if environment is None else environment), **jobs.nested_environment()}
    return environment


def _prepare(argv: list[str], options: dict[str, Any]) -> None:
    """Changes Popen's `options` so that a build tool has the cache and the job pool's slots."""
    if (environment := environment_for(argv, options.get("cwd"), options.get("env"))) is not None:
        options["env"] = environment
    if options.get("close_fds", True) and _may_run(argv, *_BUILD_TOOLS):
        from pyext._engine import jobs

        environment, descriptors = jobs.share_slots(argv, environment)
        if environment is not None:
            options.update(env=environment, pass_fds=(*options.get("pass_fds", ()), *descriptors))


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
