"""Predicts the translations that are to come, and hands them to workers.

A task is the code that would lead to a translation. A worker runs it as far as that, so it finds
the options just as Cython will.
"""

from __future__ import annotations

import copy
import gc
import glob
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from pyext._engine import translations as engine
from pyext.adapters.cython import _compiles, _request, _worker

_SUFFIXES = (".pyx", ".py")

# Sources that a finished call of cythonize has dealt with, without their suffixes.
_finished: set[str] = set()


class Task(NamedTuple):
    source: str
    is_certain: bool
    run: Callable[[], object]


class Call:
    """The span of one call of cythonize. `run` repeats it for other patterns."""

    def __init__(self, patterns: Any, run: Callable[[Any], Any], nthreads: Any) -> None:
        self.patterns = patterns if isinstance(patterns, (list, tuple)) else [patterns]
        self.run = run
        self.limit = nthreads if type(nthreads) is int and nthreads > 0 else 0

    def __enter__(self) -> None:
        _request.memo.call, _request.memo.shared = self, []

    def __exit__(self, *_: object) -> None:
        _request.memo.call = _request.memo.shared = None


def _stem(source: Any) -> str:
    return os.path.splitext(os.path.abspath(source))[0]


def _cython_sources(extension: Any) -> list[str]:
    sources = getattr(extension, "__dict__", {}).get("sources")
    listed = sources if isinstance(sources, (list, tuple)) else ()
    return [str(source) for source in listed if str(source).endswith(_SUFFIXES)]


def note_finished(extensions: list[Any]) -> None:
    _finished.update(_stem(source) for ext in extensions for source in ext.sources)


def is_cython_frame(frame: Any, function: str) -> bool:
    module = str(frame.f_globals.get("__name__"))
    return frame.f_code.co_name == function and module.startswith("Cython.")


def _variables_of(function: str) -> Any:
    """The locals of Cython's `function` if it is running, else nothing."""
    frame: Any = sys._getframe()
    while frame is not None and not is_cython_frame(frame, function):
        frame = frame.f_back
    return frame.f_locals if frame else {}


def start_with(source: str, run: Callable[[], object]) -> bool:
    """Start a translation that is needed now, and those that will probably follow it."""
    call = getattr(_request.memo, "call", None)
    cythonize = _variables_of("cythonize")
    tasks = [Task(source, True, run), *_rest_of_call(source, cythonize.get("to_compile", ()))]
    command = (_variables_of("build_extension") or _variables_of("cython_sources")).get("self")
    if command is not None:
        tasks += _tasks_of_command(command)
    elif call is not None:
        _finished.update(_stem(s) for ext in cythonize.get("module_list", ()) for s in ext.sources)
        tasks += _later_calls(call)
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


def _later_calls(call: Call) -> Iterator[Task]:
    """A script that calls cythonize in a loop mostly passes the same options each time."""
    patterns = _waiting_extensions() or _neighbours(call)
    for pattern in patterns:
        for wanted in [pattern] if isinstance(pattern, str) else _cython_sources(pattern)[:1]:
            for source in sorted(glob.glob(wanted)):
                if _stem(source) not in _finished:
                    yield Task(source, False, partial(call.run, [pattern]))


def _waiting_extensions() -> list[Any]:
    extension = sys.modules["setuptools.extension"]._Extension
    found = [item for item in gc.get_objects() if issubclass(type(item), extension)]
    return [ext for ext in found if any(_stem(s) not in _finished for s in _cython_sources(ext))]


def _neighbours(call: Call) -> list[Any]:
    """The call's one pattern, made over for the other sources in its folder."""
    pattern = call.patterns[0] if len(call.patterns) == 1 else None
    sources = [pattern] if isinstance(pattern, str) else _cython_sources(pattern)
    # Most projects with one call have one module, and its neighbours are files that it includes.
    if len(sources) != 1 or glob.has_magic(sources[0]) or not _compiles.has_seen_a_call():
        return []
    folder = glob.escape(os.path.dirname(sources[0]))
    others = sorted(glob.glob(os.path.join(folder, "*.pyx")))
    return (
        others if isinstance(pattern, str) else [_made_over(pattern, sources[0], s) for s in others]
    )


def _made_over(extension: Any, source: str, other: str) -> Any:
    twin = copy.copy(extension)
    twin.sources = [other if entry == source else entry for entry in extension.sources]
    package, dot, _ = extension.name.rpartition(".")
    twin.name = package + dot + os.path.basename(_stem(other))
    return twin
