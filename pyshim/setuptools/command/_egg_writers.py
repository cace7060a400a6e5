"""The functions that write the files of an egg-info folder, for the `egg_info` command."""

from __future__ import annotations

import os

from pyext._engine import egg_info, standards
from pyext._packaging import nested_texts
from setuptools import _entry_points, _reqs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def write_pkg_info(cmd: Any, basename: str, filename: str) -> None:
    metadata = cmd.distribution.metadata
    as_given = metadata.name, metadata.version
    metadata.name, metadata.version = cmd.egg_name, cmd.egg_version
    try:
        metadata.write_pkg_info(cmd.egg_info)
    finally:
        metadata.name, metadata.version = as_given
    write_safety_flag(cmd.egg_info, getattr(cmd.distribution, "zip_safe", None))


def write_safety_flag(egg_dir: str, safe: bool | None) -> None:
    egg_info.write_safety_flag(egg_dir, None if safe is None else bool(safe))


def write_requirements(cmd: Any, basename: str, filename: str) -> None:
    text = standards.render_requires_txt(*_reqs.as_texts(cmd.distribution))
    cmd.write_or_delete_file("requirements", filename, text)


def write_setup_requirements(cmd: Any, basename: str, filename: str) -> None:
    lines = standards.content_lines("\n".join(nested_texts(cmd.distribution.setup_requires or ())))
    cmd.write_or_delete_file("setup-requirements", filename, "\n".join([*lines, ""]))


def write_toplevel_names(cmd: Any, basename: str, filename: str) -> None:
    text = egg_info.top_level_text(list(cmd.distribution.iter_distribution_names()))
    cmd.write_file("top-level names", filename, text)


def write_arg(cmd: Any, basename: str, filename: str, force: bool = False) -> None:
    """Write the list in the keyword that the file is named after."""
    keyword, _ = os.path.splitext(basename)
    lines = getattr(cmd.distribution, keyword, None)
    text = None if lines is None else "\n".join(lines) + "\n"
    cmd.write_or_delete_file(keyword, filename, text, force)


def overwrite_arg(cmd: Any, basename: str, filename: str) -> None:
    write_arg(cmd, basename, filename, force=True)


def write_entries(cmd: Any, basename: str, filename: str) -> None:
    text = _entry_points.as_text(cmd.distribution.entry_points)
    cmd.write_or_delete_file("entry points", filename, text, True)


def warn_depends_obsolete(cmd: Any, basename: str, filename: str) -> None:
    """Do nothing: the entry points of an old installed setuptools still name this."""


WRITERS: dict[str, Callable[[Any, str, str], None]] = {
    "PKG-INFO": write_pkg_info,
    "dependency_links.txt": overwrite_arg,
    "eager_resources.txt": overwrite_arg,
    "entry_points.txt": write_entries,
    "namespace_packages.txt": overwrite_arg,
    "requires.txt": write_requirements,
    "top_level.txt": write_toplevel_names,
}
