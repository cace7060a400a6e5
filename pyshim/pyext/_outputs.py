"""Finds what a script's commands were to write, which comes back from a private copy."""

from __future__ import annotations

import os
from typing import Any

#: Of any command that has run.
_PLACES = (
    "dist_dir", "output_dir", "egg_info", "build_base", "build_lib", "build_temp", "build_scripts",
    "build_clib", "record", "root", "install_lib", "install_scripts", "install_data",
    "install_headers", "install_dir",
)  # fmt: skip


def _makes_archives(name: str) -> bool:
    return name == "sdist" or name.startswith("bdist")


def outputs_of(dist: Any) -> tuple[list[str], bool]:
    """The files and folders, and whether nothing else was asked for."""
    commands = [dist.get_command_obj(name) for name in dist.commands]
    are_all = all(map(_makes_archives, dist.commands))
    if are_all:
        places = ["dist", *(getattr(each, "dist_dir", None) for each in commands)]
    else:
        commands = list(dist.command_obj.values())
        places = [getattr(each, name, None) for each in commands for name in _PLACES]
        places += _modules_in_place(dist.command_obj.get("build_ext"))
    places += [file for _, _, file in dist.dist_files]
    paths = [os.path.realpath(each) for each in places if isinstance(each, (str, os.PathLike))]
    # With `-d .`, the place is the whole project.
    return [each for each in paths if not f"{os.getcwd()}/".startswith(f"{each}/")], are_all


def _modules_in_place(command: Any) -> list[str]:
    if not (getattr(command, "inplace", False) and command.finalized):
        return []
    return [command.get_ext_fullpath(each.name) for each in command.extensions or ()]
