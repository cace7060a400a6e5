"""The rotate command."""

from __future__ import annotations

from distutils import log
from distutils._options import whole_number
from distutils.errors import DistutilsOptionError
from pyext._engine import build_layout, command_line
from setuptools import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class rotate(Command):
    description = "remove all but the newest archives from dist/"

    user_options: ClassVar[list[Any]] = [
        ("match=", "m", "comma-separated endings of the names, such as .whl,.tar.gz"),
        ("dist-dir=", "d", "folder that holds the archives [as for bdist]"),
        ("keep=", "k", "how many to keep for each ending"),
    ]
    boolean_options: ClassVar[list[str]] = []

    def initialize_options(self) -> None:
        self.match: Any = None
        self.dist_dir: Any = None
        self.keep: Any = None

    def finalize_options(self) -> None:
        if None in (self.match, self.keep):
            raise DistutilsOptionError("rotate needs --match and --keep")
        self.keep = whole_number("keep", self.keep)
        if isinstance(self.match, str):
            self.match = command_line.split_items(self.match)
        self.set_undefined_options("bdist", ("dist_dir", "dist_dir"))

    def run(self) -> None:
        self.run_command("egg_info")
        for ending in self.match:
            pattern = f"{self.distribution.get_name()}*{ending}"
            for path in build_layout.remove_oldest(self.dist_dir, pattern, self.keep):
                log.info("removed %s", path)
