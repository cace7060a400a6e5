"""Puts everything that steers a translation, apart from files, into lines for the cache key."""

from __future__ import annotations

import copy
import functools
import os
import sys
import threading
from types import BuiltinFunctionType, FunctionType, ModuleType

from pyext._engine import translations as engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

_PROGRAM_FOLDERS = ("", "Compiler", "Plex", "Tempita", "Utility")
_MODULES_OF_SETTINGS = ("Options", "DebugFlags", "Naming")
_PLACE_OPTIONS = ("output_file", "output_dir", "build_dir", "working_path")
# These have done their work before the translation starts.
_SPENT_OPTIONS = ("create_extension", "cache", "timestamps")
# These write files by ways that a worker cannot follow.
_UNSUPPORTED_OPTIONS = ("gdb_debug", "depfile")
_TRUSTED_PACKAGES = {"Cython", "cython", "pyext", *sys.stdlib_module_names} - {"__main__"}

# While `shared` is a list, no code of the script runs between translations on this thread.
memo = threading.local()


class Unsupported(Exception):
    """The translation must run in the script's process, and cannot be kept."""


def describe(source: Any, options: Any, name: Any, context: Any = None) -> dict[str, Any]:
    main = sys.modules["Cython.Compiler.Main"]
    if context is not None and (
        type(context) is not main.Context or context.options is not options
    ):
        raise Unsupported("the script's own Context")
    return _describe(source, vars(options), name, main.Errors.LEVEL)


def describe_next(variables: Mapping[str, Any]) -> dict[str, Any]:
    """What `describe` will give for the source that cythonize is looking at, from its locals."""
    options = copy.copy(variables["options"])
    options.output_file = variables["c_file"]
    options.embedded_metadata = variables["module_metadata"].get(variables["m"].name)
    options.compiler_directives = dict(options.compiler_directives)
    options.configure_language_defaults(os.path.splitext(variables["source"])[1][1:])
    level = 0 if variables["show_all_warnings"] else sys.modules["Cython.Compiler.Errors"].LEVEL
    return _describe(variables["source"], vars(options), variables["full_module_name"], level)


def _describe(source: Any, options: dict[str, Any], name: Any, level: int) -> dict[str, Any]:
    for option in _UNSUPPORTED_OPTIONS:
        if options.get(option):
            raise Unsupported(option)
    values = {key: value for key, value in options.items() if key not in _SPENT_OPTIONS}
    places = [f"{key}={values.pop(key, None)}" for key in _PLACE_OPTIONS]
    places += [f"include_path={folder}" for folder in values.pop("include_path")]
    places += [f"sys.path={folder}" for folder in sys.path]
    # A `.py` source leaves this directive behind for those that follow it.
    defaults = sys.modules["Cython.Compiler.Options"].get_directive_defaults()
    values["compiler_directives"] = {
        "binding": defaults["binding"],
        **values["compiler_directives"],
    }
    settings = [*_shared_lines(), f"module={name}", f"warning level={level}", *_lines("", values)]
    return {"source": source, "settings": settings, "places": places}


def _shared_lines() -> list[str]:
    lines: list[str] = getattr(memo, "shared", None) or []
    if not lines:
        _refuse_patches()
        pythran = getattr(sys.modules.get("pythran"), "__version__", None)
        # A release translates with its oldest Python for all, as for an sdist.
        python = os.environ.get("PYEXT_CYTHON_PYTHON") or sys.hexversion
        lines = [f"Cython={_fingerprint()}", f"Python={python}", f"pythran={pythran}"]
        for name in _MODULES_OF_SETTINGS:
            members = vars(sys.modules[f"Cython.Compiler.{name}"])
            lines += _lines(f"{name}.", {k: v for k, v in members.items() if k[:2] != "__"})
        if getattr(memo, "shared", None) is not None:
            memo.shared = lines
    return lines


@functools.cache
def _fingerprint() -> str:
    package = sys.modules["Cython"]
    folders = [os.path.join(package.__path__[0], folder) for folder in _PROGRAM_FOLDERS]
    return f"{package.__version__} {engine.fingerprint(folders)}"


def _refuse_patches() -> None:
    """A script's code inside the compiler is in no key, and expects to run in its process."""
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("Cython.Compiler.", "Cython.Utils")):
            for name, member in list(vars(module).items()):
                is_class = isinstance(member, type) and member.__module__ == module_name
                for part in vars(member).values() if is_class else (member,):
                    if isinstance(part, (FunctionType, type)) and _is_foreign(part):
                        raise Unsupported(f"{module_name}.{name} is patched")


def _is_foreign(code: Any) -> bool:
    # functools.wraps copies __module__, but not the globals.
    home = code.__module__ if isinstance(code, type) else code.__globals__.get("__name__")
    package = str(home or "Cython").partition(".")[0]
    return package not in _TRUSTED_PACKAGES and not package.startswith(("_cython_", "namedtuple_"))


def _lines(prefix: str, values: Mapping[Any, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict) and "." not in prefix[:-1]:
            yield from sorted(_lines(f"{prefix}{name}.", value))
        else:
            yield f"{prefix}{name}={_spelling(value)}"


def _spelling(value: Any) -> str:
    """Like repr, but the same in every process."""
    if value is None or isinstance(value, (str, bytes, int, float, complex, range, os.PathLike)):
        return repr(value)
    if isinstance(value, (list, tuple, set, frozenset, dict)):
        parts = [*map(_spelling, value.items() if isinstance(value, dict) else value)]
        ordered = sorted(parts) if isinstance(value, (set, frozenset)) else parts
        return f"{type(value).__name__}({', '.join(ordered)})"
    if isinstance(value, (type, FunctionType)) and not _is_foreign(value):
        return value.__name__
    if isinstance(value, (ModuleType, BuiltinFunctionType)):
        return value.__name__
    if type(value).__module__.startswith(("Cython.", "_cython_", "__future__")):
        return type(value).__name__ + _spelling(getattr(value, "__dict__", None))
    raise Unsupported(f"a setting holds a {type(value).__name__}")
