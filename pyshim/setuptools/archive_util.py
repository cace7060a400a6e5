"""Unpacking archives for scripts, with a say in where each member goes.

A `progress_filter(name, destination)` returns the path to use, or None to skip the member. Members
whose names lead outside the folder are skipped, and links become copies.
"""

from __future__ import annotations

import os
import shutil
import tarfile
import zipfile

from distutils.errors import DistutilsError
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

    Filter = Callable[[str, str], str | None]


class UnrecognizedFormat(DistutilsError):
    """The driver cannot read this kind of archive."""


def default_filter(src: str, dst: str) -> str:
    return dst


def _destination(name: str, extract_dir: Any, choose: Filter) -> str | None:
    """Where a member goes, with the folder for it made."""
    if os.path.isabs(name) or os.pardir in name.split("/"):
        return None
    chosen = choose(name, os.path.join(extract_dir, name))
    if chosen:
        os.makedirs(os.path.dirname(chosen) or os.curdir, exist_ok=True)
    return chosen


def _save(content: IO[bytes], target: str) -> None:
    with content, open(target, "wb") as output:
        shutil.copyfileobj(content, output)


def unpack_directory(
    filename: Any, extract_dir: Any, progress_filter: Filter = default_filter
) -> None:
    if not os.path.isdir(filename):
        raise UnrecognizedFormat(f"{filename}: not a folder")
    for source in files.files_below(filename):
        if target := _destination(os.path.relpath(source, filename), extract_dir, progress_filter):
            files.copy_file(source, target, True, True, False)


def unpack_zipfile(
    filename: Any, extract_dir: Any, progress_filter: Filter = default_filter
) -> None:
    try:
        archive = zipfile.ZipFile(filename)
    except (OSError, zipfile.BadZipFile):
        raise UnrecognizedFormat(f"{filename}: not a zip archive") from None
    with archive:
        for member in archive.infolist():
            target = _destination(member.filename, extract_dir, progress_filter)
            if target and not member.is_dir():
                _save(archive.open(member), target)
            if target and (mode := member.external_attr >> 16):
                os.chmod(target, mode & 0o777)


def unpack_tarfile(
    filename: Any, extract_dir: Any, progress_filter: Filter = default_filter
) -> bool:
    try:
        archive = tarfile.open(filename)  # noqa: SIM115
    except tarfile.TarError:
        raise UnrecognizedFormat(f"{filename}: not a tar archive") from None
    with archive:
        for member in archive:
            _unpack_tar_member(archive, member, extract_dir, progress_filter)
    return True


def _unpack_tar_member(archive: Any, member: Any, extract_dir: Any, choose: Filter) -> None:
    name = member.name
    try:
        content = archive.extractfile(member)
        while member.issym() or member.islnk():
            member = archive._find_link_target(member)
    except (KeyError, RecursionError):
        return  # A link that dangles or loops.
    if (content or member.isdir()) and (target := _destination(name, extract_dir, choose)):
        if content:
            _save(content, target)
            os.chmod(target, member.mode & 0o777)
            os.utime(target, (member.mtime, member.mtime))
        else:
            os.makedirs(target, exist_ok=True)


extraction_drivers = (unpack_directory, unpack_zipfile, unpack_tarfile)


def unpack_archive(
    filename: Any, extract_dir: Any, progress_filter: Filter = default_filter, drivers: Any = None
) -> None:
    """Unpack with the first of `drivers` that recognises the archive."""
    for unpack in drivers or extraction_drivers:
        try:
            unpack(filename, extract_dir, progress_filter)
            return
        except UnrecognizedFormat:
            pass
    raise UnrecognizedFormat(f"{filename}: not a folder, a zip archive or a tar archive")
