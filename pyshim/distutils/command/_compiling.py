"""What build_ext, build_clib and config have in common."""

from __future__ import annotations

import os

from distutils.errors import DistutilsSetupError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A command's option, and the compiler's method that takes it.
SEARCH_OPTIONS = {
    "include_dirs": "set_include_dirs",
    "libraries": "set_libraries",
    "library_dirs": "set_library_dirs",
}
LINK_OPTIONS = {"rpath": "set_runtime_library_dirs", "link_objects": "set_link_objects"}


def pass_options(command: Any, compiler: Any, setters: dict[str, str]) -> None:
    for option, setter in setters.items():
        if (value := getattr(command, option)) is not None:
            getattr(compiler, setter)(value)


def pass_macros(command: Any, compiler: Any) -> None:
    for macro in command.define or ():
        compiler.define_macro(*macro)
    for name in command.undef or ():
        compiler.undefine_macro(name)


def as_list(value: Any, separator: str = os.pathsep, default: Any = None) -> Any:
    """An option that the command line gives as one string, and a script as a list."""
    if value is None:
        return default or []
    return value.split(separator) if isinstance(value, str) else value


def checked_sources(sources: Any, owner: str) -> list[Any]:
    if not isinstance(sources, (list, tuple)):
        raise DistutilsSetupError(
            f"{owner}: 'sources' must be a list of file names, not {sources!r}"
        )
    return list(sources)
