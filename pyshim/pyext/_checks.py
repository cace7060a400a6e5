"""Tells the engine's checks what the script has declared, and when there is something to check."""

from __future__ import annotations

import _imp
import sys

from pyext import _process
from pyext._engine import checks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_asked_for(dist: Any) -> bool:
    """False for a build that the script runs for itself, as a probe."""
    return list(getattr(dist, "script_args", None) or ()) == sys.argv[1:]


def note_failure(command: Any, target: Any) -> None:
    """An extension could not be built. The script may go on without it."""
    if hasattr(target, "name") and _is_asked_for(getattr(command, "distribution", None)):
        checks.note_failure(str(target.name))


def facts(dist: Any) -> dict[str, Any]:
    extensions = [each for each in dist.ext_modules or () if hasattr(each, "name")]
    return {
        "python": sys.executable,
        "suffixes": _imp.extension_suffixes(),
        "extensions": [str(each.name) for each in extensions],
        "optional": [str(each.name) for each in extensions if getattr(each, "optional", False)],
        "numpy": str(getattr(sys.modules.get("numpy"), "__version__", "")),
    }


def note_declared(dist: Any) -> None:
    if _is_asked_for(dist):
        checks.note_declared(facts(dist)["extensions"])


def check_staged(dist: Any, staging: str) -> None:
    checks.check_staged(staging, facts(dist))


def _is_of_2to3(name: str) -> bool:
    if name == "lib2to3" or not name.endswith("2to3"):
        return name == "lib2to3"
    from pyext.repairs import setuptools_names

    return bool(setuptools_names.removal_of(name))


def after_build(command: Any, may_repair: bool) -> None:
    dist = command.distribution
    for name in filter(_is_of_2to3, _process.missed):
        # Python 2 code may well parse, so only the conversion can tell whether it is needed.
        if may_repair:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        command.warn("the script found no 2to3, so its code is not converted; --repair supplies it")
    is_for_wheel = "bdist_wheel" in dist.commands or "bdist_wheel" in dist.command_obj
    if may_repair and _is_asked_for(dist) and not is_for_wheel:
        checks.check_build_folder(command.build_lib, facts(dist))


def after_commands(dist: Any) -> None:
    """For modules that were built in place, or by `build_ext` alone."""
    command = dist.command_obj.get("build_ext")
    if dist.have_run.get("build_ext") and _is_asked_for(dist) and not checks.has_run():
        names = [each.name for each in command.extensions or () if hasattr(each, "name")]
        files = {command.get_ext_filename(each): command.get_ext_fullpath(each) for each in names}
        checks.check_modules([(str(name), str(file)) for name, file in files.items()], facts(dist))
