"""Making, copying and removing folders."""

from __future__ import annotations

import os
import sys

from distutils import file_util
from distutils._hooks import stock
from distutils._log import log
from distutils.errors import DistutilsFileError, DistutilsInternalError
from distutils.util import _is_dry_run
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

#: Scripts clear this to defeat distutils' memory of the folders it has made. pyext has none.
_path_created: dict[str, int] = {}


def mkpath(name: Any, mode: int = 0o777, verbose: Any = True, dry_run: Any = None) -> None:
    """Make sure that the folder `name` exists."""
    if not isinstance(name, (str, os.PathLike)):
        raise DistutilsInternalError(f"mkpath takes a path, not {name!r}")
    if _is_dry_run(dry_run) or os.path.isdir(name or os.curdir):
        return
    try:
        os.makedirs(name, mode, exist_ok=True)
    except OSError as error:
        message = f"cannot create the folder {os.fspath(name)!r}: {error.strerror}"
        raise DistutilsFileError(message) from None


def create_tree(
    base_dir: Any, files: Iterable[Any], mode: int = 0o777, verbose: Any = True, dry_run: Any = None
) -> None:
    """Make the folders that `files` would need below `base_dir`."""
    if not _is_dry_run(dry_run):
        for folder in sorted(set(map(os.path.dirname, files))):
            mkpath(os.path.join(base_dir, folder), mode, verbose=verbose)


def copy_tree(
    src: Any,
    dst: Any,
    preserve_mode: Any = True,
    preserve_times: Any = True,
    preserve_symlinks: Any = False,
    update: Any = False,
    verbose: Any = True,
    dry_run: Any = None,
) -> list[str]:
    """Copy everything in `src` into `dst`, and return the path there of every file."""
    if _is_dry_run(dry_run):
        return [os.path.join(dst, os.path.relpath(name, src)) for name in files.files_below(src)]
    sys.audit("pyext.change", dst)
    copies, outputs = files.plan_tree_copy(src, dst, bool(preserve_symlinks))
    if stock(file_util, "copy_file"):
        files.copy_files(copies, bool(preserve_mode), bool(preserve_times), bool(update))
    else:
        for pair in copies:
            file_util.copy_file(*pair, preserve_mode, preserve_times, update, verbose=verbose)
    return outputs


def remove_tree(directory: Any, verbose: Any = True, dry_run: Any = None) -> None:
    """Delete a folder, which must exist. What cannot be deleted only gives a warning."""
    if _is_dry_run(dry_run):
        return
    os.scandir(directory).close()
    log.debug("removing %s", directory)
    sys.audit("pyext.change", directory)
    try:
        files.remove_tree(directory)
    except OSError as error:
        log.warning("warning: cannot remove all of %s: %s", directory, error.strerror)


def ensure_relative(path: str) -> str:
    return path.removeprefix("/")
