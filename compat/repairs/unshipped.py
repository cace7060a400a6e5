"""A README, a list of requirements or the like, which the script reads and the sdist lacks.

The script reads a marker instead. Each keyword of `setup()` that the marker reaches then gets the
value in the sdist's own metadata. A marker that goes anywhere else, or nowhere, ends the build.
"""

from __future__ import annotations

import builtins
import io
import os
import re
import sys
from traceback import walk_tb
from typing import Any

from pyext._engine import checks

# Only a filter, which spares other failures an attempt in vain.
_LIKELY = r"(?i)readme|change|history|news|licen[sc]e|copying|require|^version$|\.(md|rst|txt)$"
_TEXTS = "version", "description", "long_description", "license"
_REQUIREMENTS = "install_requires", "extras_require"


def _is_of_project(name: str, error: BaseException) -> bool:
    """An sdist that was made in a folder of a repository also lacks the files just above it."""
    steps_up = os.path.relpath(name).split("/").count(os.pardir)
    if not steps_up or not os.path.isabs(name) or name.startswith(os.getcwd() + "/"):
        return True
    spelled = [*os.environ.values()]
    for frame, _ in walk_tb(error.__traceback__):
        spelled += (each for each in frame.f_code.co_consts if isinstance(each, str))
    places = (os.path.normpath(each) for each in spelled if each.startswith("/"))
    return steps_up <= 2 and not any(
        f"{name}/".startswith(f"{each}/") and not f"{os.getcwd()}/".startswith(f"{each}/")
        for each in places
    )


def file_behind(error: BaseException) -> str | None:
    """The file that a script has failed to open before it came to `setup()`."""
    name = error.filename if isinstance(error, FileNotFoundError) else None
    has_begun = getattr(sys.modules.get("distutils.core"), "_setup_distribution", None)
    if has_begun or not isinstance(name, (str, os.PathLike)) or not os.path.isfile("PKG-INFO"):
        return None
    name = os.fspath(name)
    is_likely = re.search(_LIKELY, os.path.basename(name)) and _is_of_project(name, error)
    return os.path.relpath(name) if is_likely else None


class _Unshipped:
    #: The marker of each file, by its absolute path.
    markers: dict[str, str] = {}
    read: set[str] = set()
    is_over = False


def _fill_in(keywords: dict[str, Any]) -> None:
    record = checks.sdist_record()
    places = {
        file: [key for key, value in keywords.items() if marker in repr(value)]
        for file, marker in _Unshipped.markers.items()
        if file in _Unshipped.read
    }
    known = {*_TEXTS, "tests_require", *(() if record.requirements is None else _REQUIREMENTS)}
    for file, keys in places.items():
        if not (keys or _Unshipped.is_over) or not known.issuperset(keys):
            name = os.path.relpath(file)
            raise OSError(f"the sdist lacks {name}, and its metadata cannot stand in for that")
    for key in {key for keys in places.values() for key in keys}:
        if key in _REQUIREMENTS:
            # The recorded ones name their extras in markers.
            extras = (each.partition(":")[0] for each in keywords.get("extras_require") or ())
            keywords["extras_require"] = {each: [] for each in extras if each}
            keywords["install_requires"] = record.requirements
        elif value := getattr(record, key, None):
            keywords[key] = value
        else:
            del keywords[key]


def _watch_setup(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "pyext.setup":
        _fill_in(arguments[0])
        _Unshipped.is_over = True


class _Open:
    """Like the built-in function, it does not become a method when a class keeps it."""

    def __init__(self) -> None:
        self.real = builtins.open

    def __call__(self, file: Any, mode: str = "r", *rest: Any, **more: Any) -> Any:
        try:
            return self.real(file, mode, *rest, **more)
        except FileNotFoundError:
            place = os.path.abspath(file)
            if _Unshipped.is_over or place not in _Unshipped.markers or "r" not in mode:
                raise
        _Unshipped.read.add(place)
        stand_in, writer = os.pipe()
        # It parses as a requirement, and as one that no installer would fetch.
        os.write(writer, f'{_Unshipped.markers[place]};python_version<"0"\n'.encode())
        os.close(writer)
        return self.real(stand_in, mode, *rest, **more)


def stand_in_for(file: str) -> None:
    if not _Unshipped.markers:
        vars(builtins)["open"] = vars(io)["open"] = _Open()
        sys.addaudithook(_watch_setup)
    _Unshipped.markers[os.path.abspath(file)] = f"pyext0unshipped{len(_Unshipped.markers)}file"
