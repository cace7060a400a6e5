"""Puts setuptools' classes in place of distutils', and finds the originals again."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__: list[str] = []

#: Each class of `setuptools`, and the modules in which it takes over the name.
_REBOUND = {
    "Command": ("distutils.core",),
    "Distribution": ("distutils.core", "distutils.dist", "distutils.cmd"),
    "Extension": ("distutils.core", "distutils.extension", "distutils.command.build_ext"),
}


def patch_all() -> None:
    for name, modules in _REBOUND.items():
        for module in filter(None, map(sys.modules.get, modules)):
            setattr(module, name, getattr(sys.modules["setuptools"], name))


def patch_func(replacement: Any, target_mod: Any, func_name: str) -> None:
    """Replace a function, remembering the first original as `replacement.unpatched`."""
    if not hasattr(replacement, "unpatched"):
        replacement.unpatched = getattr(target_mod, func_name)
    setattr(target_mod, func_name, replacement)


def get_unpatched_function(candidate: Any) -> Any:
    return candidate.unpatched


def get_unpatched_class(cls: type) -> type:
    return next(base for base in cls.__mro__ if base.__module__.partition(".")[0] != "setuptools")


def get_unpatched(item: Any) -> Any:
    return get_unpatched_class(item) if isinstance(item, type) else getattr(item, "unpatched", None)
