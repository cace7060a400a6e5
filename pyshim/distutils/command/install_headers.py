"""The install_headers command."""

from __future__ import annotations

from distutils.command import _install_options as rows
from distutils.core import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class install_headers(Command):
    description = "install the C headers, all in one folder"
    user_options = [rows.INSTALL_DIR, rows.FORCE]
    boolean_options = ["force"]

    def initialize_options(self) -> None:
        self.install_dir: Any = None
        self.outfiles: list[Any] = []
        self.force = False

    def finalize_options(self) -> None:
        self.set_undefined_options(
            "install", ("install_headers", "install_dir"), ("force", "force")
        )

    def run(self) -> None:
        if headers := self.distribution.headers:
            self.mkpath(self.install_dir)
            self.outfiles += [self.copy_file(header, self.install_dir)[0] for header in headers]

    def get_inputs(self) -> Any:
        return self.distribution.headers or []

    def get_outputs(self) -> list[Any]:
        return self.outfiles
