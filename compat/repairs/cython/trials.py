"""Finds the repairs for a failed translation by trying them, so that none is offered for a typo."""

from __future__ import annotations

import contextlib
import dataclasses
import io
import os
import re
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any, NoReturn

from pyext._engine import old_cython, repairs
from pyext.repairs.cython import Applied, dialect, names


class Known:
    #: While shipped C is made again: the dialect that it shows.
    dialect = ""


def _errors_in(printed: str) -> list[tuple[str, str]]:
    return re.findall(r"(?m)^(?!warning|performance)(\S+:\d+):\d+: (.*)", printed)


def _lacks_package(error: tuple[str, str]) -> bool:
    found = re.fullmatch(r"'(\w+)\S*\.pxd' not found", error[1])
    return bool(found and repairs.provider_of(found[1]))


@dataclasses.dataclass
class Translation:
    run_pipeline: Any
    source: str
    options: Any
    module: str | None

    def refuse_if_ambiguous(self, result: Any) -> None:
        """Fails a translation that has worked, if Cython 0.29 would have read it otherwise."""
        if Known.dialect or dialect.is_on() or dialect.is_installed_one_old():
            return
        as_old = self._trial(True, not Applied.has_old_names)
        as_new = Path(result.c_file).read_bytes()
        if as_old and (difference := old_cython.difference_in_meaning(as_old, as_new)):
            place = os.path.relpath(self.source)
            old_cython.note_unknown_dialect(f"{place}: the project declares no Cython", difference)
            old_cython.note_error(place, "its meaning depends on Cython's version", [])
            os.unlink(result.c_file)
            result.c_file, result.num_errors = None, 1

    def note_failure(self, printed: str) -> None:
        errors = _errors_in(printed) or [(str(self.source), "Cython has failed")]
        if lacking := next(filter(_lacks_package, errors), None):
            old_cython.note_error(*lacking, [])
        else:
            found = [] if dialect.is_installed_one_old() else self._repairs(*errors[0])
            old_cython.note_error(*errors[0], found)

    def _repairs(self, place: str, error: str) -> list[str]:
        written_for = "0.29" if dialect.is_on() else Known.dialect or old_cython.dialect()
        lacks_names = not Applied.has_old_names
        if written_for != "0.29" and lacks_names and (as_new := self._trial(False, True)):
            as_old = not written_for and self._trial(True, True)
            if as_old and (difference := old_cython.difference_in_meaning(as_old, as_new)):
                old_cython.note_unknown_dialect(f"{place}: {error}", difference)
                return []
            return ["cython-names"]
        if written_for == "3":
            return []
        needed = [] if dialect.is_on() else ["cython-0.29"]
        if needed and self._trial(True, False):
            return needed
        return [*needed, "cython-names"] if lacks_names and self._trial(True, True) else []

    def _trial(self, is_old: bool, has_old_names: bool) -> bytes:
        """The C that would come of it; empty if none. Nothing of it reaches this process."""
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if not (child := os.fork()):
                self._translate_in_fork(folder, is_old, has_old_names)
            with contextlib.suppress(ChildProcessError):  # The script may ignore SIGCHLD.
                os.waitpid(child, 0)
            result = Path(folder, "result")
            return result.read_bytes() if result.exists() else b""

    def _translate_in_fork(self, folder: str, is_old: bool, has_old_names: bool) -> NoReturn:
        try:
            sys.stdout = sys.stderr = printed = io.StringIO()
            options = self.options
            options.output_file = os.path.join(folder, "trial.cpp" if options.cplus else "trial.c")
            options.annotate = options.depfile = options.gdb_debug = False
            if has_old_names:
                names.declare(folder, options, None)
            if is_old:
                dialect.make_default()
                dialect.prepare(options, None)
            context = sys.modules["Cython.Compiler.Main"].Context.from_options(options)
            if not self.run_pipeline(self.source, options, self.module, context).num_errors:
                os.rename(options.output_file, os.path.join(folder, "result"))
            elif any(map(_lacks_package, _errors_in(printed.getvalue()))):
                Path(folder, "result").write_text("/* It has come as far as it can. */")
        finally:
            os._exit(0)
