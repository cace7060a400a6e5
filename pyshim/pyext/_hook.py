"""Gives the driver a PEP 517 hook that a front end has called, and carries out its attempts.

One that may be followed by another runs in a fork, so that each finds this process as it was.
"""

from __future__ import annotations

import atexit
import os
import sys

from pyext import _attempt, _process
from pyext._engine import attempt as engine
from pyext._engine import driver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_FOLDERS = "wheel_directory", "sdist_directory", "metadata_directory"
_SIGINT = 2


class Serving:
    #: Whether this process is inside an attempt's hook, which may call others.
    is_on = False


def serve(
    name: str, arguments: dict[str, Any], backend: str, call: Callable[..., Any] | None
) -> Any:
    """Return what the hook returns. Without a `call`, it can only be run in the sandbox."""
    if call and _is_inside_an_attempt():
        return call(**arguments)
    folders = {key: os.path.abspath(arguments[key]) for key in _FOLDERS if arguments.get(key)}
    raised: list[BaseException] = []

    def attempt(folder: str, variables: dict[str, str] | None) -> int:
        assert call
        if variables is not None:
            return _attempt_in_fork(folder, variables, name, lambda: call(**arguments | folders))
        outer = _attempt.Current.record
        _attempt.enter(folder)
        try:
            carry_out(name, lambda: call(**arguments))
        except BaseException as error:
            raised.append(error)
        status = _status_after(raised[0]) if raised else 0
        _attempt.finish()
        engine.end_process(status)
        _attempt.enter(outer.folder if outer else "")
        return status

    _flush()
    words = [name, ascii(dict(arguments.get("config_settings") or {}))]
    output, import_path = next(iter(folders.values()), ""), sys.path if call else []
    status, signal, answer, pickled = driver.call_hook(
        words, output, backend, [each for each in import_path if isinstance(each, str)], attempt
    )
    if signal:
        # The driver has held it back, to clean up first.
        os.kill(os.getpid(), signal)
    if not status:
        return answer if name.startswith("get_requires_") else answer[0]
    if pickled:
        from pyext._raised import unpickled

        raised.append(unpickled(pickled))
    raise raised[0] if raised else SystemExit(f"error: {name} ended with status {status}")


def _is_inside_an_attempt() -> bool:
    """Also in a Python that the attempt's backend has started on the same project."""
    record = _attempt.Current.record
    return Serving.is_on or bool(
        record and not engine.is_for_script() and record.project == os.getcwd()
    )


def carry_out(name: str, call: Callable[[], Any]) -> None:
    """Call an attempt's hook, and note its result."""
    record = _attempt.Current.record
    predicts = name.startswith("get_requires_") and record and record.may_repair
    # Where pyext can install a tool when it turns out to be needed, it asks for none in advance.
    guesses = predicts and record and not record.has_installer
    folder, Serving.is_on = os.getcwd(), True
    try:
        result = call()
    except (Exception, SystemExit) as error:
        _attempt.note_exception(error)
        if predicts:
            from pyext.repairs import requirements

            os.chdir(folder)
            engine.note_likely_imported(requirements.likely_imported() if guesses else [])
            engine.note_likely_declared(requirements.spelled_in_script())
        raise
    finally:
        Serving.is_on = False
    engine.note_result([result] if isinstance(result, str) else list(result))
    if guesses and not name.endswith("sdist"):
        from pyext.repairs import requirements

        os.chdir(folder)
        engine.note_precautions(requirements.precautions(result))


def _status_after(error: BaseException) -> int:
    return 128 + _SIGINT if isinstance(error, KeyboardInterrupt) else 1


def _flush() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()


def _attempt_in_fork(
    folder: str, variables: dict[str, str], name: str, call: Callable[[], Any]
) -> int:
    atexit._clear()
    os.environ.update(variables)
    _process.own_pid, source, status = os.getpid(), os.getcwd(), 0
    try:
        _attempt.enter(folder)
        if (record := _attempt.Current.record) and record.directory != source:
            _move(source, record.directory)
        carry_out(name, call)
    except BaseException as error:
        from pyext._raised import pickled

        status = _status_after(error)
        engine.note_raised(pickled(error))
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    _attempt.finish()
    engine.end_process(status)
    _flush()
    return status


def _move(source: str, copy: str) -> None:
    def in_copy(entry: Any) -> Any:
        moved = copy + str(entry).removeprefix(source)
        return moved if f"{entry}/".startswith(f"{source}/") and os.path.exists(moved) else entry

    os.chdir(copy)
    os.environ["PWD"] = copy
    sys.path[:] = map(in_copy, sys.path)
    sys.path_importer_cache.clear()
    # The project's own modules would lead the script back to the user's files.
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if name != "__main__" and in_copy(file) != file:
            del sys.modules[name]
