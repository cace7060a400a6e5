"""Predicts the translations that are to come, and hands them to workers.

A task is the code that would lead to a translation. A worker runs it as far as that, so it finds
the options just as Cython will.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from pyext._engine import translations as engine
from pyext.adapters.cython import _compiles, _request, _worker

_SUFFIXES = (".pyx", ".py")


class Task(NamedTuple):
    source: str
    is_certain: bool
    run: Callable[[], object]


class Call:
    """The span of one call of cythonize."""

    def __init__(self, nthreads: Any) -> None:
        self.limit = nthreads if type(nthreads) is int and nthreads > 0 else 0

    def __enter__(self) -> None:
        _request.memo.call, _request.memo.shared = self, []

    def __exit__(self, *_: object) -> None:
        _request.memo.call = _request.memo.shared = None


def _cython_sources(extension: Any) -> list[str]:
    sources = getattr(extension, "__dict__", {}).get("sources")
    listed = sources if isinstance(sources, (list, tuple)) else ()
    return [str(source) for source in listed if str(source).endswith(_SUFFIXES)]


def is_cython_frame(frame: Any, function: str) -> bool:
    module = str(frame.f_globals.get("__name__"))
    return frame.f_code.co_name == function and module.startswith("Cython.")


def _variables_of(function: str) -> Any:
    """The locals of Cython's `function` if it is running, else nothing."""
    frame: Any = sys._getframe()
    while frame is not None and not is_cython_frame(frame, function):
        frame = frame.f_back
    return frame.f_locals if frame else {}


def requester() -> engine.Requester:
    """Who is asking for a translation at this moment."""
    if _variables_of("build_extension") or _variables_of("cython_sources"):
        return engine.Requester.build_ext
    return engine.Requester.cythonize if _variables_of("cythonize") else engine.Requester.compiler


def start_with(source: str, run: Callable[[], object]) -> bool:
    """Start a translation that is needed now, and those that will probably follow it."""
    call = getattr(_request.memo, "call", None)
    cythonize = _variables_of("cythonize")
    tasks = [Task(source, True, run), *_rest_of_call(source, cythonize.get("to_compile", ()))]
    command = (_variables_of("build_extension") or _variables_of("cython_sources")).get("self")
    if command is not None:
        tasks += _tasks_of_command(command)
    _worker.load_compiler()
    has_started = _start(tasks, call.limit if call else 0)
    if command is None and "distutils" in sys.modules:
        _compiles.expect(cythonize.get("module_list", ()))
    return has_started


def start_for(command: Any) -> None:
    """build_ext is about to build its extensions, and earlier guesses are void."""
    engine.stop()
    if tasks := list(_tasks_of_command(command)):
        _start(tasks, 0)


def _start(tasks: list[Task], limit: int) -> bool:
    by_source: dict[str, Task] = {}
    for task in tasks:
        by_source.setdefault(os.path.abspath(task.source), task)
    distinct = list(by_source.values())

    def work(number: int, record: engine.Record) -> None:
        _worker.Worker(distinct[number].source, record).run(distinct[number].run)

    return engine.start(distinct, limit, _worker.prepare, work)


def _rest_of_call(source: str, to_compile: Any) -> Iterator[Task]:
    sources = [arguments[0] for arguments in to_compile]
    if source in sources:
        translate_one = sys.modules["Cython.Build.Dependencies"].cythonize_one
        for arguments in to_compile[sources.index(source) + 1 :]:
            yield Task(arguments[0], True, partial(translate_one, *arguments))


def _tasks_of_command(command: Any) -> Iterator[Task]:
    """Cython's own step for each extension; a script's override of it does not run."""
    base: Any
    for base in type(command).__mro__:
        if base.__module__.startswith("Cython.Distutils."):
            for ext in command.extensions:
                if "cython_sources" in vars(base):
                    step = partial(base.cython_sources, command, ext.sources, ext)
                else:
                    step = partial(base.build_extension, command, ext)
                yield from (Task(source, False, step) for source in _cython_sources(ext))
            return
