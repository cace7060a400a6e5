"""Reports the exception that ends a script, in the script's terms."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from types import ModuleType, TracebackType

from pyext import _attempt, _colour, _script
from pyext._engine import legacy, remedies
from pyext._process import REPLACED


def report(error: BaseException, print_traceback: Callable[..., object]) -> None:
    """Print a finished message alone; otherwise the script's traceback, and why if pyext knows."""
    if finished := getattr(error, "pyext_report", None):
        sys.stderr.write(finished)
        return
    _attempt.note_exception(error)
    if not os.environ.get("DISTUTILS_DEBUG"):
        if isinstance(error, KeyboardInterrupt) and "setuptools" in sys.modules:
            print("interrupted", file=sys.stderr)
            raise SystemExit(130)
        if message := getattr(error, "pyext_message", None):
            _say(f"error: {message}")
            return
        _hide_own_frames(error, set())
    print_traceback(type(error), error, error.__traceback__)
    if reason := _python2_reason(error) or _missing_name(error):
        _say(f"error: {_place(error)}: {reason}")
    elif remedy := _remedy(error):
        _say(f"hint: {remedy}")


def _say(message: str) -> None:
    print(_colour.for_stderr(message), file=sys.stderr)


def _remedy(error: BaseException) -> str | None:
    """What to install. Scripts often catch the failure and raise an error of their own."""
    for cause in (error, error.__cause__ or _answered_by(error)):
        if isinstance(cause, ModuleNotFoundError):
            return remedies.for_module(cause.name or "")
        if isinstance(cause, FileNotFoundError) and _is_about_a_program(cause):
            return remedies.for_program(cause.filename)
    return None


def _answered_by(error: BaseException) -> BaseException | None:
    """The exception whose handler has a `raise` for `error`. A handler may also simply fail."""
    from opcode import opname

    handled, entries = error.__context__, _script_entries(error)
    if not (handled and handled.__traceback__ and entries):
        return None
    frame = entries[-1].tb_frame
    is_raised = opname[frame.f_code.co_code[entries[-1].tb_lasti]] == "RAISE_VARARGS"
    return handled if is_raised and frame is handled.__traceback__.tb_frame else None


def _is_about_a_program(error: FileNotFoundError) -> bool:
    """subprocess reports a missing working directory in the same way."""
    for entry in _script_entries(error)[-1:]:
        if entry.tb_frame.f_globals.get("__name__") == "subprocess":
            folder = entry.tb_frame.f_locals.get("cwd")
            return isinstance(error.filename, str) and error.filename != folder
    return False


def _script_entries(error: BaseException) -> list[TracebackType]:
    entries, entry = [], error.__traceback__
    while entry:
        # That is the line with which the driver starts a module; see `module_call`.
        is_start = entry.tb_frame.f_globals.get("main") is getattr(
            sys.modules.get("pyext._backend"), "main", error
        )
        if not (is_start or _script.is_own(entry.tb_frame)):
            entries.append(entry)
        entry = entry.tb_next
    return entries


def _hide_own_frames(error: BaseException | None, seen: set[int]) -> None:
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    shown = None
    for entry in reversed(_script_entries(error)):
        shown = TracebackType(shown, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    error.__traceback__ = shown
    _hide_own_frames(error.__cause__, seen)
    _hide_own_frames(error.__context__, seen)


def _place(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{_script.short_name(error.filename or '')}:{error.lineno}"
    for entry in _script_entries(error)[-1:]:
        return f"{_script.short_name(entry.tb_frame.f_code.co_filename)}:{entry.tb_lineno}"
    return sys.argv[0]


def _python2_reason(error: BaseException) -> str | None:
    if isinstance(error, SyntaxError):
        sign = legacy.python2_syntax(error.text or "")
    elif isinstance(error, (NameError, ModuleNotFoundError, AttributeError)):
        sign = legacy.python2_name(str(error.name))
    else:
        return None
    return sign and (
        f"this looks like Python 2 code (it uses {sign}), and pyext runs scripts on Python 3; "
        "port the script, or use a newer release of the project"
    )


def _missing_name(error: BaseException) -> str | None:
    if isinstance(error, AttributeError) and error.name:
        owner = error.obj if isinstance(error.obj, (ModuleType, type)) else None
        module = getattr(owner, "__module__" if isinstance(owner, type) else "__name__", "")
        name = f"{module}.{owner.__name__}" if isinstance(owner, type) else module
        name += f".{error.name}"
    elif isinstance(error, ModuleNotFoundError):
        module = name = error.name or ""
    elif isinstance(error, ImportError) and str(error).startswith("cannot import name '"):
        module = error.name or ""
        name = module + "." + str(error).split("'")[1]
    else:
        return None
    return f"pyext does not provide {name}" if module.partition(".")[0] in REPLACED else None
