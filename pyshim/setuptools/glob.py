"""Python's `glob`, except that wildcards also match names that start with a dot."""

from __future__ import annotations

import os

from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["escape", "glob", "iglob"]


def _like(model: Any, text: str) -> Any:
    return os.fsencode(text) if isinstance(model, bytes) else text


def glob(pathname: Any, recursive: Any = False) -> list[Any]:
    return [
        _like(pathname, path)
        for path in files.glob(os.fsdecode(pathname), bool(recursive), hidden=True)
    ]


def iglob(pathname: Any, recursive: Any = False) -> Iterator[Any]:
    return iter(glob(pathname, recursive))


def has_magic(s: Any) -> bool:
    return files.has_magic(s)


def escape(pathname: Any) -> Any:
    return _like(pathname, files.escape(os.fsdecode(pathname)))


def _names_in(dirname: Any, pattern: Any, recursive: bool) -> list[Any]:
    folder = os.path.join(os.fsdecode(dirname), "")
    found = glob(files.escape(folder) + os.fsdecode(pattern), recursive)
    return [_like(pattern, path[len(folder) :]) for path in found]


def glob0(dirname: Any, basename: Any) -> list[Any]:
    return _names_in(dirname, escape(basename), False)


def glob1(dirname: Any, pattern: Any) -> list[Any]:
    return _names_in(dirname, pattern, False)


def glob2(dirname: Any, pattern: Any) -> Iterator[Any]:
    return iter([pattern[:0], *filter(None, _names_in(dirname, pattern, True))])
