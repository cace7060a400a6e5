"""The description of one extension module."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LISTS = (
    *("include_dirs", "define_macros", "undef_macros"),
    *("library_dirs", "libraries", "runtime_library_dirs"),
    *("extra_objects", "extra_compile_args", "extra_link_args"),
    *("export_symbols", "swig_opts", "depends"),
)
_OPTIONS = (*_LISTS, "language", "optional")
_safe = ("name", "sources", *_OPTIONS)


def _source_list(name: str, sources: Any) -> list[str]:
    try:
        if not isinstance(sources, str):
            return [os.fspath(source) for source in sources]
    except TypeError:
        pass
    raise TypeError(f"Extension {name!r}: 'sources' must be a list of paths, not {sources!r}")


class _DataclassAttribute:
    """Lets `dataclasses` work on extensions, without the cost of importing it for each build."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> Any:
        from dataclasses import field, make_dataclass

        fields: list[Any] = [("name", str), ("sources", list)]
        fields += [(key, list, field(default_factory=list)) for key in _LISTS]
        fields += [("language", str, None), ("optional", bool, False)]
        return getattr(make_dataclass("Extension", fields), self.name)


class Extension:
    """Options may be given by position, in the order of `_OPTIONS`, or by keyword.

    Apart from `sources`, the lists are the caller's own: scripts go on editing them, and share them
    between extensions. Names and paths are not checked, because Cython takes them as patterns.
    """

    language: str | None = None
    optional = False
    __dataclass_fields__ = _DataclassAttribute()
    __dataclass_params__ = _DataclassAttribute()

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __init__(self, name: str, sources: Any, *args: Any, **options: Any) -> None:
        if not isinstance(name, str):
            raise TypeError(f"an Extension's 'name' must be a string, not {name!r}")
        sys.audit("pyext.extension", self)
        self.name = name
        self.sources = _source_list(name, sources)
        options.update(
            (key, value) for key, value in zip(_OPTIONS, args, strict=False) if value is not None
        )
        defaults: dict[str, Any] = {key: [] for key in _LISTS}
        defaults.update(language=None, optional=False)
        for key, default in defaults.items():
            given = options.pop(key, None)
            setattr(self, key, default if given is None else given)
        if options:
            import warnings

            warnings.warn(
                f"Extension {name!r} ignores unknown options: {', '.join(map(repr, options))}",
                stacklevel=2,
            )

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(getattr(self, key) == getattr(other, key) for key in _safe)

    # Cython puts extensions into sets, which setuptools 84's no longer allow.
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        settings = ", ".join(f"{key}={getattr(self, key, None)!r}" for key in _safe)
        return f"{type(self).__qualname__}({settings})"


# Importing setuptools rebinds `Extension` to its subclass.
_AnyExtension = Extension


def read_setup_file(filename: Any) -> list[Extension]:
    """The extensions of a file in the format of CPython's `Modules/Setup`."""
    from distutils.sysconfig import _logical_lines
    from pyext._engine import toolchain

    modules = toolchain.setup_file_modules(filename, _logical_lines(filename), os.environ)
    return [Extension(**module) for module in modules]
