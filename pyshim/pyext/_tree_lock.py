"""Makes builds in one project folder take turns."""

from __future__ import annotations

import os

from pyext._engine import trees


class held:
    """Holds the lock on the current folder. Nested uses, and child processes, do not wait."""

    def __enter__(self) -> None:
        self._lock = trees.lock(os.curdir)

    def __exit__(self, *exception: object) -> None:
        del self._lock
