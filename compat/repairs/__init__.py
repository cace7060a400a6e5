"""Carries out the repairs of the engine's table that change what a script finds around it.

Nothing here runs in a build that has not failed first.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# The module and the function for each repair. Those for compiles are the engine's alone.
_HOMES = {
    "removed-module": "modules.supply",
    "configparser": "library.restore_configparser",
    "collections": "library.restore_collections",
    "ast": "library.restore_ast",
    "inspect": "library.restore_inspect",
    "platform": "library.restore_platform",
    "import-system": "modules.restore_import_system",
    "removed-function": "functions.restore",
    "exec-locals": "language.share_locals",
    "re": "language.relax_patterns",
    "open-mode": "language.accept_universal_newlines",
    "config-var": "language.restore_so",
    "stale-cython": "cython.use_old_defaults",
    "cython-0.29": "cython.use_old_defaults",
    "cython-names": "cython.declare_old_names",
    "cython-build-ext": "cython.use_old_build_ext",
    "numpy-distutils": "numpy_distutils.install",
    "pip-internals": "pip.restore",
    "setuptools-names": "setuptools_names.restore",
    "flat-layout": "keywords.discover_nothing",
    "version": "keywords.accept_any_version",
    "specifier": "keywords.accept_old_specifiers",
    "absolute-source": "keywords.accept_absolute_paths",
    "project-table": "keywords.ignore_project_table",
    "builtins-module": "keywords.expose_builtins",
}
_done: set[tuple[str, str]] = set()


def apply(repairs: list[tuple[str, str]]) -> None:
    for name, subject in repairs:
        if name == "cmake-minimum":
            os.environ.setdefault("CMAKE_POLICY_VERSION_MINIMUM", "3.5")
        elif (home := _HOMES.get(name)) and (home, subject) not in _done:
            _done.add((home, subject))
            module, function = home.split(".")
            arguments = [subject.partition(" since ")[0]] if subject else []
            getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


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
