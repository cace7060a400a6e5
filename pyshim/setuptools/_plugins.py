"""Entry points of installed plug-ins, without the cost of `importlib.metadata`."""

from __future__ import annotations

import sys

from pyext._engine import installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class EntryPoint:
    def __init__(self, group: str, name: str, module: str, attr: str) -> None:
        self.group, self.name, self.module, self.attr = group, name, module, attr
        self.value = f"{module}:{attr}" if attr else module

    def load(self) -> Any:
        __import__(self.module)
        found: Any = sys.modules[self.module]
        for part in self.attr.split(".") if self.attr else ():
            found = getattr(found, part)
        return found


def search_path() -> list[str]:
    return [entry for entry in sys.path if isinstance(entry, str)]


def entry_points(group: str) -> list[EntryPoint]:
    """Return what is offered in `group` on `sys.path`, but not by setuptools or wheel."""
    found = installed.plugins(search_path(), group)
    return [EntryPoint(group, row.name, row.module, row.attribute) for row in found]
