"""A failed command, as both `call` and the older `spawn` report it. Imported on failure only."""

from __future__ import annotations

import errno
import os
from subprocess import CalledProcessError
from typing import Any

from distutils.errors import DistutilsExecError

OF_A_COMMAND = (CalledProcessError, OSError, DistutilsExecError)


class CommandFailed(CalledProcessError, DistutilsExecError):
    __str__ = DistutilsExecError.__str__


class CommandNotStarted(FileNotFoundError, DistutilsExecError):
    returncode = None
    __str__ = DistutilsExecError.__str__


def as_subprocess_error(error: Any, command: Any) -> Exception:
    failure: Exception
    if getattr(error, "returncode", None) is None:
        failure = CommandNotStarted(errno.ENOENT, str(error))
    else:
        failure = CommandFailed(error.returncode, command)
    failure.args = error.args
    return failure


def of_a_step(kind: type[Exception], error: Exception, commands: list[list[str]]) -> Exception:
    """The error of a compile, link or archive step, one of whose commands gave `error`."""
    from shutil import which

    has_not_run = isinstance(error, DistutilsExecError) and getattr(error, "returncode", 0) is None
    if has_not_run and any(command and not which(command[0], os.F_OK) for command in commands):
        return kind(
            f"{error}\nhint: install it, or name another program in CC, CXX, LDSHARED or AR"
        )
    return kind(error)
