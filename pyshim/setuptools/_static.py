"""Marks the values that came from a config file, and so need no `Dynamic:` field (PEP 643).

A script that replaces such a value, or changes it in place, makes it dynamic.
"""

from __future__ import annotations

from pyext import _packaging
from setuptools.warnings import SetuptoolsDeprecationWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Static:
    _mutated_ = False


class Str(str, Static):
    pass


class Tuple(tuple, Static):  # type: ignore[type-arg]
    pass


class List(list, Static):  # type: ignore[type-arg]
    pass


class Dict(dict, Static):  # type: ignore[type-arg]
    pass


class SpecifierSet(_packaging.SpecifierSet, Static):
    """Leaves the rules for pre-releases to `packaging`, which few scripts have to load."""

    def _in_packaging(self) -> Any:
        from packaging import specifiers

        return specifiers.SpecifierSet(str(self))

    @property
    def prereleases(self) -> Any:
        return self._in_packaging().prereleases

    def contains(self, *args: Any, **kwargs: Any) -> Any:
        return self._in_packaging().contains(*args, **kwargs)

    def filter(self, *args: Any, **kwargs: Any) -> Any:
        return self._in_packaging().filter(*args, **kwargs)


def _noting_change(change: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Static, /, *args: Any, **kwargs: Any) -> Any:
        self._mutated_ = True
        SetuptoolsDeprecationWarning.emit(
            "a value from a config file is changed in place; assign a changed copy instead",
            due_date=(2025, 10, 10),
        )
        return change(self, *args, **kwargs)

    return method


def _watch(container: type, methods: str) -> None:
    for name in ("__delitem__", "__setitem__", "clear", "pop", *methods.split()):
        setattr(container, name, _noting_change(getattr(container, name)))


_watch(List, "__iadd__ append extend insert remove reverse")
_watch(Dict, "__ior__ popitem setdefault update")

_MARKED_TYPES: dict[type, type] = {str: Str, tuple: Tuple, list: List, dict: Dict}


def attempt_conversion(value: Any) -> Any:
    """Return `value` marked as static, if its type can carry the mark."""
    marked = _MARKED_TYPES.get(type(value))
    return marked(value) if marked else value


def is_static(value: object) -> bool:
    return isinstance(value, Static) and not value._mutated_


def marked_like(original: object, value: Any) -> Any:
    """Return `value`, static if `original` is."""
    return attempt_conversion(value) if is_static(original) else value
