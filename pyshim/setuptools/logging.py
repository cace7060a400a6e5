"""Connects the `logging` module to the build's log."""

from __future__ import annotations

from distutils import log as _distutils_log
from distutils._log import log as _log


def configure() -> None:
    _log.install_handler()


def set_threshold(level: int) -> int:
    return _distutils_log.set_threshold(level)
