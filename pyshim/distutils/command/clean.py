"""The clean command."""

from __future__ import annotations

import os

from distutils import dir_util
from distutils.core import Command
from pyext._engine import build_layout, package_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_FROM_BUILD = ("build_base", "build_lib", "build_scripts", "build_temp")


class clean(Command):
    description = "remove object files, or with --all everything that was built"

    user_options: ClassVar[list[Any]] = [
        ("build-base=", "b", "folder for everything built [as for build]"),
        ("build-lib=", None, "staging folder for modules [as for build]"),
        ("build-temp=", "t", "folder for object files [as for build]"),
        ("build-scripts=", None, "staging folder for scripts [as for build]"),
        ("bdist-base=", None, "staging folder for archives [as for bdist]"),
        ("all", "a", "remove the staging folders too"),
    ]
    boolean_options: ClassVar[list[str]] = ["all"]

    def initialize_options(self) -> None:
        self.build_base: Any = None
        self.build_lib: Any = None
        self.build_temp: Any = None
        self.build_scripts: Any = None
        self.bdist_base: Any = None
        self.all: Any = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build", *((name, name) for name in _FROM_BUILD))
        self.set_undefined_options("bdist", ("bdist_base", "bdist_base"))

    def run(self) -> None:
        staging = [self.build_lib, self.bdist_base, self.build_scripts] if self.all else []
        for folder in filter(os.path.exists, [self.build_temp, *staging]):
            dir_util.remove_tree(folder)
        if self.all:
            package_files.forget_build_state(self.build_base)
        build_layout.remove_if_empty(self.build_base)
