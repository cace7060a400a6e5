"""The parts of `distutils.log` that need the real `logging` module."""

from __future__ import annotations

import logging

_global_log = logging.getLogger()


class Log(logging.Logger):
    """A logger with distutils' spellings, which numpy.distutils subclasses."""

    def __init__(self, threshold: int = logging.WARNING) -> None:
        super().__init__("distutils.log", threshold)

    threshold = property(lambda self: self.level, logging.Logger.setLevel)
    warn = logging.Logger.warning
