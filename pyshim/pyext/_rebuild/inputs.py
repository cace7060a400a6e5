"""Makes the record of a build from the tracer's log, and from the journal of its compiles."""

from __future__ import annotations

import os

from pyext import _process
from pyext._engine import backend
from pyext._rebuild import hook, variables
from pyext._rebuild.marks import PAUSE, RESUME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Access = tuple[str, int, str, int]

_SYSTEM = "/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr", "/var"


class Build:
    """A finished one. `tracing.report` describes its `result`."""

    def __init__(
        self, root: str, result: dict[str, Any], accesses: list[Access], is_complete: bool
    ) -> None:
        self.root, self.result = os.path.realpath(root), result
        self.modules: list[str] = [*filter(os.path.isfile, result["modules"])]
        #: Each file's change time when it was last read; 0 if only its status was asked for.
        self.read: dict[str, int] = dict.fromkeys(result["declared"], 0)
        self.listed: set[str] = set()
        self.missing = {self._whole("setup.cfg")}  # The search for it is not watched.
        self.written: set[str] = set()
        #: Those of the paths above that may lead through a link, as they were given.
        self.spellings: set[str] = set()
        self.has_failed = False
        self.has_run_a_program = False

        self._own_folders = [_process.PACKAGE, variables.state_folder(), backend.cache_folder()]
        rewritten = self._add_log(accesses)
        self._add_journal(result["journal"])
        # The script may patch a file for the compiler, and then put it back.
        self.read.update(dict.fromkeys(rewritten & self.read.keys(), 0))
        # What a failed compile has read is not in the journal.
        if not is_complete or (self.has_failed and self.modules != result["modules"]):
            self._add_whole_project()

    def _add_log(self, accesses: list[Access]) -> set[str]:
        """Gives what the traced Python itself has written."""
        rewritten: set[str] = set()
        python, is_paused, version_control = None, False, set()
        is_followed: dict[str, bool] = {}
        for operation, program, subject, changed in accesses:
            if subject in (PAUSE, RESUME):
                python, is_paused = program, subject == PAUSE
            elif python is None or program in version_control:
                continue
            elif operation == "started":
                # It looks at every file, to say whether any has changed.
                if os.path.basename(subject) == "git":
                    version_control.add(program)
                else:
                    self.has_run_a_program = True
            elif operation == "written":
                self.written.add(path := self._whole(subject))
                if program == python:
                    rewritten.add(path)
            elif program != python or not is_paused:
                if subject not in is_followed:
                    is_followed[subject] = self._is_followed(self._whole(subject))
                # Another program may list an open folder by a system call of its own.
                if operation == "opened":
                    operation = "probed" if program == python else "listed"
                # Cython's headers are among Python's own files.
                is_header = operation == "read" and subject.endswith((".pxd", ".pxi"))
                if is_followed[subject] or is_header:
                    self._add(operation, subject, changed)
        for path in self.written & self.read.keys():
            if not self.read[path] or not self._is_own(path):
                del self.read[path]
            else:
                self.read[path] = 0
        return rewritten

    def _add_journal(self, fields: list[str]) -> None:
        """See src/exec/trace/input_journal.hpp."""
        for kind, path, changed in zip(*[iter(fields)] * 3, strict=True):
            if kind == "r":
                self._add("read", path, int(changed))
            elif kind == "f":
                # A probe, which may well fail, is gone by now.
                self.has_failed |= os.path.exists(path) or path.endswith(".so")
            elif kind == "w":
                self.written.add(self._whole(path))
            elif kind in ("n", "u"):
                continue
            elif self._is_own(self._whole(path)):
                self._add("missing", path, 0)
            else:  # To check a cached result, the engine has repeated the compiler's search.
                self.missing.discard(self._whole(path))

    def _add(self, operation: str, subject: str, changed: int) -> None:
        path = self._whole(subject)
        self.spellings.add(os.path.join(self.root, subject))
        if operation == "listed":
            self.listed.add(path)
        elif operation == "missing":
            self.missing.add(path)
        else:
            # make and the like decide by a file's status, and read it only after a change.
            self.read[path] = changed or self.read.get(path, 0)

    def _add_whole_project(self) -> None:
        for folder, subfolders, names in os.walk(self.root):
            is_made = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"} & {*names, *subfolders}
            if folder != self.root and (is_made or self._is_byproduct(folder)):
                subfolders.clear()
                continue
            self.listed.add(folder)
            for name in names:
                self._add("probed", os.path.join(folder, name), 0)

    def _whole(self, path: str) -> str:
        """With a link before it, `..` does not lead back."""
        start, dots, rest = (path := os.path.join(self.root, path, "")).rpartition("/../")
        return os.path.normpath(
            os.path.join(os.path.realpath(start + dots), rest) if dots else path
        )

    def _is_own(self, path: str) -> bool:
        return _is_within(path, self.root) and not self._environment_of(path)

    def _is_byproduct(self, path: str) -> bool:
        folders = self.result["build_folder"], *self._own_folders
        return self._is_in_any(path, *folders) or any(
            part in (".git", "__pycache__") or part.endswith(".egg-info")
            for part in path.removeprefix(self.root).split(os.sep)
        )

    def _is_in_any(self, path: str, *folders: str | None) -> bool:
        """A folder that holds the project too does not count."""
        return any(_is_within(path, each) and not _is_within(self.root, each) for each in folders)

    def _is_followed(self, path: str) -> bool:
        """Whether it counts that the script, or a program that it has started, has used `path`."""
        if self._is_byproduct(path):
            return False
        if self._is_own(path):
            return True
        # Temporary files and Python's own differ between the install and the import.
        temporary = os.path.realpath(os.environ.get("TMPDIR") or "/tmp")
        name = path.removeprefix(temporary + os.sep).partition(os.sep)[0]
        folders = [*_SYSTEM, *self.result["python_folders"], *os.get_exec_path()]
        folders.append(os.path.join(temporary, name) if name else "")
        return not (
            path == temporary or self._environment_of(path) or self._is_in_any(path, *folders)
        )

    def _environment_of(self, path: str) -> str:
        """The build's venv or pip's overlay, if `path` is in it. Installers remove these later."""
        start, overlay, rest = path.partition("/pip-build-env-")
        if overlay:
            return start + overlay + rest.partition("/")[0]
        venv: str = self.result["environment"]
        return venv if self._is_in_any(path, venv) else ""

    def entries(self, reader: Any) -> list[hook.Entry]:
        """`reader` is the hook that will check them, which may be from an earlier release."""

        def entry(kind: str, path: str) -> hook.Entry:
            has_digest = kind in (hook.MODULE, hook.SOURCE, hook.FOLDER)
            digest = reader.digest_of(kind, path) if has_digest else self._environment_of(path)
            return kind, path, reader.stamp_of(kind, path), digest

        entries = {path: entry(hook.MODULE, path) for path in self.modules}
        for path in self.listed:
            if os.path.isdir(path):
                entries[path] = entry(hook.FOLDER, path)
        for path, changed in self.read.items():
            if path in entries or not os.path.exists(path):
                continue
            if self._is_own(path) and self._is_byproduct(path):
                continue
            if os.path.isfile(path) and (self._is_own(path) or path not in self.written):
                kind = hook.SOURCE if self._is_own(path) else hook.OUTSIDE
                entries[path] = entry(kind, path)
                # It was edited after the build had read it.
                if changed not in (0, os.stat(path).st_ctime_ns) and not self._environment_of(path):
                    entries[path] = kind, path, "edited", ""
            elif self._is_own(path):
                entries[path] = entry(hook.ABSENT, path)
        # GCC looks for a precompiled twin of every header, which would double the record.
        for path in (each for each in self.missing - self.written if not each.endswith(".gch")):
            while not os.path.exists(os.path.dirname(path)):
                path = os.path.dirname(path)
            if not os.path.exists(path) and not self._is_byproduct(path):
                entries[path] = entry(hook.ABSENT, path)
        used = (path for path in self.spellings if self._whole(path) in entries)
        links = (link for link in _links_on(used) if not self._environment_of(link))
        return [*entries.values(), *(entry(hook.LINK, link) for link in links)]


def _is_within(path: str, folder: str | None) -> bool:
    return bool(folder) and f"{path}/".startswith(f"{folder}/")


def _links_on(paths: Iterator[str]) -> Iterator[str]:
    """Every link that one of `paths` leads through."""
    waiting, seen = list(paths), set()
    while waiting:
        path = waiting.pop()
        if path not in seen:
            seen.add(path)
            waiting.append(os.path.dirname(path))
            if os.path.islink(path):
                yield path
                folder = os.path.realpath(os.path.dirname(path))
                waiting.append(os.path.join(folder, os.readlink(path)))
