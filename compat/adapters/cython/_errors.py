"""Tells the repairs why a translation has failed."""

from __future__ import annotations

import contextlib
import functools
import io
import re
import sys
from typing import Any

from pyext._engine import repairs
from pyext.adapters.cython import _worker


class _Copying(io.TextIOBase):
    def __init__(self, stream: Any) -> None:
        self.stream, self.text = stream, ""

    def write(self, text: str) -> int:
        self.text += text
        return int(self.stream.write(text) or 0)

    def flush(self) -> None:
        self.stream.flush()


def noting_errors(run_pipeline: Any) -> Any:
    @functools.wraps(run_pipeline)
    def call(source: Any, *arguments: Any, **options: Any) -> Any:
        if _worker.current:
            return run_pipeline(source, *arguments, **options)
        with contextlib.redirect_stderr(_Copying(sys.stderr)) as copy:
            result = run_pipeline(source, *arguments, **options)
        if result.num_errors:
            errors = re.findall(r"(?m)^(?!warning|performance)(\S+:\d+):\d+: (.*)", copy.text)
            repairs.note_cython_error(*(errors or [(str(source), "Cython has failed")])[0])
        return result

    return call
