"""The install_scripts command."""

from __future__ import annotations

from distutils.command import _install_options as rows
from distutils.core import Command
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class install_scripts(Command):
    description = "install the scripts and make them executable"
    user_options = [rows.INSTALL_DIR, rows.BUILD_DIR, rows.FORCE, rows.SKIP_BUILD]
    boolean_options = ["force", "skip-build"]

    def initialize_options(self) -> None:
        self.install_dir: Any = None
        self.build_dir: Any = None
        self.skip_build: Any = None
        self.outfiles: list[str] = []
        self.force = False

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_scripts", "build_dir"))
        shared = ((name, name) for name in ("force", "skip_build"))
        self.set_undefined_options("install", ("install_scripts", "install_dir"), *shared)

    def run(self) -> None:
        if not self.skip_build:
            self.run_command("build_scripts")
        self.outfiles = self.copy_tree(self.build_dir, self.install_dir)
        for script in self.get_outputs():
            files.make_executable(script)

    def get_inputs(self) -> Any:
        return self.distribution.scripts or []

    def get_outputs(self) -> list[str]:
        return self.outfiles or []
