"""Telling the script's code from pyext's, so that messages point at a line the user can change."""

from __future__ import annotations

import os
import sys

from pyext._process import REPLACED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_own(frame: FrameType) -> bool:
    """Return whether `frame` runs pyext's code or the import system's."""
    package = _package_of(frame)
    return package in ("pyext", "importlib", *REPLACED) or package.startswith("_frozen_importlib")


def is_users(frame: FrameType) -> bool:
    """Return whether `frame` runs the script or one of its libraries, not pyext or Python's."""
    return not is_own(frame) and _package_of(frame) not in sys.stdlib_module_names


def current_line() -> tuple[str, int]:
    """Return the file and line of the innermost call in the user's code."""
    frame = sys._getframe(1)
    while not is_users(frame) and frame.f_back:
        frame = frame.f_back
    return short_name(frame.f_code.co_filename), frame.f_lineno


def short_name(filename: str) -> str:
    """Return `filename` relative to the script's folder, if it lies there."""
    return filename.removeprefix(os.path.join(sys.path[0], "") if sys.path else "")


def blamed(error: Exception) -> Exception:
    """Return `error`, to be reported at the script's current line and without a traceback."""
    vars(error)["pyext_message"] = "{}:{}: {}".format(*current_line(), error)
    return error
