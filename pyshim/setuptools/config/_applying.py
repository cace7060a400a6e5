"""What applying setup.cfg and applying pyproject.toml have in common."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType
    from typing import Any


def assign(target: Any, attribute: str, value: Any) -> None:
    """Set an attribute, through its `set_` method if it has one."""
    if setter := getattr(target, f"set_{attribute}", None):
        setter(value)
    else:
        setattr(target, attribute, value)


def attempt(ignore_errors: bool, action: Callable[..., Any], *args: Any) -> Any:
    """Return what `action` does, or None if it fails and errors are to be ignored."""
    try:
        return action(*args)
    except Exception:
        if not ignore_errors:
            raise
    return None


class Blame:
    """Names the setting whose module or attribute is missing.

    A failure inside the project's own module keeps its traceback.
    """

    def __init__(self, describe_setting: Callable[[], str]) -> None:
        self._describe_setting = describe_setting

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: object, traceback: TracebackType | None) -> None:
        from pyext._script import is_own

        while traceback and is_own(traceback.tb_frame):
            traceback = traceback.tb_next
        if isinstance(error, (ImportError, AttributeError)) and traceback is None:
            vars(error)["pyext_message"] = f"{self._describe_setting()}: {error}"


class WorkingDirectory:
    """Makes `folder` the current directory for the length of a `with` block."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        self._previous = os.getcwd()
        os.chdir(self._folder)

    def __exit__(self, *exception: object) -> None:
        os.chdir(self._previous)
