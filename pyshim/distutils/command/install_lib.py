"""The install_lib command."""

from __future__ import annotations

import os

from distutils import util
from distutils.command import _install_options as rows
from distutils.core import Command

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
        self.optimize = util._optimize_level(self.optimize or 0)

    def run(self) -> None:
        self.build()
        if (installed := self.install()) is not None and self._pyext_may_have_sources():
            self.byte_compile(installed)

    def _pyext_may_have_sources(self) -> Any:
        return self.distribution.has_pure_modules()

    def build(self) -> None:
        for step in () if self.skip_build else self._pyext_compiler_calls():
            self.run_command(step)

    def _pyext_compiler_calls(self) -> Iterable[str]:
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

    def byte_compile(self, files: list[str]) -> None:
        for level in util._levels_to_compile(self):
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
        levels = util._bytecode_levels(self)
        return [util._bytecode_path(source, level) for source in sources for level in levels]

    def get_outputs(self) -> list[str]:
        dist, where = self.distribution, ("build_lib", self.install_dir)
        modules = self._mutate_outputs(dist.has_pure_modules(), "build_py", *where)
        bytecode = self._bytecode_filenames(modules) if self.compile else []
        return (
            modules + bytecode + self._mutate_outputs(dist.has_ext_modules(), "build_ext", *where)
        )

    def get_inputs(self) -> list[str]:
        steps = map(self.get_finalized_command, self._pyext_compiler_calls())
        return [file for step in steps for file in step.get_outputs()]
