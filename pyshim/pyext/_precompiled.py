"""Loads the modules that an optimised build has compiled into one file; see cmake/precompile.py.

This module is a finder. It is short, since an installer need not have written its .pyc file.
"""

import _imp
import marshal
import posix
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

PACKAGE = __file__.rpartition("/")[0]


def read(start: int, end: int) -> bytes:
    """A build needs a third of the file, and reading it all takes longer."""
    file = posix.open(f"{PACKAGE}/_modules.{sys.implementation.cache_tag}", posix.O_RDONLY)
    try:
        return posix.pread(file, end - start, start)
    finally:
        posix.close(file)


try:
    BODY_AT = 4 + int.from_bytes(read(0, 4), "little")
    INDEX: "dict[str, tuple[str, int, int]]" = marshal.loads(read(4, BODY_AT))
except FileNotFoundError:
    INDEX = {}


class Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> "CodeType | None":
        if not (entry := INDEX.get(fullname)):
            return super().get_code(fullname)
        code: CodeType = marshal.loads(read(BODY_AT + entry[1], BODY_AT + entry[2]))
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code


def spec(name: str, loader: "type[Loader]") -> "ModuleSpec | None":
    if not (entry := INDEX.get(name)):
        return None
    source = f"{PACKAGE}/{entry[0]}"
    found = ModuleSpec(name, loader(name, source), origin=source)
    found.has_location, found.cached = True, ""
    if source.endswith("/__init__.py"):
        found.submodule_search_locations = [source.rpartition("/")[0]]
    return found


def find_spec(name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
    return spec(name, Loader)
