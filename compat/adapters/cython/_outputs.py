"""Decides which existing C files pyext may judge by their settings, and not by Cython's rule.

Under setuptools the first translation stands, so a later request with other settings must not
replace it.
"""

from __future__ import annotations

import contextlib
import os

from pyext import _attempt, _process
from pyext._engine import translations as engine
from pyext._engine.translations import Requester

# A file's change time tells the other processes of this run. A file server's clock may lag.
_settled: set[str] = set()


def settle(path: str) -> None:
    """This run has generated `path`, or found that it would have generated the same."""
    _settled.add(os.path.realpath(path))
    with contextlib.suppress(OSError):
        if not _has_changed_in_run(status := os.stat(path)):
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def is_replaceable(path: str, requester: Requester) -> bool:
    """Whether `path` is from an earlier run of pyext, and `requester` may overrule its settings.

    build_ext never overrules the script, which may skip cythonize once the C exists.
    """
    if os.path.realpath(path) in _settled:
        return False
    is_own = engine.requester_of(path) in (Requester.build_ext, requester)
    return is_own and not _has_changed_in_run(os.stat(path))


def _has_changed_in_run(status: os.stat_result) -> bool:
    record = _attempt.Current.record
    return status.st_ctime_ns >= (record.start_ns if record else _process.activation_time_ns)
