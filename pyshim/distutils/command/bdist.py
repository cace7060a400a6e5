"""The bdist command: options that the bdist_* commands share, and running them by format."""

from __future__ import annotations

import os

from distutils import util
from distutils.cmd import Command
from distutils.command import _install_options as rows
from distutils.errors import DistutilsOptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def show_formats() -> None:
    from distutils.fancy_getopt import FancyGetopt

    table = [(f"formats={name}", None, row[1]) for name, row in bdist.format_commands.items()]
    FancyGetopt(table).print_help("Formats of built distributions:")


class ListCompat(dict[str, tuple[str, str]]):
    """Old scripts add a format's name with `append`, and its row by key."""

    def append(self, item: object) -> None:
        pass


class bdist(Command):
    description = "make built distributions in the chosen formats"
    user_options = [
        ("bdist-base=", "b", "the parent of each format's temporary folder"),
        rows.PLAT_NAME,
        ("formats=", None, "comma-separated formats to make"),
        rows.DIST_DIR,
        rows.SKIP_BUILD,
        *rows.OWNERSHIP,
    ]
    boolean_options = ["skip-build"]
    help_options = [("help-formats", None, "list the formats", show_formats)]
    no_format_option = ("bdist_rpm",)
    default_format = {"posix": "gztar"}
    format_commands = format_command = ListCompat(
        gztar=("bdist_dumb", "tar, compressed with gzip"),
        bztar=("bdist_dumb", "tar, compressed with bzip2"),
        xztar=("bdist_dumb", "tar, compressed with xz"),
        ztar=("bdist_dumb", "tar, compressed with compress"),
        tar=("bdist_dumb", "tar, uncompressed"),
        zip=("bdist_dumb", "zip"),
        egg=("bdist_egg", "an egg"),
    )

    def initialize_options(self) -> None:
        self.bdist_base: Any = None
        self.plat_name: Any = None
        self.formats: Any = None
        self.dist_dir: Any = None
        self.owner = self.group = None
        self.skip_build = False

    def finalize_options(self) -> None:
        if self.plat_name is None and self.skip_build:
            self.plat_name = util.get_platform()
        if self.plat_name is None or self.bdist_base is None:
            self.set_undefined_options("build", ("plat_name", "plat_name"))
        if self.bdist_base is None:
            base = self.get_finalized_command("build").build_base
            self.bdist_base = os.path.join(base, f"bdist.{self.plat_name}")
        self.ensure_string_list("formats")
        self.formats = [self.default_format[os.name]] if self.formats is None else self.formats
        self.dist_dir = "dist" if self.dist_dir is None else self.dist_dir

    def run(self) -> None:
        if unknown := [name for name in self.formats if name not in self.format_commands]:
            known = ", ".join(self.format_commands)
            raise DistutilsOptionError(f"bdist has no format {unknown[0]!r}; it has {known}")
        steps = [(self.format_commands[name][0], name) for name in self.formats]
        while steps:
            command, format_name = steps.pop(0)
            self._pyext_make(command, format_name, is_last=command not in dict(steps))

    def _pyext_make(self, command: str, format_name: str, is_last: bool) -> None:
        step = self.reinitialize_command(command)
        if command not in self.no_format_option:
            step.format = format_name
        if command == "bdist_dumb":
            step.owner, step.group = self.owner, self.group
        if not is_last:
            step.keep_temp = True
        self.run_command(command)
