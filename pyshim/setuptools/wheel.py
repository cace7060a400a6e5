"""Wheel files by name, and unpacking one as an egg."""

from __future__ import annotations

import contextlib
import itertools
import zipfile
from collections.abc import Iterator
from typing import Any

from distutils import log
from distutils.util import get_platform
from pyext._engine import eggs
from pyext._packaging import default_environment
from setuptools.archive_util import unpack_zipfile
from setuptools.command.egg_info import _egg_basename

NAMESPACE_PACKAGE_INIT = "__import__('pkg_resources').declare_namespace(__name__)\n"


def unpack(src_dir: Any, dst_dir: Any) -> None:
    """Move all that is in `src_dir` into `dst_dir`, merging folders, and remove `src_dir`."""
    eggs.move_tree_into(src_dir, dst_dir)


@contextlib.contextmanager
def disable_info_traces() -> Iterator[None]:
    with contextlib.ExitStack() as afterwards:
        afterwards.callback(log.set_threshold, log.set_threshold(log.WARN))
        yield


class Wheel:
    project_name: str
    version: str
    build: str | None
    py_version: str
    abi: str
    platform: str

    def __init__(self, filename: Any) -> None:
        vars(self).update(vars(eggs.parse_wheel_name(filename)))
        self.filename = filename

    def tags(self) -> Iterator[tuple[str, ...]]:
        parts = self.py_version, self.abi, self.platform
        return itertools.product(*(part.split(".") for part in parts))

    def is_compatible(self) -> bool:
        from packaging.tags import parse_tag, sys_tags

        return not parse_tag(f"{self.py_version}-{self.abi}-{self.platform}").isdisjoint(sys_tags())

    def egg_name(self) -> str:
        platform = self.platform != "any" and get_platform()
        return f"{_egg_basename(self.project_name, self.version, None, platform)}.egg"

    def get_dist_info(self, zf: zipfile.ZipFile) -> str:
        return eggs.find_dist_info(zf.namelist(), self.project_name)

    def install_as_egg(self, destination_eggdir: Any) -> None:
        with zipfile.ZipFile(self.filename) as archive:
            folders = self.get_dist_info(archive), f"{self.project_name}-{self.version}.data"
        unpack_zipfile(self.filename, destination_eggdir)
        eggs.rearrange_wheel(destination_eggdir, *folders, default_environment())
