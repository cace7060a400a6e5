"""Tells the repairs why a translation has failed."""

from __future__ import annotations

import contextlib
import functools
import io
import sys
from typing import Any

from pyext import _attempt
from pyext._engine import old_cython
from pyext.adapters.cython import _worker


class _Signs:
    #: Of the Cython that the project is for. A translation may replace the C that was the sign.
    has_any = False


class _Copying(io.TextIOBase):
    def __init__(self, stream: Any) -> None:
        self.stream, self.text = stream, ""

    def write(self, text: str) -> int:
        self.text += text
        return int(self.stream.write(text) or 0)

    def flush(self) -> None:
        self.stream.flush()


def noting_errors(run_pipeline: Any, own_pipeline: Any) -> Any:
    """`own_pipeline` is Cython's, without the cache."""

    @functools.wraps(run_pipeline)
    def call(source: Any, options: Any, full_module_name: Any = None, context: Any = None) -> Any:
        if _worker.current or not _attempt.Current.record:
            return run_pipeline(source, options, full_module_name, context)
        old_cython.before_translating(source)
        _Signs.has_any = _Signs.has_any or not old_cython.is_a_guess(source)
        with contextlib.redirect_stderr(_Copying(sys.stderr)) as copy:
            result = run_pipeline(source, options, full_module_name, context)
        if result.num_errors or not _Signs.has_any:
            from pyext.repairs.cython.trials import Translation

            translation = Translation(own_pipeline, source, options, full_module_name)
            if result.num_errors:
                translation.note_failure(copy.text)
            else:
                translation.refuse_if_ambiguous(result)
        return result

    return call
