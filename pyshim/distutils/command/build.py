"""The build command: chooses the folders under build/ and runs the build_* steps."""

from __future__ import annotations

import os
import sys

import distutils
from distutils.core import Command
from distutils.errors import DistutilsOptionError
from pyext._engine import build_layout, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_PYTHON = {
    "cache_tag": sys.implementation.cache_tag,
    "major": sys.version_info.major,
    "minor": sys.version_info.minor,
    "abi_flags": sys.abiflags,
}


def show_compilers() -> None:
    distutils.ccompiler.show_compilers()


class build(Command):
    description = "compile and stage the project under build/"

    user_options: ClassVar[list[Any]] = [
        ("build-base=", "b", "folder for everything built [build]"),
        ("build-purelib=", None, "staging folder for a project without extensions"),
        ("build-platlib=", None, "staging folder for a project with extensions"),
        ("build-lib=", None, "staging folder, whatever the project has"),
        ("build-scripts=", None, "staging folder for scripts"),
        ("build-temp=", "t", "folder for object files"),
        ("plat-name=", "p", "platform to build for (Windows only)"),
        ("compiler=", "c", "kind of compiler; see --help-compiler"),
        ("parallel=", "j", "how many jobs run at once"),
        ("debug", "g", "compile with debug information"),
        ("force", "f", "redo steps that look up to date"),
        ("executable=", "e", "interpreter for the #! line of scripts"),
    ]
    boolean_options: ClassVar[list[str]] = ["debug", "force"]
    help_options: ClassVar[list[Any]] = [
        ("help-compiler", None, "show the kinds of compiler", show_compilers)
    ]

    def initialize_options(self) -> None:
        self.build_base: Any = "build"
        self.build_purelib: Any = None
        self.build_platlib: Any = None
        self.build_lib: Any = None
        self.build_scripts: Any = None
        self.build_temp: Any = None
        self.plat_name: Any = None
        self.compiler: Any = None
        self.parallel: Any = None
        self.debug: Any = None
        self.executable: Any = None
        self.force = False

    def finalize_options(self) -> None:
        if self.plat_name is not None and self.plat_name != distutils.util.get_platform():
            raise DistutilsOptionError("build --plat-name works on Windows only")
        self.plat_name = distutils.util.get_platform()
        if self.build_base == "build":
            self.build_base = files.writable_place("build")
        target = {"platform": self.plat_name, **_PYTHON}
        for option, path in build_layout.folders(self.build_base, target).items():
            if getattr(self, option) is None:
                setattr(self, option, path)
        if self.build_lib is None:
            compiled = self.distribution.has_ext_modules()
            self.build_lib = self.build_platlib if compiled else self.build_purelib
        if self.executable is None and sys.executable:
            self.executable = os.path.normpath(sys.executable)
        if isinstance(self.parallel, str):
            self.parallel = distutils._options.whole_number("parallel", self.parallel)

    def run(self) -> None:
        for step in self.get_sub_commands():
            self.run_command(step)
        if isinstance(self, build):  # Scripts call this on other commands too.
            distutils._build_folder.settle_after(self)

    def has_pure_modules(self) -> Any:
        return self.distribution.has_pure_modules()

    def has_c_libraries(self) -> Any:
        return self.distribution.has_c_libraries()

    def has_ext_modules(self) -> Any:
        return self.distribution.has_ext_modules()

    def has_scripts(self) -> Any:
        return self.distribution.has_scripts()

    sub_commands: ClassVar[list[tuple[str, Any]]] = [
        ("build_py", has_pure_modules), ("build_clib", has_c_libraries),
        ("build_ext", has_ext_modules), ("build_scripts", has_scripts),
    ]  # fmt: skip
