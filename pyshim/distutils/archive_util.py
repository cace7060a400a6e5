"""Packing a folder into a tar or zip archive, reproducibly."""

from __future__ import annotations

import os

from distutils import dir_util
from distutils._log import log
from distutils.util import _is_dry_run
from pyext._engine import files, sdists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_SUFFIXES = {None: ".tar", "gzip": ".tar.gz", "bzip2": ".tar.bz2", "xz": ".tar.xz"}
#: The standard modules that do what the engine does not.
_COMPRESSORS = {"bzip2": "bz2", "xz": "lzma"}


def _prepare(archive: str) -> str:
    log.debug("writing %s", archive)
    dir_util.mkpath(os.path.dirname(archive))
    return archive


def make_tarball(
    base_name: Any,
    base_dir: Any,
    compress: str | None = "gzip",
    verbose: Any = False,
    owner: str | None = None,
    group: str | None = None,
    dry_run: Any = None,
) -> str:
    """Pack `base_dir` into `base_name` plus a suffix, and return that name."""
    if compress not in _SUFFIXES:
        raise ValueError(f"compress must be one of {list(_SUFFIXES)}, not {compress!r}")
    archive = os.fspath(base_name) + _SUFFIXES[compress]
    if _is_dry_run(dry_run):
        return str(archive)
    if compress in _COMPRESSORS:
        files.publish(_prepare(archive), _recompressed(base_dir, compress, owner, group))
    else:
        sdists.write_tar(_prepare(archive), base_dir, bool(compress), owner or "", group or "")
    return str(archive)


def _recompressed(folder: Any, method: Any, owner: str | None, group: str | None) -> bytes:
    from pathlib import Path

    from pyext._engine import temporary

    with temporary.Folder() as scratch:
        plain = Path(scratch, "plain.tar")
        sdists.write_tar(plain, folder, False, owner or "", group or "")
        return bytes(__import__(_COMPRESSORS[method]).compress(plain.read_bytes()))


def make_zipfile(base_name: Any, base_dir: Any, verbose: Any = False, dry_run: Any = None) -> str:
    archive = f"{os.fspath(base_name)}.zip"
    if not _is_dry_run(dry_run):
        sdists.write_zip(_prepare(archive), base_dir)
    return archive


#: Each format's function, its keyword arguments, and a description.
ARCHIVE_FORMATS: dict[str, tuple[Any, list[tuple[str, Any]], str]] = {
    name: (make_tarball, [("compress", method)], f"tar, compressed with {method or 'nothing'}")
    for name, method in {"gztar": "gzip", "bztar": "bzip2", "xztar": "xz", "tar": None}.items()
}
ARCHIVE_FORMATS["zip"] = (make_zipfile, [], "zip")


def check_archive_formats(formats: Iterable[str]) -> str | None:
    """The first name that is not a format."""
    return next((name for name in formats if name not in ARCHIVE_FORMATS), None)


def make_archive(
    base_name: Any,
    format: str,
    root_dir: Any = None,
    base_dir: Any = None,
    verbose: Any = False,
    owner: str | None = None,
    group: str | None = None,
    dry_run: Any = None,
) -> str:
    """Pack `base_dir` as seen from `root_dir`; both default to the current folder."""
    if format not in ARCHIVE_FORMATS:
        raise ValueError(f"unknown archive format {format!r}")
    write, settings, _ = ARCHIVE_FORMATS[format]
    options = dict(settings) if format == "zip" else dict(settings, owner=owner, group=group)
    if dry_run is not None:
        options["dry_run"] = dry_run
    here = os.getcwd()
    stem = base_name if root_dir is None else os.path.abspath(base_name)
    os.chdir(root_dir or here)
    try:
        return str(write(stem, os.curdir if base_dir is None else base_dir, **options))
    finally:
        os.chdir(here)
