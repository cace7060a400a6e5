"""setuptools' install_egg_info command."""

from __future__ import annotations

import os

from distutils.command import _install_options as rows
from pyext._engine import installs
from setuptools import Command, namespaces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class install_egg_info(namespaces.Installer, Command):
    description = "install the .egg-info folder"
    user_options = [rows.INSTALL_DIR]

    def initialize_options(self) -> None:
        self.install_dir: Any = None

    def finalize_options(self) -> None:
        self.set_undefined_options("install_lib", ("install_dir", "install_dir"))
        egg_info = self.get_finalized_command("egg_info")
        self.source = egg_info.egg_info
        self.target = os.path.join(self.install_dir, f"{egg_info._get_egg_basename()}.egg-info")
        self.outputs = []

    def run(self) -> None:
        self.run_command("egg_info")
        self.copytree()
        self.install_namespaces()

    def copytree(self) -> None:
        self.outputs += installs.egg_info(self.source, self.target)

    def get_outputs(self) -> list[str]:
        return self.outputs
