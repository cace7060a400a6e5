"""Tells `pyext run` what this process has built."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ONLY_METADATA = {"egg_info", "dist_info", "clean", "check"}


def _distribution() -> Any:
    return getattr(sys.modules.get("distutils.core"), "_setup_distribution", None)


class Entry:
    """Times one PEP 517 hook, or a script, and adds it to the run's account."""

    #: Whether a hook has been called, so that the process is no setup script.
    has_served = False
    #: One hook may call another.
    depth = 0

    def __init__(self, hook: str = "") -> None:
        self.hook, self.folder, self.start = hook, os.getcwd(), time.monotonic()
        self.earlier = _distribution()

    def __enter__(self) -> None:
        Entry.has_served = True
        Entry.depth += 1

    def __exit__(self, kind: type | None, *exception: object) -> None:
        Entry.depth -= 1
        if not Entry.depth:
            self._add(self.hook.startswith("build_"), kind is not None)

    def end_script(self, process: int) -> None:
        if Entry.has_served or process != os.getpid():
            return
        dist = _distribution()
        commands = getattr(dist, "commands", ())
        has_failed = dist is None or not all(map(dist.have_run.get, commands))
        self._add(not _ONLY_METADATA.issuperset(commands), has_failed)

    def add_work_only(self) -> None:
        """For a fork, whose time and outcome its parent reports."""
        self.earlier = None
        self._add(False, False)

    def _add(self, has_built: bool, has_failed: bool) -> None:
        from pyext import _engine

        if "jobs" in vars(_engine):
            vars(_engine)["jobs"].finish()
        from pyext._engine import account

        dist = _distribution()
        is_named = dist not in (None, self.earlier) and dist.metadata.name
        name = f"{dist.metadata.name} {dist.metadata.version or ''}".strip() if is_named else ""
        account.add(self.folder, name, has_built, has_failed, time.monotonic() - self.start)


def account_for_script() -> None:
    import atexit

    atexit.register(Entry().end_script, os.getpid())
