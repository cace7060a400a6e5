"""Extensions given as `(name, {...})`, the form that came before the Extension class."""

from __future__ import annotations

from typing import Any

from distutils import extension, log
from distutils.errors import DistutilsSetupError

_SAME_KEYS = (
    "include_dirs",
    "library_dirs",
    "libraries",
    "extra_objects",
    "extra_compile_args",
    "extra_link_args",
)


def _is_module_name(name: object) -> bool:
    return isinstance(name, str) and all(part.isidentifier() for part in name.split("."))


def as_extension(entry: Any) -> extension.Extension:
    match entry:
        case tuple((name, {"sources": sources} as info)) if _is_module_name(name):
            log.warn("ext_modules: %r is given as a tuple; use Extension(...) instead", name)
        case _:
            raise DistutilsSetupError(f"'ext_modules' must hold Extension instances, not {entry!r}")
    macros = info.get("macros") or []
    if not all(isinstance(macro, tuple) and len(macro) in (1, 2) for macro in macros):
        raise DistutilsSetupError(
            f"extension {name!r}: 'macros' must hold (name,) or (name, value)"
        )
    return extension.Extension(
        name,
        sources,
        define_macros=[macro for macro in macros if len(macro) == 2],
        undef_macros=[macro[0] for macro in macros if len(macro) == 1],
        runtime_library_dirs=info.get("rpath"),
        **{key: info.get(key) for key in _SAME_KEYS},
    )
