"""Adapters that join third-party build helpers to pyext's job pool and cache.

`pyext._finder.ADAPTERS` names the module that each one follows.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


class AdaptingLoader:
    """Stands in for a module's own loader until the module has run."""

    def __init__(self, loader: Any, adapter: str) -> None:
        self._loader = loader
        self._adapter = adapter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._loader
        if module.__spec__ is not None:
            module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        __import__(f"{__name__}.{self._adapter}", fromlist=["adapt"]).adapt(module)


def adapted_spec(
    name: str, path: Sequence[str] | None, adapter: str, asker: object
) -> ModuleSpec | None:
    """What the finders besides `asker` make of `name`, with `adapter` to run after the import."""
    for finder in sys.meta_path:
        if finder is not asker and hasattr(finder, "find_spec"):
            spec = finder.find_spec(name, path)
            if spec is not None:
                loader: Any = AdaptingLoader(spec.loader, adapter)
                spec.loader = loader
                return spec
    return None
