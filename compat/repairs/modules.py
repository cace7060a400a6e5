"""Modules that have left Python's library, and the old ways to find and load a module."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module, machinery, util
from types import ModuleType
from typing import Any

from pyext._process import PACKAGE
from pyext.repairs import Alias, new_module, restore

# They are not on sys.path, where `try: import imp` would find them in every build.
_BACKPORTS = os.path.join(PACKAGE, "_backports")
_NEEDS = {"imp": ["zombie_imp"], "asynchat": ["asyncore"], "smtpd": ["asynchat", "asyncore"]}
_RENAMED = {
    "dummy_threading": "threading",
    "_dummy_thread": "_thread",
    "sre_compile": "re._compiler",
    "sre_constants": "re._constants",
    "sre_parse": "re._parser",
}


class BackportFinder:
    names: set[str] = set()

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        return machinery.PathFinder.find_spec(name, [_BACKPORTS]) if name in cls.names else None


def supply(name: str) -> None:
    if BackportFinder not in sys.meta_path:
        sys.meta_path.append(BackportFinder)
    warnings.filterwarnings("ignore", f".*{name}.* removed in Python", DeprecationWarning)
    if name in _RENAMED:
        sys.meta_path.append(Alias(name, lambda rest: _RENAMED[name] + rest))
    elif name == "lib2to3":
        sys.meta_path.insert(0, Alias(name, _in_fissix))
    else:
        BackportFinder.names |= {name, *_NEEDS.get(name, ())}


def _in_fissix(rest: str) -> str:
    """fissix would keep its parsed grammar in the user's home."""
    if "fissix" not in sys.modules:
        import tempfile

        BackportFinder.names.add("fissix")
        users = sys.modules.get("appdirs")
        with tempfile.TemporaryDirectory() as folder:
            new_module("appdirs", user_cache_dir=lambda *names, **options: folder)
            try:
                import_module("fissix.pygram")
            finally:
                del sys.modules["appdirs"]
                sys.modules.update({"appdirs": users} if users else {})
    return "fissix" + rest


def _find_loader(name: str, path: Sequence[str] | None = None) -> Any:
    try:
        spec = machinery.PathFinder.find_spec(name, path) if path else util.find_spec(name)
    except (ModuleNotFoundError, ValueError):
        return None
    return spec and spec.loader


def _get_loader(module: Any) -> Any:
    return _find_loader(module) if isinstance(module, str) else module.__loader__


def _find_module(finder: Any, name: str, path: object = None) -> Any:
    spec = finder.find_spec(name)
    return spec and spec.loader


def _load_module(loader: Any, name: str | None = None) -> ModuleType:
    spec = util.spec_from_loader(name or loader.name, loader)
    assert spec
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def restore_import_system() -> None:
    import importlib.abc
    import pkgutil
    import zipimport

    dummies = {name: type(name, (), {}) for name in ("ImpImporter", "ImpLoader")}
    restore(pkgutil, find_loader=_find_loader, get_loader=_get_loader, **dummies)
    restore(importlib, find_loader=_find_loader)
    restore(importlib.abc, Finder=type("Finder", (), {}))
    for finder in machinery.FileFinder, zipimport.zipimporter:
        restore(finder, find_module=_find_module)
    restore(machinery.SourceFileLoader, load_module=_load_module)
