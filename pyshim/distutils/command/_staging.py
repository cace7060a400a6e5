"""The life of `bdist_dir`, into which a bdist command installs what it then archives."""

from __future__ import annotations

import os

from distutils import dir_util
from pyext._engine import wheels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def choose_folder(command: Any, name: str) -> None:
    """Give `bdist_dir` its default, and clear out what an earlier build left there."""
    if not command.bdist_dir:
        command.bdist_dir = os.path.join(command.get_finalized_command("bdist").bdist_base, name)
        command._pyext_default_staging = command.bdist_dir
        if command.bdist_dir not in _begun:
            wheels.discard_marked_staging(command.bdist_dir)


# A script may read a folder that it asked to keep after finalising the command again.
_begun: set[str] = set()


def begin(command: Any) -> None:
    if getattr(command, "_pyext_default_staging", None) == command.bdist_dir:
        if command.bdist_dir in _begun:
            wheels.discard_marked_staging(command.bdist_dir)
        _begun.add(command.bdist_dir)
        wheels.mark_staging(command.bdist_dir)


def prepare_install(command: Any) -> Any:
    """Return the install command, set to fill `bdist_dir`."""
    install = command.reinitialize_command("install", reinit_subcommands=True)
    install.root, install.skip_build = command.bdist_dir, command.skip_build
    install.warn_dir = False
    return install


def archive_root(command: Any, install: Any) -> str:
    if command.relative:
        return os.path.join(command.bdist_dir, install.install_base.lstrip("/"))
    return os.fspath(command.bdist_dir)


def finish(command: Any) -> None:
    if not command.keep_temp:
        dir_util.remove_tree(command.bdist_dir)
        wheels.discard_marked_staging(command.bdist_dir)
