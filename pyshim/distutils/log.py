"""Progress and warnings. Everything goes to stderr; stdout is kept for queries."""

from __future__ import annotations

from distutils._log import DEBUG as DEBUG
from distutils._log import ERROR as ERROR
from distutils._log import FATAL as FATAL
from distutils._log import INFO as INFO
from distutils._log import WARN as WARN
from distutils._log import log as _root

log, debug, info = _root.log, _root.debug, _root.info
warn, error, fatal = _root.warning, _root.error, _root.fatal


def set_threshold(level: int) -> int:
    """Hide messages below `level`, and return the level that was in force."""
    previous = _root.level
    _root.setLevel(level)
    return previous


def set_verbosity(v: int) -> None:
    set_threshold(WARN if v <= 0 else INFO if v == 1 else DEBUG)
