"""Finds out what a build reads: the script through audit events, and commands from the engine."""

from __future__ import annotations

import os
import sys

from pyext._engine import attempt
from pyext._rebuild import hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_BUILD_TOOLS = {"cmake", "make", "gmake", "ninja", "cargo", "meson"}
_CONFIGURATION = ("setup.py", "setup.cfg", "pyproject.toml")

current: Watcher | None = None


def watch(config: dict[str, list[str]]) -> Watcher:
    """Start to watch the build in the current folder, unless that has been done."""
    global current
    if current is None or current.root != os.getcwd():
        current = Watcher(config)
        sys.addaudithook(current.audit)
    return current


class Watcher:
    def __init__(self, config: dict[str, list[str]]) -> None:
        self.config = config
        self.root = os.getcwd()
        self.variables = dict(os.environ)
        #: Each file's change time when it was read.
        self.read: dict[str, int] = {}
        self.written: set[str] = set()
        #: The words of commands. A generator of sources is among them, and what it reads.
        self.named: set[str] = set()
        self.listed: set[str] = set()
        self.missing: set[str] = set()
        self.has_failed = False
        self.has_run_a_build_tool = False
        self.is_paused = False
        # The editable command sets these.
        self.modules: list[str] = []
        self.build_folder = os.path.join(self.root, "build")

        self.add_files(_CONFIGURATION)

    def is_own(self, path: str) -> bool:
        return path == self.root or path.startswith(self.root + os.sep)

    def add_files(self, paths: Iterable[Any]) -> None:
        for path in map(os.path.abspath, map(os.fsdecode, paths)):
            try:
                self.read.setdefault(path, os.stat(path).st_ctime_ns)
            except (OSError, ValueError):
                self.missing.add(path)

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self.is_paused:
            return
        if event in ("open", "os.listdir", "os.scandir") and not isinstance(args[0], int):
            try:
                path = os.path.abspath(os.fsdecode(args[0] or os.curdir))
            except OSError:  # The script has removed its current folder.
                return
            if event != "open":
                self.listed.add(path)
            elif args[2] & (os.O_WRONLY | os.O_RDWR):
                self.written.add(path)
            elif self.is_own(path) or path.endswith((".pxd", ".pxi")):
                self.add_files([path])
        elif event in ("subprocess.Popen", "os.system", "pyext.commands"):
            words = set(_words_of(args[1 if event == "subprocess.Popen" else 0]))
            self.has_run_a_build_tool |= not _BUILD_TOOLS.isdisjoint(map(os.path.basename, words))
            self.named |= words

    def finish(self) -> None:
        """Takes in the engine's journal; see src/exec/trace/input_journal.hpp."""
        self.is_paused = True
        for kind, path, changed in zip(*[iter(attempt.inputs())] * 3, strict=True):
            path = _without_dots(path)
            if kind == "r":
                self.read[path] = int(changed)
            elif kind == "f":
                # A probe, which may well fail, is gone by now.
                self.has_failed |= os.path.exists(path) or path.endswith(".so")
            else:
                (self.missing if kind == "m" else self.written).add(path)
        # A module that Python has loaded from its cache was never opened.
        self.add_files(self.scripts())
        named = (os.path.normpath(os.path.join(self.root, word)) for word in self.named)
        self.add_files(path for path in named if self.is_own(path) and os.path.isfile(path))
        if self.has_run_a_build_tool:
            self.add_files(self._all_sources())

    def scripts(self) -> list[str]:
        """The project's Python files that the build has run."""
        named = [getattr(m, "__dict__", {}).get("__file__") for m in list(sys.modules.values())]
        files = [os.path.abspath(file) for file in ("setup.py", *named) if isinstance(file, str)]
        return [f for f in files if f.endswith(".py") and self.is_own(f) and not _environment_of(f)]

    def _all_sources(self) -> Iterator[str]:
        """make and the like skip what is up to date, so that nothing is seen reading it."""
        for folder, subfolders, names in os.walk(self.root):
            if folder != self.root and {"pyvenv.cfg", "CMakeCache.txt", "CACHEDIR.TAG"} & {*names}:
                subfolders.clear()
                continue
            subfolders[:] = [
                name for name in subfolders if not self._is_byproduct(os.path.join(folder, name))
            ]
            self.listed.add(folder)
            yield from (os.path.join(folder, n) for n in names if n.endswith(hook.SOURCE_SUFFIXES))

    def _is_byproduct(self, path: str) -> bool:
        parts = path.removeprefix(self.root).split(os.sep)
        return (path + os.sep).startswith(self.build_folder + os.sep) or any(
            part in (".git", "__pycache__") or part.endswith(".egg-info") for part in parts
        )

    def entries(self) -> list[hook.Entry]:
        """The record of the finished build."""
        entries = {path: _entry(hook.MODULE, path) for path in self.modules}
        for path, changed in self.read.items():
            if path in self.written or path in entries or not os.path.isfile(path):
                continue
            environment = _environment_of(path)
            if environment or not self.is_own(path):
                entries[path] = hook.OUTSIDE, path, hook.stamp_of(hook.OUTSIDE, path), environment
            elif not self._is_byproduct(path):
                entries[path] = _entry(hook.SOURCE, path)
            # It was edited after the build had read it.
            if path in entries and not environment and os.stat(path).st_ctime_ns != changed:
                entries[path] = entries[path][0], path, "edited", ""
        # GCC looks for a precompiled twin of every header, which would double the record.
        missing = (path for path in self.missing - self.written if not path.endswith(".gch"))
        for path in filter(self._is_plainly_own, missing):
            while not os.path.exists(os.path.dirname(path)):
                path = os.path.dirname(path)
            if not os.path.exists(path):
                entries[path] = hook.ABSENT, path, "", ""
        for path in filter(self._is_plainly_own, self.listed):
            if os.path.isdir(path):
                entries[path] = _entry(hook.FOLDER, path)
        return list(entries.values())

    def _is_plainly_own(self, path: str) -> bool:
        return self.is_own(path) and not self._is_byproduct(path) and not _environment_of(path)


def _words_of(command: Any) -> Iterator[str]:
    if isinstance(command, (list, tuple)):
        for part in command:
            yield from _words_of(part)
    elif isinstance(command, (str, bytes, os.PathLike)):
        yield (whole := os.fsdecode(command))
        yield from (word.strip("'\";") for word in whole.split())


def _entry(kind: str, path: str) -> hook.Entry:
    return kind, path, hook.stamp_of(kind, path), hook.digest_of(kind, path)


def _without_dots(path: str) -> str:
    """With a link before it, `..` does not lead back."""
    start, dots, rest = path.rpartition("/../")
    return os.path.normpath(os.path.join(os.path.realpath(start + dots), rest) if dots else path)


def _environment_of(path: str) -> str:
    """The build's venv or pip's overlay, if `path` is in it. Installers remove these afterwards."""
    start, overlay, rest = path.partition("/pip-build-env-")
    if overlay:
        return start + overlay + rest.partition("/")[0]
    is_inside = sys.prefix != sys.base_prefix and path.startswith(sys.prefix + os.sep)
    return (
        sys.prefix
        if is_inside and not (os.getcwd() + os.sep).startswith(sys.prefix + os.sep)
        else ""
    )
