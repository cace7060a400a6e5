"""setuptools' warning categories, which PYTHONWARNINGS and filters can select."""

from __future__ import annotations

import os
import sys
import time

from distutils._log import write_line
from pyext import _script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_shown: set[str] = set()


def _is_enforced(due_date: tuple[int, int, int]) -> bool:
    wish = os.environ.get("SETUPTOOLS_ENFORCE_DEPRECATION", "").lower()
    return wish in ("1", "ok", "on", "true") and tuple(due_date) < time.localtime()[:3]


class SetuptoolsWarning(UserWarning):
    """The base category. A subclass may keep the arguments of `emit` in these attributes."""

    _SUMMARY = _DETAILS = _SEE_URL = ""
    _DUE_DATE: tuple[int, int, int] | None = None

    @classmethod
    def emit(
        cls,
        summary: str | None = None,
        details: str | None = None,
        due_date: tuple[int, int, int] | None = None,
        see_docs: str | None = None,
        see_url: str | None = None,
        stacklevel: int = 2,
        **kwargs: Any,
    ) -> None:
        """Warn at the script's current line. `kwargs`, if any, fill `{fields}` in the texts."""
        text = "\n".join(
            (summary or cls._SUMMARY, details or cls._DETAILS, see_url or cls._SEE_URL)
        )
        lines = (text.format_map(kwargs) if kwargs else text).split("\n")
        cls._show("\n  ".join(filter(None, map(str.strip, lines))), None, due_date or cls._DUE_DATE)

    @classmethod
    def _show(
        cls,
        text: str,
        place: tuple[str, int] | None = None,
        due_date: tuple[int, int, int] | None = None,
    ) -> None:
        sys.audit("pyext.warning", cls, text, place)
        filename, line = place or _script.current_line()
        if due_date and _is_enforced(due_date):
            error = cls(text)
            vars(error)["pyext_message"] = f"{filename}:{line}: {text}"
            raise error
        if cls._has_filter():
            sys.modules["warnings"].warn_explicit(text, cls, str(filename), line)
        elif text not in _shown:
            _shown.add(text)
            write_line(f"{filename}:{line}: warning: {text}")

    @classmethod
    def _has_filter(cls) -> bool:
        """Only then is `warnings` worth its cost: showing one loads `re` and `tokenize`."""
        filters = getattr(sys.modules.get("warnings"), "filters", ())
        return any(issubclass(cls, category) for _, _, category, _, _ in filters)


class InformationOnly(SetuptoolsWarning):
    """Says what was done on the user's behalf; nothing needs to change."""


class SetuptoolsDeprecationWarning(SetuptoolsWarning):
    """Unlike DeprecationWarning, it is shown by default."""
