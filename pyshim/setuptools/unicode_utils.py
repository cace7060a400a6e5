"""File names as Unicode."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def normalize(text: Any) -> Any:
    """The composed form (NFC) of a string. Anything else is returned as it is."""
    from unicodedata import normalize as to_form

    return to_form("NFC", text) if isinstance(text, str) else text


def decompose(path: Any) -> Any:
    """The decomposed form (NFD) of a string, or of bytes that are UTF-8."""
    from unicodedata import normalize as to_form

    if isinstance(path, str):
        return to_form("NFD", path)
    text = _try_decode(path, "utf-8")
    return path if text is None else to_form("NFD", text).encode()


def filesys_decode(path: Any) -> str | None:
    """A path as text; None for bytes in neither the file system's encoding nor UTF-8."""
    if isinstance(path, str):
        return path
    text = _try_decode(path, sys.getfilesystemencoding())
    return _try_decode(path, "utf-8") if text is None else text


def _try_decode(raw: bytes, encoding: str) -> str | None:
    try:
        return str(raw, encoding)
    except UnicodeError:
        return None


def try_encode(string: str, enc: str) -> bytes | None:
    try:
        return bytes(string, enc)
    except UnicodeError:
        return None
