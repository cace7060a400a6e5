"""The build_scripts command: copies scripts, pointing their #! lines at the right Python."""

from __future__ import annotations

import os

from distutils import _build_folder
from distutils._modified import newer
from distutils.core import Command
from distutils.util import convert_path
from pyext._engine import files
from pyext._lazy import lazy_attributes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


def __getattr__(name: str) -> Any:
    if name not in ("first_line_re", "shebang_pattern"):
        return lazy_attributes(__name__)(name)
    import re

    return re.compile(r"^#!.*python[0-9.]*([ \t].*)?$")


class build_scripts(Command):
    description = "copy scripts into the build folder and set their #! lines"

    user_options: ClassVar[list[Any]] = [
        ("build-dir=", "d", "folder to copy them to"),
        ("force", "f", "copy scripts that look up to date"),
        ("executable=", "e", "interpreter for the #! lines"),
    ]
    boolean_options: ClassVar[list[str]] = ["force"]

    def initialize_options(self) -> None:
        self.build_dir: Any = None
        self.executable: Any = None
        self.force = None
        self.scripts: Any = None

    def finalize_options(self) -> None:
        inherited = ("build_scripts", "build_dir"), ("executable", "executable"), ("force", "force")
        self.set_undefined_options("build", *inherited)
        self.scripts = self.distribution.scripts

    def get_source_files(self) -> Any:
        return self.scripts

    def run(self) -> None:
        if self.scripts:
            self.copy_scripts()
        _build_folder.of(self, self.build_dir).settle("build_scripts")

    def copy_scripts(self) -> tuple[list[str], list[str]]:
        """Return the paths of all the built scripts, and of those written just now."""
        built: list[str] = []
        written: list[str] = []
        self.mkpath(self.build_dir)
        for script in self.scripts:
            self._copy_script(script, built, written)
        self._change_modes(built)
        return built, written

    def _copy_script(self, script: Any, outfiles: list[str], updated_files: list[str]) -> None:
        source = convert_path(script)
        target = os.path.join(self.build_dir, os.path.basename(source))
        _build_folder.of(self, self.build_dir).prepare("build_scripts", source, target, True)
        # An earlier run may have named another interpreter.
        if not (newer(source, target) or self.force or files.is_from_earlier_run(target)):
            outfiles.append(target)
        elif os.path.getsize(source) == 0:
            self.warn(f"leaving out the script {source!r}, which is empty")
        else:
            if not files.write_adjusted_script(source, target, self.executable):
                self.copy_file(source, target)
            outfiles.append(target)
            updated_files.append(target)

    def _change_modes(self, outfiles: list[str]) -> None:
        for file in outfiles:
            self._change_mode(file)

    def _change_mode(self, file: str) -> None:
        files.make_executable(file)
