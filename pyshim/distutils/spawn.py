"""Runs other programs."""

from __future__ import annotations

import os

from distutils.errors import DistutilsExecError
from pyext._engine import jobs
from pyext.adapters.child_processes import prepare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DROPPED_KEYWORDS = ("search_path", "verbose", "dry_run")


def spawn(cmd: Any, *older: Any, env: Any = None, **kwargs: Any) -> None:
    """Runs `cmd` to its end. Other keywords are those of `subprocess.call`."""
    dropped = dict(zip(_DROPPED_KEYWORDS, older, strict=False))
    dropped.update((name, kwargs.pop(name)) for name in _DROPPED_KEYWORDS if name in kwargs)
    if dropped:
        from pyext import _legacy

        _legacy.warn("dry_run")
    if dropped.get("dry_run"):
        return
    if kwargs:
        _run_outside_the_pool(cmd, env=env, **kwargs)
    else:
        argv, env = prepare([cmd] if isinstance(cmd, str) else list(cmd), None, env, is_job=True)
        jobs.run(argv, None if env is None else dict(env))


def _run_outside_the_pool(cmd: Any, **kwargs: Any) -> None:
    import subprocess

    try:
        subprocess.check_call(cmd, **kwargs)
    except (subprocess.CalledProcessError, OSError) as error:
        failure: Any = DistutilsExecError(str(error))
        failure.returncode = getattr(error, "returncode", None)
        raise failure from None


def find_executable(executable: str, path: str | None = None) -> str | None:
    """The first file of that name here or on `path`, whether or not it may be executed."""
    if path is None:
        path = os.environ.get("PATH", os.defpath)
    folders = ["", *path.split(os.pathsep)] if path else [""]
    candidates = (os.path.join(folder, executable) for folder in folders)
    return next(filter(os.path.isfile, candidates), None)
