"""Rebuilds a project's extensions when they are imported after a change.

pyext installs a copy of this file, and adds the project's description to its end. It loads in every
Python of the environment, and must work without pyext, so it imports only what Python has loaded.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Entry = tuple[str, str, str, str]

#: A record is this, and then a kind, a path, a stamp and a digest for each entry, all separated by
#: null bytes. One in another format only causes a rebuild.
FORMAT = "pyext inputs 2"
#: Its stamps and digests differ, so that an entry is at worst taken for changed.
FIRST_FORMAT = "pyext inputs 1"
# The kinds of entry.
SOURCE = "source"  # A file of the project. If its stamp differs, its content decides.
MODULE = "module"  # The same, for a built one.
ABSENT = "absent"  # It was looked for. Its stamp is empty if it was not found.
FOLDER = "folder"  # The build has listed it.
LINK = "link"  # The way to another entry leads through it.
OUTSIDE = "outside"  # Its digest's place holds the build environment, if it belongs to one.

#: Set in a rebuild, whose script may import the package that it builds.
REBUILDING = "PYEXT_REBUILDING"

#: Run by the rebuild's Python, with the project's description as its argument.
START = """
import sys
del sys.path[:sys.path[0] == '']
import ast, os
project = ast.literal_eval(sys.argv[1])
sys.path.insert(0, os.path.join(project['pyext'], '_startup'))
try:
    import pyext
except ImportError:
    pass
del sys.path[0]
try:
    from pyext._rebuild import worker
except ImportError:
    import shlex
    words = [sys.executable, '-m', 'pip', 'install', 'WHEEL', *project['requirements']]
    sys.exit("error: the build's requirements are gone, as after an isolated build; pyext is not "
             "installed here\\nhint: " + shlex.join(words) + ", where WHEEL is pyext's wheel file")
worker.main(project)
"""


class RebuildError(ImportError):
    """The project has changed, and could not be built again."""


def stamp_of(kind: str, path: str) -> str:
    if kind == ABSENT:
        return "present" if os.access(path, os.F_OK) else ""
    try:
        if kind == LINK:
            return os.readlink(path)
        status = os.stat(path)
    except OSError:
        return ""
    # Installers link to the files outside, which changes only their change time.
    changed = 0 if kind == OUTSIDE else status.st_ctime_ns + status.st_ino
    return f"{status.st_mtime_ns} {status.st_size} {changed}"


def digest_of(kind: str, path: str) -> str:
    try:
        if kind == FOLDER:
            # Editors, test runners and Python itself add these.
            names = [name for name in os.listdir(path) if name[0] != "." and name != "__pycache__"]
            return "/".join(sorted(name for name in names if not name.endswith(".egg-info")))
        from hashlib import sha256

        with open(path, "rb") as file:
            return sha256(file.read()).hexdigest()
    except OSError:
        return ""


def read_record(path: str) -> list[Entry] | None:
    try:
        with open(path, "rb", 0) as file:
            start, *fields = os.fsdecode(file.read()).split("\0")
    except OSError:
        return None
    if start not in (FORMAT, FIRST_FORMAT) or len(fields) % 4 != 1 or fields.pop() != "end":
        return None
    return list(zip(*[iter(fields)] * 4, strict=True))


def write_record(path: str, entries: list[Entry]) -> None:
    fields = [FORMAT, *(field for entry in entries for field in entry), "end"]
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(unfinished := f"{path}.{os.getpid()}", "wb") as file:
        file.write(os.fsencode("\0".join(fields)))
    os.replace(unfinished, path)


class Rebuilder:
    """First on sys.meta_path. It finds nothing itself."""

    def __init__(self, project: dict[str, Any]) -> None:
        self.project = project
        self.names = frozenset(project["names"])
        self.has_checked_outside = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.names and not self.is_inside_a_build() and self.first_change():
            self.rebuild(name)

    def is_inside_a_build(self) -> bool:
        root = self.project["root"]
        is_script = "pyext.build_meta" in sys.modules or "setup.py" in sys.argv[:1]
        return os.environ.get(REBUILDING) == root or (
            is_script and os.getcwd() == os.path.realpath(root)
        )

    def first_change(self) -> str | None:
        latest, shipped = self.project["record"], os.path.splitext(__file__)[0] + ".inputs"
        entries = read_record(latest if os.path.exists(latest) else shipped)
        if entries is None:
            return "the record of the last build"
        is_touched = False
        for place, (kind, path, stamp, digest) in enumerate(entries):
            if kind == OUTSIDE and self.has_checked_outside:
                continue
            if (now := stamp_of(kind, path)) == stamp:
                continue
            if kind == OUTSIDE and digest and not os.path.exists(digest):
                continue
            if kind in (OUTSIDE, ABSENT, LINK) or not now or digest_of(kind, path) != digest:
                return path
            entries[place] = kind, path, now, digest
            is_touched |= kind != FOLDER
        self.has_checked_outside = True
        if is_touched:
            try:
                write_record(latest, entries)
            except OSError:  # The next import reads the files again.
                pass
        return None

    def rebuild(self, name: str) -> None:
        import contextlib
        import fcntl
        import importlib

        try:
            # The folder outlasts `git clean`, which a lock file would not.
            folder = os.open(self.project["root"], os.O_RDONLY)
            try:
                # Where that fails, as on NFS, the builds themselves still take turns.
                with contextlib.suppress(OSError):
                    fcntl.flock(folder, fcntl.LOCK_EX)
                failure = self.run_build(change) if (change := self.first_change()) else None
            finally:
                os.close(folder)
        except OSError as error:
            failure = str(error)
        importlib.invalidate_caches()
        if failure is not None:
            headline = f"pyext could not rebuild {self.project['name']}"
            # Many packages catch an ImportError, and go on without their extension.
            print(f"{headline}: importing {name} fails", file=sys.stderr)
            raise RebuildError(f"{headline}:\n{failure}", name=name)

    def run_build(self, change: str) -> str | None:
        """Gives the build's output if it fails."""
        import subprocess

        root = self.project["root"]
        is_verbose = os.environ.get("PYEXT_EXPLAIN", "0") not in ("", "0")
        done = subprocess.Popen(
            [sys.executable, "-c", START, ascii({**self.project, "hook": __file__})],
            cwd=root,
            env={**os.environ, REBUILDING: root, "PWD": root},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            said = done.communicate()[0]
        except KeyboardInterrupt:
            # The worker has to put the old modules back, so it must not be killed.
            try:
                done.communicate(timeout=2)
            except subprocess.TimeoutExpired:  # The signal was for this process alone.
                done.send_signal(2)
                done.communicate()
            raise
        output = f"{change} has changed\n{said.decode(errors='replace').rstrip()}"
        if is_verbose and not done.returncode:
            print(output, file=sys.stderr)
        return output if done.returncode else None


def install(project: dict[str, Any]) -> None:
    if not any(getattr(finder, "project", None) == project for finder in sys.meta_path):
        sys.meta_path.insert(0, Rebuilder(project))
