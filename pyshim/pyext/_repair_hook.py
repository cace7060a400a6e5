"""Runs a PEP 517 hook again, with repairs, if it fails.

The first attempt runs in the frontend's process, so a build that succeeds is as it always was. The
next one needs that process as it was before, and so a fork of it is set aside first.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys
import time

from pyext import _engine, _isolation, _process, _repair
from pyext._engine import repairs, verdicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _flush() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()


def _send(descriptor: int, value: Any) -> None:
    with open(descriptor, "wb") as pipe:
        marshal.dump(value, pipe)


def _receive(descriptor: int) -> Any:
    """It does not wait for the pipe's end, which a fork of the script's may be holding."""
    with open(descriptor, "rb") as pipe:
        try:
            return marshal.load(pipe)
        except EOFError:
            return None


class Spare:
    """A fork that waits to be given a state, and then runs `attempt` with it."""

    def __init__(self, attempt: Callable[[str], Any]) -> None:
        (orders, self._orders), (self._results, results) = os.pipe(), os.pipe()
        _flush()
        if child := os.fork():
            os.close(orders)
            os.close(results)
            try:
                os.waitpid(child, 0)
            except ChildProcessError:  # SIGCHLD is ignored.
                pass
            return
        try:
            # Forked twice, it is no child that the script could wait for.
            if not os.fork():
                os.close(self._orders)
                os.close(self._results)
                if state := _receive(orders):
                    _send(results, self._serve(attempt, state))
        finally:
            os._exit(0)

    @staticmethod
    def _serve(attempt: Callable[[str], Any], state: str) -> list[Any] | None:
        atexit._clear()
        _process.activation_time_ns = time.time_ns()
        try:
            return [attempt(state)]
        except BaseException as error:
            _report(error)
            return None
        finally:
            atexit._run_exitfuncs()
            _flush()

    def resume(self, state: str) -> Any:
        _flush()
        _send(self._orders, state)
        self._orders = -1
        if result := _receive(self._results):
            return result[0]
        raise SystemExit(1)

    def dismiss(self) -> None:
        if self._orders >= 0:
            _send(self._orders, "")
            os.close(self._results)


def _report(error: BaseException) -> None:
    if not isinstance(error, SystemExit):
        sys.excepthook(type(error), error, error.__traceback__)
    elif not isinstance(error.code, int):
        print(error.code, file=sys.stderr)


class Hook:
    is_running = False

    def __init__(self, name: str, call: Callable[[], Any]) -> None:
        self.name, self.call, self.project = name, call, os.getcwd()

    def serve(self) -> Any:
        if Hook.is_running:  # One hook may call another.
            return self.call()
        Hook.is_running = True
        try:
            return self._attempt("")
        finally:
            Hook.is_running = False

    def _attempt(self, state: str) -> Any:
        spare = Spare(self._attempt_in_fork) if repairs.is_allowed(self.project) else None
        try:
            _repair.begin(self.project, state)
            try:
                result = self.call()
            except (Exception, SystemExit) as error:
                _repair.note_exception(error)
                verdict = self._conclude(has_failed=True)
                if verdict.requirements and (wanted := self._provide(verdict.requirements)):
                    return wanted
                if verdict.retry is None:
                    return self._fail(error, verdict.closing, is_first=not state)
            else:
                verdict = self._conclude(has_failed=False)
                if verdict.retry is None:
                    return self._foresee(result)
            assert spare and verdict.retry
            return spare.resume(verdict.retry)
        finally:
            if spare:
                spare.dismiss()

    def _attempt_in_fork(self, state: str) -> Any:
        try:
            return self._attempt(state)
        finally:
            if "PYEXT_RUN_FOLDER" in os.environ:
                from pyext._account import Entry

                Entry().add_work_only()

    def _conclude(self, has_failed: bool) -> verdicts.Verdict:
        if "jobs" in vars(_engine):
            vars(_engine)["jobs"].finish()
        os.chdir(self.project)
        _repair.note_missed_imports()
        return verdicts.conclude(has_failed)

    def _fail(self, error: BaseException, closing: list[str], is_first: bool) -> None:
        if is_first:
            verdicts.say_closing(closing, True)
            raise error
        _report(error)
        verdicts.say_closing(closing, False)
        raise SystemExit(1)

    def _provide(self, missing: list[str]) -> list[str]:
        """What this hook is to return, if it is one that can ask for requirements."""
        from pyext.repairs import requirements

        if _isolation.is_on():
            requirements.announce(missing)
            _isolation.require(missing)
        return requirements.after_failure(missing) if self.name.startswith("get_requires") else []

    def _foresee(self, result: Any) -> Any:
        is_asked = self.name.startswith("get_requires") and not self.name.endswith("sdist")
        if not (is_asked and _repair.Current.is_allowed):
            return result
        from pyext.repairs import requirements

        return [*result, *requirements.in_case(result)]
