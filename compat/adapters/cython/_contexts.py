"""Keeps cythonize from loading Cython's built-in scopes until something is translated.

It makes a Context only to look for files, and for that imports most of the compiler. That takes two
fifths of a build whose translations all come from the cache.
"""

from __future__ import annotations

import builtins
import functools
import sys
from types import FunctionType, SimpleNamespace

from pyext.adapters.cython import _request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BUILTIN_SCOPE, _CYTHON_SCOPE = object(), object()
_PLACEHOLDERS = SimpleNamespace(
    Builtin=SimpleNamespace(builtin_scope=_BUILTIN_SCOPE),
    CythonScope=SimpleNamespace(create_cython_scope=lambda context: _CYTHON_SCOPE),
)


def _import(name: str, globals: Any, locals: Any, names: Any, level: int) -> Any:
    if (name, names, level) == ("", ("Builtin", "CythonScope"), 1):
        return _PLACEHOLDERS
    raise ImportError(name)


class _OnFirstUse:
    """Hidden by the instance's own attribute, once there is one."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, context: Any, owner: object) -> Any:
        complete(context)
        return getattr(context, "__dict__", {}).get(self.name)


def complete(context: Any) -> None:
    if pending := getattr(context, "__dict__", {}).pop("_pyext_pending_modules", None):
        compiler = __import__("Cython.Compiler", fromlist=["Builtin", "CythonScope"])
        context.modules = dict.fromkeys(pending, compiler.Builtin.builtin_scope)
        context.cython_scope = compiler.CythonScope.create_cython_scope(context)
        for name in [name for name, scope in pending.items() if scope is _CYTHON_SCOPE]:
            context.modules[name] = context.cython_scope


def adapt(context_class: Any) -> None:
    """A Cython whose constructor does anything else with those modules is left as it is."""
    start = context_class.__init__
    if type(start) is not FunctionType or start.__closure__:
        return
    scope = {**start.__globals__, "__builtins__": {**vars(builtins), "__import__": _import}}
    start_without = FunctionType(start.__code__, scope, None, start.__defaults__)

    @functools.wraps(start)
    def __init__(self: Any, *args: Any, **keywords: Any) -> None:
        is_in_cythonize = getattr(_request.memo, "call", None) is not None
        is_loaded = "Cython.Compiler.Builtin" in sys.modules
        if is_in_cythonize and not is_loaded and type(self) is context_class:
            try:
                start_without(self, *args, **keywords)
                if {*self.modules.values()} == {_BUILTIN_SCOPE, _CYTHON_SCOPE}:
                    self._pyext_pending_modules = self.modules
                    del self.modules, self.cython_scope
                    return
            except (ImportError, AttributeError, TypeError):
                pass
        start(self, *args, **keywords)

    context_class.__init__ = __init__
    context_class.modules = _OnFirstUse("modules")
    context_class.cython_scope = _OnFirstUse("cython_scope")
