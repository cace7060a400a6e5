"""Telling the script's code from pyext's, so that messages point at a line the user can change."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_OWN_PACKAGES = ("pyext", "setuptools", "distutils", "pkg_resources", "importlib")


def is_own(frame: FrameType) -> bool:
    """Return whether `frame` runs pyext's code or the import system's."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in _OWN_PACKAGES or frame.f_code.co_filename.startswith("<frozen ")


def current_line() -> tuple[str, int]:
    """Return the file and line of the innermost call that is not pyext's own."""
    frame = sys._getframe(1)
    while is_own(frame) and frame.f_back:
        frame = frame.f_back
    return short_name(frame.f_code.co_filename), frame.f_lineno


def short_name(filename: str) -> str:
    """Return `filename` relative to the script's folder, if it lies there."""
    return filename.removeprefix(os.path.join(sys.path[0], "") if sys.path else "")
