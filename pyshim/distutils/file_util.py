"""Copying, moving and writing single files."""

from __future__ import annotations

import os
import sys

from distutils._modified import newer
from distutils.util import _is_dry_run
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def copy_file(
    src: Any,
    dst: Any,
    preserve_mode: Any = True,
    preserve_times: Any = True,
    update: Any = False,
    link: str | None = None,
    verbose: Any = True,
    dry_run: Any = None,
) -> tuple[Any, bool]:
    """Copy or link `src` to the file or folder `dst`; return the new path, and whether it acted.

    With `update`, a target that is not older is left alone. `link` is None, "hard" or "sym".
    """
    if link not in (None, "hard", "sym"):
        raise ValueError(f"link must be None, 'hard' or 'sym', not {link!r}")
    if os.path.isdir(dst):
        dst = os.path.join(dst, os.path.basename(src))
    if update and not newer(src, dst):
        return dst, False
    if _is_dry_run(dry_run):
        return dst, True
    sys.audit("pyext.change", dst)
    if link and os.path.isfile(src) and files.link_file(src, dst, link == "hard"):
        return dst, True
    return dst, files.copy_file(src, dst, bool(preserve_mode), bool(preserve_times), False)


def _copy_file_contents(src: Any, dst: Any, buffer_size: int = 0) -> None:
    files.copy_file(src, dst, False, False, False)


def move_file(src: Any, dst: Any, verbose: Any = True, dry_run: Any = None) -> Any:
    """Move `src` into the folder `dst`, or to that name if it is free; return the new path."""
    sys.audit("pyext.change", src)
    return dst if _is_dry_run(dry_run) else files.move_file(src, dst)


def write_file(filename: Any, contents: Iterable[str]) -> None:
    """Write each string as one line of UTF-8."""
    with open(filename, "wb") as output:
        output.write("".join(f"{line}\n" for line in contents).encode())
