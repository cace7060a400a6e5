"""Turns what went wrong inside setup() into one message and exit status 1."""

from __future__ import annotations

import distutils.core
from distutils._shapes import misshapen_keyword, spelled_out_keyword
from distutils.errors import CCompilerError, DistutilsError, DistutilsFileError, DistutilsSetupError
from pyext import _attempt, _colour, _script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _involves_script(error: BaseException) -> bool:
    """Return whether the user's code ran between setup() and the error."""
    traceback = error.__traceback__
    while traceback and not _script.is_users(traceback.tb_frame):
        traceback = traceback.tb_next
    return traceback is not None


def _message(error: Exception, attrs: dict[str, Any]) -> str | None:
    call = "{}:{}".format(*_script.current_line())
    if isinstance(error, DistutilsSetupError):
        return f"{call}: {error}"
    if finished := getattr(error, "pyext_message", None):
        return str(finished)
    if isinstance(error, (DistutilsError, CCompilerError)):
        return str(error)
    if _involves_script(error):
        return None
    is_of_machine = isinstance(error, (OSError, ImportError, MemoryError))
    if not is_of_machine and (fault := misshapen_keyword(attrs)):
        return f"{call}: {fault}"
    if isinstance(error, (ValueError, ImportError, OSError)):
        return str(error)
    return f"{type(error).__name__}: {error} (DISTUTILS_DEBUG=1 shows where)"


def explain(error: Any, attrs: dict[str, Any]) -> None:
    """Give `error` the message that is printed, instead of a traceback, if nothing catches it.

    Its class stays, because scripts catch what setuptools raises. An error in the script's own
    code gets no message and keeps its traceback.
    """
    error.pyext_message = _message(error, attrs)


def as_exit(error: Exception, preamble: str = "", dist: object = None) -> BaseException:
    """Return what to raise for a failure that setuptools turns into SystemExit."""
    _attempt.note_exception(error)
    if distutils.core.DEBUG:
        return error
    message = f"{preamble}error: {_message(error, {}) or error}"
    is_about_files = isinstance(error, (DistutilsFileError, FileNotFoundError))
    if dist and is_about_files and (fault := spelled_out_keyword(vars(dist), str(error))):
        message += f"\n  hint: {fault}"
    return SystemExit(_colour.for_exit(message))
