"""Turns what went wrong inside setup() into one message and exit status 1."""

from __future__ import annotations

import os

import distutils.core
from distutils.errors import CCompilerError, DistutilsError, DistutilsFileError, DistutilsSetupError
from pyext import _script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _is_name(item: Any) -> bool:
    return isinstance(item, str)


def _is_path(item: Any) -> bool:
    return isinstance(item, (str, os.PathLike))


def _list_of(accepts: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, (list, tuple, set)) and all(map(accepts, value))


def _dict_of(accepts: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(accepts, value.values()))


def _is_pair(item: Any) -> bool:
    return isinstance(item, (list, tuple)) and len(item) == 2 and _is_path(item[0])


def _is_data_entry(item: Any) -> bool:
    return _is_path(item) or (_is_pair(item) and _list_of(_is_path)(item[1]))


_TEXT_FIELDS = (
    "name", "author", "author_email", "maintainer", "maintainer_email", "url", "download_url",
    "license", "description", "long_description", "long_description_content_type", "ext_package",
)  # fmt: skip

#: The usual shape of each keyword that setuptools does not check. Odd values often work, so these
#: only explain a failure and never cause one.
_SHAPES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(_TEXT_FIELDS, ("a string", _is_name)),
    **dict.fromkeys(
        ("packages", "py_modules", "requires", "provides", "obsoletes"),
        ("a list of names", _list_of(_is_name)),
    ),
    **dict.fromkeys(
        ("classifiers", "license_files", "script_args"), ("a list of strings", _list_of(_is_path))
    ),
    **dict.fromkeys(
        ("scripts", "headers", "include_dirs"), ("a list of paths", _list_of(_is_path))
    ),
    "package_dir": ("a dict of paths", _dict_of(_is_path)),
    "project_urls": ("a dict of strings", _dict_of(_is_name)),
    "data_files": ("a list of (folder, [files]) pairs", _list_of(_is_data_entry)),
    "libraries": ("a list of (name, settings) pairs", _list_of(_is_pair)),
    "ext_modules": ("a list of Extension objects", _list_of(lambda e: hasattr(e, "sources"))),
    "cmdclass": ("a dict of command classes", _dict_of(lambda cls: hasattr(cls, "run"))),
    "options": ("a dict of dicts", _dict_of(lambda options: isinstance(options, dict))),
    "distclass": ("a subclass of Distribution", callable),
}


def _involves_script(error: BaseException) -> bool:
    """Return whether the user's code ran between setup() and the error."""
    traceback = error.__traceback__
    while traceback and not _script.is_users(traceback.tb_frame):
        traceback = traceback.tb_next
    return traceback is not None


def _misshapen_keyword(attrs: dict[str, Any]) -> str | None:
    for keyword, (wanted, accepts) in _SHAPES.items():
        if attrs.get(keyword) not in (None, False) and not accepts(attrs[keyword]):
            return f"'{keyword}' must be {wanted}, not {attrs[keyword]!r:.200}"
    return None


def _message(error: Exception, attrs: dict[str, Any]) -> str | None:
    call = "{}:{}".format(*_script.current_line())
    if isinstance(error, DistutilsSetupError):
        return f"{call}: {error}"
    if finished := getattr(error, "pyext_message", None):
        return str(finished)
    if isinstance(error, (DistutilsError, CCompilerError)):
        return str(error)
    if _involves_script(error):
        return None
    if fault := _misshapen_keyword(attrs):
        return f"{call}: {fault}"
    if isinstance(error, (ValueError, ImportError, OSError)):
        return str(error)
    return f"{type(error).__name__}: {error} (DISTUTILS_DEBUG=1 shows where)"


def explain(error: Any, attrs: dict[str, Any]) -> None:
    """Give `error` the message that is printed, instead of a traceback, if nothing catches it.

    Its class stays, because scripts catch what setuptools raises. An error in the script's own
    code gets no message and keeps its traceback.
    """
    error.pyext_message = _message(error, attrs)


def as_exit(error: Exception, preamble: str = "", dist: object = None) -> BaseException:
    """Return what to raise for a failure that setuptools turns into SystemExit."""
    if distutils.core.DEBUG:
        return error
    message = f"{preamble}error: {_message(error, {}) or error}"
    # A string in place of a list surfaces as a missing file named after its first letter.
    is_about_files = isinstance(error, (DistutilsFileError, FileNotFoundError))
    if dist and is_about_files and (fault := _misshapen_keyword(vars(dist))):
        message += f"\n  hint: {fault}"
    return SystemExit(message)
