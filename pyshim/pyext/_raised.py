"""Carries a hook's exception from its fork to the front end, which may catch it by its class."""

from __future__ import annotations

import contextlib
import io
import pickle
import sys
from collections.abc import Iterator

from pyext import _attempt


class RaisedInBuild(Exception):
    """Shows a front end that prints its own tracebacks where the exception came from."""


def _forms_of(error: BaseException) -> Iterator[BaseException]:
    """The front end's process cannot import a class that the script has defined."""
    if type(error).__module__.partition(".")[0] in ("builtins", "distutils", "setuptools", "pyext"):
        yield error
    for kind in type(error).__mro__:
        if kind.__module__ == "builtins" and issubclass(kind, BaseException):
            with contextlib.suppress(TypeError):
                yield kind(str(error))


def pickled(error: BaseException) -> bytes:
    prefix = _attempt.Current.record.copy_prefix if _attempt.Current.record else ""
    with contextlib.redirect_stderr(io.StringIO()) as report:
        if isinstance(error, SystemExit):
            is_status = error.code is None or isinstance(error.code, int)
            error = SystemExit(error.code if is_status else str(error.code).replace(prefix, ""))
        elif not isinstance(error, KeyboardInterrupt):
            sys.excepthook(type(error), error, error.__traceback__)
    for form in _forms_of(error):
        with contextlib.suppress(Exception):
            pickle.loads(data := pickle.dumps((form, report.getvalue().replace(prefix, ""))))
            return data
    return b""


def unpickled(data: bytes) -> BaseException:
    error: BaseException
    error, report = pickle.loads(data)
    if report:
        vars(error)["pyext_report"] = report
        error.__cause__ = RaisedInBuild(f"\n{report}")
    return error
