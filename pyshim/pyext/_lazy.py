"""Module attributes that are loaded on first use."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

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
    """Return a `__getattr__` for `module` that finds the names above and, in a package, submodules.

    setuptools imports dozens of its modules eagerly, and scripts count on finding them as
    attributes after a bare import.
    """

    def get(name: str) -> Any:
        qualified = f"{module}.{name}"
        if qualified in _DROPPED:
            from pyext import _legacy

            _legacy.warn(qualified)
        if home := _DEFERRED.get(qualified) or _DROPPED.get(qualified):
            return getattr(__import__(home, fromlist=[name]), name)
        if "__path__" in vars(sys.modules[module]) and name.isidentifier() and name[:2] != "__":
            try:
                __import__(qualified)
                return sys.modules[qualified]
            except ModuleNotFoundError as error:
                if error.name != qualified:
                    raise
        raise AttributeError(f"module '{module}' has no attribute '{name}' under pyext")

    return get
