"""`setup` and `Extension`."""

from __future__ import annotations

from typing import Any

import setuptools
from distutils.core import Command as Command
from pyext.repairs.numpy_distutils import commands

_FORTRAN_OPTIONS = (
    "f2py_options",
    "module_dirs",
    "extra_f77_compile_args",
    "extra_f90_compile_args",
)
numpy_cmdclass: dict[str, Any] = {}


class Extension(setuptools.Extension):
    """Its sources may also be Fortran, f2py's signatures, and functions that make sources."""

    def __init__(self, name: str, sources: Any, *arguments: Any, **options: Any) -> None:
        for option in (*_FORTRAN_OPTIONS, "extra_c_compile_args", "extra_cxx_compile_args"):
            setattr(self, option, list(options.pop(option, None) or ()))
        given = {key: value for key, value in options.items() if value is not None}
        super().__init__(
            name, [each for each in sources if not callable(each)], *arguments, **given
        )
        self.source_makers = list(filter(callable, sources))


def _merge(attrs: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if isinstance(value, list):
            attrs[key] = [
                *(attrs.get(key) or ()),
                *(v for v in value if v not in (attrs.get(key) or ())),
            ]
        elif isinstance(value, dict):
            attrs[key] = value | (attrs.get(key) or {})
        elif value and not attrs.get(key):
            attrs[key] = value


def setup(**attrs: Any) -> Any:
    if configuration := attrs.pop("configuration", None):
        made = configuration()
        _merge(attrs, made.todict() if hasattr(made, "todict") else made)
    # An extension may describe a library in place of naming it.
    libraries = list(attrs.get("libraries") or ())
    for extension in attrs.get("ext_modules") or ():
        libraries += [each for each in extension.libraries if isinstance(each, tuple)]
        extension.libraries = [
            each[0] if isinstance(each, tuple) else each for each in extension.libraries
        ]
    attrs["libraries"] = [each for each in libraries if isinstance(each, tuple)] or None
    # These go beside the packages, not below the prefix.
    data_files = attrs.pop("data_files", None) or []
    attrs.setdefault("packages", [])
    attrs["cmdclass"] = commands.extended(attrs.get("cmdclass") or {}, data_files)
    return setuptools.setup(**attrs)
