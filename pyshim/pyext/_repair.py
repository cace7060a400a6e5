"""Begins and ends the attempts of a build. The engine decides; `pyext.repairs` does the repairs."""

from __future__ import annotations

import _imp
import atexit
import os
import sys

from pyext import _process
from pyext._engine import repairs as engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARIABLE = "PYEXT_ATTEMPT"


class Current:
    #: Whether this process has begun an attempt in which repairs are on.
    is_allowed = False


def begin(project: str, retry: str) -> None:
    Current.is_allowed = engine.is_allowed(project)
    engine.begin(project, _imp.extension_suffixes()[0], retry)
    os.environ[_VARIABLE] = engine.state()
    _process.hidden[:] = engine.hidden()
    _process.missed.clear()
    join()


def join() -> None:
    if applied := engine.applied():
        from pyext import repairs

        repairs.apply(applied)


def begin_script() -> None:
    """This process is `pyext setup.py`, or the same below `pyext run`."""
    directory, argv = os.getcwd(), [sys.executable, *sys.orig_argv[1:]]
    if sys.argv[0] == "-":  # It cannot be read a second time.
        return
    begin(os.path.abspath(os.path.dirname(sys.argv[0])), os.environ.pop("PYEXT_RETRY", ""))
    atexit.register(_end_script, os.getpid(), argv, directory)


def _end_script(process: int, argv: list[str], directory: str) -> None:
    if process == os.getpid():
        note_missed_imports()
        engine.conclude_at_exit(argv, directory)


def note_missed_imports() -> None:
    for name in _process.missed:
        engine.note("missing", name, "")


def note_exception(error: BaseException) -> None:
    # Running further code would make Python forget that it has to end by the signal.
    if isinstance(error, KeyboardInterrupt):
        return
    if _VARIABLE in os.environ or Current.is_allowed:
        from pyext.repairs import signs

        signs.note(error)


def after_build(command: Any) -> None:
    """The `build` command has run, and nothing has shipped yet."""
    if not Current.is_allowed:
        return
    from distutils.errors import LinkError
    from pyext._engine import verdicts

    if verdicts.wants_retry_for_module():
        raise SystemExit("pyext: starting again, to repair a module that was left out")
    if lacking := [name for name in _process.missed if name.endswith("2to3")]:
        from pyext.repairs import signs

        signs.refuse_unconverted(lacking[0], verdicts.project_files(command.build_lib, [".py"]))
    for module in verdicts.project_files(command.build_lib, [".so"]) if engine.applied() else ():
        if fault := verdicts.check_module(module):
            raise LinkError(fault)
