"""Carries out the repairs of the engine's table that change what a script finds around it.

Nothing here runs in a build that has not failed first.
"""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_done: set[tuple[str, str]] = set()


def apply(actions: list[tuple[str, str]]) -> None:
    for action in actions:
        if action not in _done:
            _done.add(action)
            module, _, function = f"{__name__}.{action[0]}".rpartition(".")
            getattr(import_module(module), function)(*filter(None, action[1:]))


def set_variable(assignment: str) -> None:
    name, _, value = assignment.partition("=")
    os.environ.setdefault(name, value)


class _AfterImport:
    """A finder that leaves the finding to the others, and calls back once the module has run."""

    def __init__(self, name: str, callback: Callable[[Any], object]) -> None:
        self.name, self.callback = name, callback

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.name or self not in sys.meta_path:
            return None
        from importlib.util import find_spec

        sys.meta_path.remove(self)
        try:
            spec = find_spec(name)
        finally:
            sys.meta_path.insert(0, self)
        if spec and spec.loader:
            loader: Any = _CallingLoader(spec.loader, self.callback)
            spec.loader = loader
        return spec


class _CallingLoader:
    def __init__(self, loader: Any, callback: Callable[[Any], object]) -> None:
        self._loader, self._callback = loader, callback

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        self._callback(sys.modules[module.__name__])


def after_import(name: str, callback: Callable[[Any], object]) -> None:
    if name in sys.modules:
        callback(sys.modules[name])
    else:
        sys.meta_path.insert(0, _AfterImport(name, callback))


def restore(owner: object, **names: object) -> None:
    """Give `owner` those of the attributes that it lacks."""
    for name, value in names.items():
        if not hasattr(owner, name):
            setattr(owner, name, value)


def new_module(name: str, **members: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[])
    parent, _, last = name.rpartition(".")
    if parent in sys.modules:
        setattr(sys.modules[parent], last, module)
    return module


class Alias:
    """A finder that makes a package and all below it a second name for another."""

    def __init__(self, name: str, real: Callable[[str], str | None]) -> None:
        self.name, self.real = name, real

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        from pyext._finder import AliasLoader

        if f"{name}.".startswith(f"{self.name}.") and (real := self.real(name[len(self.name) :])):
            loader: Any = AliasLoader(real)
            return ModuleSpec(name, loader)
        return None
