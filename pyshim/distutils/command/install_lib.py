"""The install_lib command."""

from __future__ import annotations

import os
import sys
from _frozen_importlib_external import cache_from_source

from distutils import util
from distutils.command import _install_options as rows
from distutils.core import Command
from distutils.errors import DistutilsOptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

PYTHON_SOURCE_EXTENSION = ".py"


class install_lib(Command):
    description = "install the modules, both Python and compiled"
    user_options = [rows.INSTALL_DIR, rows.BUILD_DIR, rows.FORCE, *rows.BYTECODE, rows.SKIP_BUILD]
    boolean_options = ["force", "compile", "skip-build"]
    negative_opt = {"no-compile": "compile"}

    def initialize_options(self) -> None:
        self.install_dir: Any = None
        self.build_dir: Any = None
        self.compile: Any = None
        self.optimize: Any = None
        self.skip_build: Any = None
        self.force = False

    def finalize_options(self) -> None:
        folders = ("build_lib", "build_dir"), ("install_lib", "install_dir")
        shared = ((name, name) for name in ("force", "compile", "optimize", "skip_build"))
        self.set_undefined_options("install", *folders, *shared)
        self.compile = True if self.compile is None else self.compile
        level = self.optimize or 0
        if not isinstance(level, int) and str(level).strip() not in ("0", "1", "2"):
            raise DistutilsOptionError(f"--optimize must be 0, 1 or 2, not {level!r}")
        self.optimize = int(level)

    def run(self) -> None:
        self.build()
        installed = self.install()
        if installed is not None and self.distribution.has_pure_modules():
            self.byte_compile(installed)

    def build(self) -> None:
        for step in () if self.skip_build else self._build_steps():
            self.run_command(step)

    def _build_steps(self) -> Iterable[str]:
        if self.distribution.has_pure_modules():
            yield "build_py"
        if self.distribution.has_ext_modules():
            yield "build_ext"

    def install(self) -> Any:
        """Copy all of the build folder. Return the new files, or None if there is no folder."""
        if os.path.isdir(self.build_dir):
            return self.copy_tree(self.build_dir, self.install_dir)
        self.warn(f"there are no modules to install, since {self.build_dir} was not made")
        return None

    def _bytecode_levels(self) -> list[int]:
        return [0] * bool(self.compile) + [self.optimize] * (self.optimize > 0)

    def byte_compile(self, files: list[str]) -> None:
        levels = self._bytecode_levels()
        if levels and sys.dont_write_bytecode:
            self.warn("no .pyc files are written, as this Python was told not to")
            return
        for level in levels:
            root = self.get_finalized_command("install").root
            util.byte_compile(files, optimize=level, force=self.force, prefix=root)

    def _mutate_outputs(
        self, has_any: Any, build_cmd: str, cmd_option: str, output_dir: str
    ) -> list[str]:
        """Return where the outputs of a build step are once its folder has become `output_dir`."""
        if not has_any:
            return []
        step = self.get_finalized_command(build_cmd)
        start = len(getattr(step, cmd_option)) + 1
        return [os.path.join(output_dir, built[start:]) for built in step.get_outputs()]

    def _bytecode_filenames(self, py_filenames: list[str]) -> list[str]:
        sources = (name for name in py_filenames if name.endswith(PYTHON_SOURCE_EXTENSION))
        levels = self._bytecode_levels()
        return [cache_from_source(s, optimization=level or "") for s in sources for level in levels]

    def get_outputs(self) -> list[str]:
        dist, where = self.distribution, ("build_lib", self.install_dir)
        modules = self._mutate_outputs(dist.has_pure_modules(), "build_py", *where)
        bytecode = self._bytecode_filenames(modules) if self.compile else []
        return (
            modules + bytecode + self._mutate_outputs(dist.has_ext_modules(), "build_ext", *where)
        )

    def get_inputs(self) -> list[str]:
        steps = map(self.get_finalized_command, self._build_steps())
        return [file for step in steps for file in step.get_outputs()]
