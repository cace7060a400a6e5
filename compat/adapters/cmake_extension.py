"""`pyext.CMakeExtension`."""

from __future__ import annotations

import os
import sys

from distutils.compilers._plan import job_count
from distutils.errors import CompileError, DistutilsExecError
from pyext._engine import children, cmake, extensions, jobs
from setuptools.extension import Extension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any


class CMakeExtension(Extension):
    """A module that the CMake project in `source_dir` builds, under the last part of `name`.

    `targets` limits the build to those targets. `defines` become -D options: a bool is ON or OFF,
    and a list is a CMake list. Other keywords, such as `optional`, are those of Extension.
    """

    def __init__(
        self,
        name: str,
        source_dir: str | os.PathLike[str] = ".",
        targets: str | Iterable[str] | None = None,
        defines: Mapping[str, object] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, [], **options)
        self.source_dir = os.fspath(source_dir)
        self.targets = [targets] if isinstance(targets, str) else list(targets or ())
        self.defines = dict(defines or {})
        self._built_libraries: list[str] = []

    def _other_source_files(self) -> list[str]:
        folder = os.path.relpath(self.source_dir)
        return extensions.depends_to_ship(cmake.source_files(folder), os.curdir)

    def _build_itself(self, command: Any, output: str) -> None:
        project = self._project(command)
        try:
            added = children.cmake_variables(job_count(command))
            _configure_and_build(project, {**os.environ, **added})
        except DistutilsExecError as error:
            raise CompileError(error) from None
        products = cmake.products(project)
        folder = os.path.dirname(output)
        self._built_libraries = [
            os.path.join(folder, os.path.basename(file)) for file in products.libraries
        ]
        command.mkpath(folder)
        for file, place in zip(
            [products.module, *products.libraries], [output, *self._built_libraries], strict=True
        ):
            command.copy_file(file, place)

    def _project(self, command: Any) -> dict[str, Any]:
        return {
            **vars(self),
            "defines": {name: _cmake_value(value) for name, value in self.defines.items()},
            "build_dir": os.path.join(command.build_temp, "cmake", self.name),
            "python": sys.executable,
            "pybind11_dir": _pybind11_dir(),
            "debug": command.debug,
        }


def _configure_and_build(project: dict[str, Any], environment: dict[str, str]) -> None:
    if configure := cmake.prepare(project, environment):
        jobs.run(configure, environment)
        cmake.note_configured(project, environment)
    jobs.run(cmake.build_command(project), environment)


def _cmake_value(value: object) -> str:
    if isinstance(value, bool):
        return "ON" if value else "OFF"
    return ";".join(map(_cmake_value, value)) if isinstance(value, (list, tuple)) else str(value)


def _pybind11_dir() -> str | None:
    try:
        import pybind11

        return str(pybind11.get_cmake_dir())
    except ImportError:
        return None
