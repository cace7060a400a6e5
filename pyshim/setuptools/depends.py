"""Finding out whether a module is installed, and its version, without importing it."""

from __future__ import annotations

import contextlib
import dis
import importlib.machinery
import importlib.util
import itertools
from types import CodeType
from typing import Any

__all__ = ["Require", "extract_constant", "find_module", "get_module_constant"]

PY_SOURCE, PY_COMPILED, C_EXTENSION, C_BUILTIN, PY_FROZEN = 1, 2, 3, 6, 7
_KINDS = {".py": ("r", PY_SOURCE), ".pyc": ("rb", PY_COMPILED), ".so": ("rb", C_EXTENSION)}


def _find_spec(module: str, paths: list[str] | None) -> Any:
    if paths is None:
        return importlib.util.find_spec(module)
    return importlib.machinery.PathFinder.find_spec(module, paths)


def _find_present(module: str, paths: list[str] | None) -> Any:
    """Like `_find_spec`, but None also if a package above the module is missing."""
    try:
        return _find_spec(module, paths)
    except ImportError:
        return None


def find_module(
    module: str, paths: list[str] | None = None
) -> tuple[Any, Any, tuple[str, str, int]]:
    """Return `(open file, path, (suffix, mode, kind))`, as `imp.find_module` once did."""
    if (spec := _find_spec(module, paths)) is None:
        raise ImportError(f"no module named {module!r}", name=module)
    for suffix, (mode, kind) in _KINDS.items():
        if spec.has_location and spec.origin.endswith(suffix):
            file = None if kind == C_EXTENSION else open(spec.origin, mode)  # noqa: SIM115
            return file, spec.origin, (suffix, mode, kind)
    return None, None, ("", "", {"frozen": PY_FROZEN, "built-in": C_BUILTIN}.get(spec.origin, -1))


def maybe_close(f: Any) -> Any:
    return contextlib.closing(f) if f else contextlib.nullcontext()


def extract_constant(code: CodeType, symbol: str, default: Any = -1) -> Any:
    """Return the constant first assigned to `symbol`; `default` if it is computed, else None."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for load, store in itertools.pairwise(steps):
        if store.opname in ("STORE_NAME", "STORE_GLOBAL") and store.argval == symbol:
            return load.argval if load.opname in ("LOAD_CONST", "LOAD_SMALL_INT") else default
    return None


def get_module_constant(
    module: str, symbol: str, default: Any = -1, paths: list[str] | None = None
) -> Any:
    """Like `extract_constant`, for a module's source. Only a compiled module is loaded."""
    if (spec := _find_present(module, paths)) is None:
        return None
    if code := _code_of(spec):
        return extract_constant(code, symbol, default)
    return getattr(importlib.util.module_from_spec(spec), symbol, None)


def _code_of(spec: Any) -> CodeType | None:
    """A file is read as it is, whichever import hook has found it."""
    if spec.has_location and spec.origin.endswith(".py"):
        with open(spec.origin, "rb") as source:
            return compile(source.read(), spec.origin, "exec", dont_inherit=True)
    if spec.has_location and spec.origin.endswith(".pyc"):
        return importlib.machinery.SourcelessFileLoader(spec.name, spec.origin).get_code(spec.name)
    return spec.loader.get_code(spec.name) if hasattr(spec.loader, "get_code") else None


class Require:
    """A module that must be present, perhaps in at least a given version."""

    def __init__(
        self,
        name: str,
        requested_version: Any,
        module: str,
        homepage: str = "",
        attribute: str | None = None,
        format: Any = None,
    ) -> None:
        if requested_version is not None and format is None:
            from packaging.version import Version

            format = Version
        self.name, self.module, self.homepage, self.format = name, module, homepage, format
        self.requested_version = format(requested_version) if format else requested_version
        self.attribute = attribute or ("__version__" if format else None)

    def full_name(self) -> str:
        wanted = self.requested_version
        return self.name if wanted is None else f"{self.name}-{wanted}"

    def version_ok(self, version: Any) -> bool:
        if not (self.attribute and self.format):
            return True
        return str(version) != "unknown" and bool(self.format(version) >= self.requested_version)

    def get_version(self, paths: list[str] | None = None, default: Any = "unknown") -> Any:
        """Return the installed version, `default` if it cannot be told, or None if absent."""
        if self.attribute is None:
            return default if _find_present(self.module, paths) else None
        found = get_module_constant(self.module, self.attribute, default, paths)
        return found if found in (None, default) or not self.format else self.format(found)

    def is_present(self, paths: list[str] | None = None) -> bool:
        return self.get_version(paths) is not None

    def is_current(self, paths: list[str] | None = None) -> bool:
        found = self.get_version(paths)
        return found is not None and self.version_ok(str(found))
