"""The record of what pyext has put in a folder below build/."""

from __future__ import annotations

from distutils import dir_util, file_util
from distutils._hooks import stock
from pyext._engine import package_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def of(command: Any, folder: str) -> package_files.BuildFolder:
    return package_files.BuildFolder(
        command.distribution.get_command_obj("build").build_base, folder
    )


def copies_unobserved(command: Any) -> bool:
    """Whether no code of the script's runs when `command` copies a file."""
    return (
        stock(command, "copy_file", "mkpath")
        and stock(file_util, "copy_file")
        and stock(dir_util, "mkpath")
    )


def settle_after(build: Any) -> None:
    """Sweep for the steps of `build` that no longer apply, and so have not run."""
    for owner, path, applies in (
        ("build_py", build.build_lib, build.has_pure_modules),
        ("build_ext", build.build_lib, build.has_ext_modules),
        ("build_scripts", build.build_scripts, build.has_scripts),
    ):
        if not applies():
            of(build, path).settle(owner)
