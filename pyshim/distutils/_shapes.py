"""Finds the keyword of setup() whose value is of an unusual type, once a build has failed."""

from __future__ import annotations

import os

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
_LISTS_OF_FILES = ("packages", "py_modules", "scripts", "headers", "data_files")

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


def misshapen_keyword(attrs: dict[str, Any]) -> str | None:
    for keyword, (wanted, accepts) in _SHAPES.items():
        if attrs.get(keyword) not in (None, False) and not accepts(attrs[keyword]):
            return f"'{keyword}' must be {wanted}, not {attrs[keyword]!r:.200}"
    return None


def spelled_out_keyword(attrs: dict[str, Any], message: str) -> str | None:
    """A string in place of a list surfaces as a missing file named after one of its letters."""
    names = (os.path.basename(path) or path for path in message.split("'")[1::2])
    if not any(len(os.path.splitext(name)[0]) == 1 for name in names):
        return None
    return misshapen_keyword({keyword: attrs.get(keyword) for keyword in _LISTS_OF_FILES})
