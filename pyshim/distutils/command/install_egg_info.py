"""distutils' install_egg_info command, whose `.egg-info` is one file."""

from __future__ import annotations

import os
import sys

from distutils import dir_util
from distutils.cmd import Command
from distutils.command import _install_options as rows
from pyext._engine import standards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def safe_name(name: str) -> str:
    return standards.collapse_name(name, ".", "-")


def safe_version(version: str) -> str:
    return safe_name(version.replace(" ", "."))


def to_filename(name: str) -> str:
    return name.replace("-", "_")


class install_egg_info(Command):
    description = "install the metadata as a single .egg-info file"
    user_options = [rows.INSTALL_DIR]

    def initialize_options(self) -> None:
        self.install_dir: Any = None

    @property
    def basename(self) -> str:
        dist, (major, minor) = self.distribution, sys.version_info[:2]
        parts = map(to_filename, (safe_name(dist.get_name()), safe_version(dist.get_version())))
        return f"{'-'.join(parts)}-py{major}.{minor}.egg-info"

    def finalize_options(self) -> None:
        self.set_undefined_options("install_lib", ("install_dir", "install_dir"))
        self.target = os.path.join(self.install_dir, self.basename)
        self.outputs = [self.target]

    def run(self) -> None:
        if os.path.islink(self.target):
            os.unlink(self.target)
        elif os.path.isdir(self.target):
            dir_util.remove_tree(self.target)
        self.mkpath(self.install_dir)
        with open(self.target, "w", encoding="utf-8") as file:
            self.distribution.metadata.write_pkg_file(file)

    def get_outputs(self) -> list[str]:
        return self.outputs
