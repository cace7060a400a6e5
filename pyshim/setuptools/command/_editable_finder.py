"""Finds the modules of a project that pyext installed in editable mode.

pyext installs a copy of this file, and adds to its end where the modules are.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, all_suffixes
from importlib.util import spec_from_file_location

#: A package's folder, or a module's file without its suffix.
MAPPING: dict[str, str] = {}
#: Stands on sys.path, and in the `__path__` of namespace packages, to bring searches here.
MARKER = f"{__name__}.__path_hook__"


def _regular_spec(name: str) -> ModuleSpec | None:
    if name in MAPPING:
        for stem in (os.path.join(MAPPING[name], "__init__"), MAPPING[name]):
            for file in filter(os.path.isfile, (stem + suffix for suffix in all_suffixes())):
                return spec_from_file_location(name, file)
    return None


def _namespace_spec(name: str) -> ModuleSpec | None:
    folders = [MAPPING[name]] if os.path.isdir(MAPPING.get(name, "")) else []
    if not folders and not any(mapped.startswith(f"{name}.") for mapped in MAPPING):
        return None
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [*folders, MARKER]
    return spec


class MarkerFinder:
    """Only a finder for a path entry can add a portion to a namespace that others share."""

    @classmethod
    def hook(cls, entry: str) -> type[MarkerFinder]:
        if entry != MARKER:
            raise ImportError(entry)
        return cls

    @staticmethod
    def find_spec(name: str, target: object = None) -> ModuleSpec | None:
        return _regular_spec(name) or _namespace_spec(name)


class LastFinder:
    """For what lies outside the `__path__` of its parent package."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        found = MarkerFinder.find_spec(name)
        if not found and parent in MAPPING:
            return PathFinder.find_spec(name, [MAPPING[parent]])
        return found


def install() -> None:
    if LastFinder not in sys.meta_path:
        sys.meta_path.append(LastFinder)
        sys.path_hooks.insert(0, MarkerFinder.hook)
        sys.path.append(MARKER)
