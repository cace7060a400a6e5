"""Helpers that do nothing except on Windows."""

from __future__ import annotations

from collections.abc import Callable


def windows_only(func: Callable[..., object]) -> Callable[..., None]:
    return lambda *args, **kwargs: None


def hide_file(path: str) -> None:
    """On Linux, only its name can hide a file."""
