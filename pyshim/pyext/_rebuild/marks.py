"""Marks the steps of a traced build that look at files with no effect on the modules."""

from __future__ import annotations

import os

#: The traced Python looks for these, which puts marks into the tracer's log.
PAUSE, RESUME = "/proc/pyext/pause", "/proc/pyext/resume"


class watched:
    """Says whether this Python's own accesses count. Those of its children always do."""

    #: None unless this Python is traced.
    is_on: bool | None = None

    def __init__(self, is_on: bool) -> None:
        self.inside, self.outside = is_on, watched.is_on

    def __enter__(self) -> None:
        self._mark(self.inside)

    def __exit__(self, *exception: object) -> None:
        self._mark(self.outside)

    def _mark(self, is_on: bool | None) -> None:
        if self.outside is not None:
            watched.is_on = is_on
            os.access(RESUME if is_on else PAUSE, os.F_OK)
