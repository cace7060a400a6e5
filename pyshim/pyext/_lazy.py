"""Module attributes that are loaded on first use."""

from __future__ import annotations

import sys

from pyext import _process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_ABSENT = object()
#: Names that are rarely used or costly to define, and the module that has each.
_DEFERRED = {
    "distutils.log.Log": "distutils._logger",
    "distutils.log._global_log": "distutils._logger",
    "setuptools.Require": "setuptools.depends",
    "setuptools.command.build.SubCommand": "setuptools.command._sub_command",
}
#: The same for names that setuptools has dropped, whose use is worth a warning.
_DROPPED = {
    "distutils.command.build_py.build_py_2to3": "distutils._2to3",
    "distutils.command.build_scripts.build_scripts_2to3": "distutils._2to3",
    "distutils.util.Mixin2to3": "distutils._2to3",
    "distutils.util.copydir_run_2to3": "distutils._2to3",
    "distutils.util.run_2to3": "distutils._2to3",
    "setuptools.Feature": "setuptools._features",
    "setuptools.convert_path": "distutils.util",
}


def lazy_attributes(module: str) -> Callable[[str], Any]:
    """Return the `__getattr__` that each of pyext's modules starts with.

    Besides the names above it finds a package's submodules: setuptools imports dozens of them
    eagerly, and scripts count on having them as attributes after a bare import.
    """

    def get(name: str) -> Any:
        if name == "__all__" and not _is_package(module):
            from pyext._reexports import starred_names

            return starred_names(module)
        if not name.startswith("__") and (found := _find(module, name)) is not _ABSENT:
            return found
        if name.endswith("2to3"):
            _process.missed.append(f"{module}.{name}")
        raise AttributeError(f"module '{module}' has no attribute '{name}' under pyext")

    return get


def _find(module: str, name: str) -> Any:
    qualified = f"{module}.{name}"
    if qualified in _DROPPED:
        from pyext import _legacy

        _legacy.warn(qualified)
    if home := _DEFERRED.get(qualified) or _DROPPED.get(qualified):
        return _take(home, name)
    if _is_package(module):
        return _submodule(qualified) if name.isidentifier() else _ABSENT
    from pyext._reexports import LIBRARY_MODULES, home_of

    if name in LIBRARY_MODULES:
        return __import__(name)
    home = home_of(name)
    return _take(home, name) if home and home != module else _ABSENT


def _is_package(module: str) -> bool:
    return hasattr(sys.modules.get(module), "__path__")


def _take(home: str, name: str) -> Any:
    __import__(home)
    return getattr(sys.modules[home], name, _ABSENT)


def _submodule(qualified: str) -> Any:
    try:
        __import__(qualified)
    except ModuleNotFoundError as error:
        if error.name != qualified:
            raise
    return sys.modules.get(qualified, _ABSENT)
