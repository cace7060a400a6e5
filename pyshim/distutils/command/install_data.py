"""The install_data command."""

from __future__ import annotations

import os

from distutils import util
from distutils.command import _install_options as rows
from distutils.core import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class install_data(Command):
    description = "install the files listed in data_files"
    user_options = [rows.INSTALL_DIR, rows.ROOT, rows.FORCE]
    boolean_options = ["force"]

    def initialize_options(self) -> None:
        self.data_files = self.distribution.data_files
        self.install_dir: Any = None
        self.root: Any = None
        self.outfiles: list[Any] = []
        self.force, self.warn_dir = False, True

    def finalize_options(self) -> None:
        shared = ((name, name) for name in ("root", "force"))
        self.set_undefined_options("install", ("install_data", "install_dir"), *shared)

    def run(self) -> None:
        self.mkpath(self.install_dir)
        for entry in self.data_files or ():
            if isinstance(entry, (str, os.PathLike)):
                self._pyext_copy_into(self.install_dir, [entry])
            else:
                self._pyext_install_group(util.convert_path(entry[0]), entry[1])

    def _pyext_install_group(self, folder: str, files: Any) -> None:
        if self.root and os.path.isabs(folder):
            folder = util.change_root(self.root, folder)
        else:
            folder = os.path.join(self.install_dir, folder)
        self.mkpath(folder)
        if files == []:  # The folder itself is what gets installed.
            self.outfiles.append(folder)
        self._pyext_copy_into(folder, files)

    def _pyext_copy_into(self, folder: str, files: Any) -> None:
        for file in files:
            self.outfiles.append(self.copy_file(util.convert_path(file), folder)[0])

    def get_inputs(self) -> Any:
        return self.data_files or []

    def get_outputs(self) -> list[Any]:
        return self.outfiles
