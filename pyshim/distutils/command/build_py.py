"""The build_py command: copies modules and package data into the build folder."""

from __future__ import annotations

import os

from distutils import _build_folder, util
from distutils._hooks import stock
from distutils.core import Command
from pyext._engine import file_lists, files, package_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, ClassVar

#: The methods that a script could watch or steer single files through.
_FILE_STEPS = (
    "build_module", "get_module_outfile", "find_modules", "find_package_modules",
    "find_all_modules", "get_package_dir", "check_package", "check_module",
    "_get_package_data_output_mapping",
)  # fmt: skip


class build_py(Command):
    description = "copy Python modules and package data into the build folder"

    user_options: ClassVar[list[Any]] = [
        ("build-lib=", "d", "folder to copy them to"),
        ("compile", "c", "also write .pyc files"),
        ("no-compile", None, "write no .pyc files [default]"),
        ("optimize=", "O", "also write .pyc files for this level of -O: 1 or 2"),
        ("force", "f", "copy files that look up to date"),
    ]
    boolean_options: ClassVar[list[str]] = ["compile", "force"]
    negative_opt: ClassVar[dict[str, str]] = {"no-compile": "compile"}

    _pyext_keeps_data_modes: ClassVar[bool] = False

    def initialize_options(self) -> None:
        self.build_lib: Any = None
        self.package: Any = None
        self.package_data: Any = None
        self.package_dir: Any = None
        self.py_modules: Any = None
        self.force = None
        self.optimize: Any = 0
        self.compile: Any = False

    def finalize_options(self) -> None:
        self.set_undefined_options("build", ("build_lib", "build_lib"), ("force", "force"))
        dist = self.distribution
        self.packages, self.py_modules = dist.packages, dist.py_modules
        self.package_data = dist.package_data
        self.package_dir = {k: util.convert_path(v) for k, v in (dist.package_dir or {}).items()}
        self.data_files = self.get_data_files()
        self.optimize = util._optimize_level(self.optimize)

    def run(self) -> None:
        self._pyext_build_all(self.get_outputs)

    def _pyext_build_all(self, get_outputs: Any) -> None:
        folder = _build_folder.of(self, self.build_lib)
        in_bulk = self._pyext_in_bulk()
        if not (in_bulk and stock(self, "build_modules", "build_packages", "build_package_data")):
            # A hook may skip or rewrite any file, so only a clean start gives the clean result.
            folder.settle("build_py")
        if self.py_modules:
            self.build_modules()
        if self.packages:
            self.build_packages()
            self.build_package_data()
        unobserved = in_bulk and stock(self, "get_outputs", "byte_compile")
        if self.compile or self.optimize or not unobserved:
            self.byte_compile(get_outputs(include_bytecode=False))
        folder.settle("build_py")

    def _pyext_in_bulk(self) -> bool:
        return stock(self, *_FILE_STEPS) and _build_folder.copies_unobserved(self)

    def get_package_dir(self, package: str) -> str:
        return file_lists.package_folder(package, self.package_dir or {})

    def check_package(self, package: str, package_dir: str) -> str | None:
        """Return the package's __init__.py, if any. Its folder must exist."""
        return package_files.check_package(package, package_dir)

    def check_module(self, module: str, module_file: str) -> bool:
        found = os.path.isfile(module_file)
        if not found:
            self.warn(f"there is no file {module_file!r} for the module {module!r}")
        return found

    def find_package_modules(self, package: str, package_dir: str) -> list[Any]:
        """Return `(package, module, file)` for each module in the folder."""
        self.check_package(package, package_dir)
        script = self.distribution.script_name or ""
        return package_files.package_modules(package, package_dir, script)

    def find_modules(self) -> list[Any]:
        """The same for `py_modules`, with the __init__.py of each package that they are in."""
        found: list[Any] = []
        folders: dict[str, str] = {}
        for dotted in self.py_modules:
            package, _, name = dotted.rpartition(".")
            if package not in folders:
                folders[package] = self.get_package_dir(package)
                if init := self.check_package(package, folders[package]):
                    found.append((package, "__init__", init))
            file = os.path.join(folders[package], f"{name}.py")
            if self.check_module(dotted, file):
                found.append((package, name, file))
        return found

    def _pyext_modules_by_package(self) -> Iterator[tuple[str, Any]]:
        for package in self.packages or ():
            yield package, self.find_package_modules(package, self.get_package_dir(package))

    def find_all_modules(self) -> list[Any]:
        single = list(self.find_modules()) if self.py_modules else []
        return single + [
            module for _, found in self._pyext_modules_by_package() for module in found
        ]

    def get_source_files(self) -> list[str]:
        return [found[-1] for found in self.find_all_modules()]

    def get_data_files(self) -> Any:
        """Return `(package, source folder, build folder, names)` for each package."""
        return [self._get_pkg_data_files(package) for package in self.packages or ()]

    def _get_pkg_data_files(self, package: str) -> tuple[str, str, str, list[str]]:
        source = self.get_package_dir(package)
        names = package_files.names_relative_to(list(self.find_data_files(package, source)), source)
        return package, source, os.path.join(self.build_lib, *package.split(".")), names

    def find_data_files(self, package: str, src_dir: str) -> list[str]:
        patterns = self._get_platform_patterns(self.package_data, package, files.escape(src_dir))
        return package_files.find_data_files(patterns, False)

    @staticmethod
    def _get_platform_patterns(
        spec: Any, package: str, src_dir: str, extra_patterns: Any = ()
    ) -> list[str]:
        patterns = [*extra_patterns, *spec.get("", ()), *spec.get(package, ())]
        return [os.path.join(src_dir, files.convert_path(pattern)) for pattern in patterns]

    def get_module_outfile(self, build_dir: str, package: Any, module: str) -> str:
        return os.path.join(build_dir, *package, f"{module}.py")

    def _get_module_mapping(self) -> Iterator[tuple[str, str]]:
        for package, name, file in self.find_all_modules():
            yield self.get_module_outfile(self.build_lib, package.split("."), name), file

    def _get_package_data_output_mapping(self) -> Iterator[tuple[str, str]]:
        for _, source, built, names in self.data_files:
            yield from ((os.path.join(built, name), os.path.join(source, name)) for name in names)

    def get_outputs(self, include_bytecode: Any = True) -> list[str]:
        levels = util._bytecode_levels(self) if include_bytecode else []
        outputs = []
        for built, _ in self._get_module_mapping():
            outputs += [built, *(util._bytecode_path(built, level) for level in levels)]
        return outputs + [built for built, _ in self._get_package_data_output_mapping()]

    def build_module(self, module: str, module_file: str, package: Any) -> Any:
        if not isinstance(package, (str, list, tuple)):
            raise TypeError(f"a package is a dotted name or a list of its parts, not {package!r}")
        parts = package.split(".") if isinstance(package, str) else package
        target = self.get_module_outfile(self.build_lib, parts, module)
        self._pyext_prepare(module_file, target, compare_mode=False)
        return self.copy_file(module_file, target, preserve_mode=False)

    def _pyext_prepare(self, source: str, target: str, compare_mode: bool) -> None:
        _build_folder.of(self, self.build_lib).prepare("build_py", source, target, compare_mode)
        self.mkpath(os.path.dirname(target))

    def _pyext_add_modules(self, modules: list[Any]) -> None:
        _build_folder.of(self, self.build_lib).add_modules(
            self.build_lib, modules, bool(self.force)
        )

    def build_modules(self) -> None:
        if self._pyext_in_bulk():
            self._pyext_add_modules(self.find_modules())
            return
        for package, name, file in self.find_modules():
            self.build_module(name, file, package)

    def build_packages(self) -> None:
        if self._pyext_in_bulk():
            self._pyext_add_modules(
                [each for _, found in self._pyext_modules_by_package() for each in found]
            )
            return
        for package, found in self._pyext_modules_by_package():
            for _, name, file in found:
                self.build_module(name, file, package)

    def build_package_data(self) -> None:
        if self._pyext_in_bulk():
            packages = [(*folders, list(names)) for *folders, names in self.data_files]
            folder = _build_folder.of(self, self.build_lib)
            folder.add_data(packages, self._pyext_keeps_data_modes, bool(self.force))
            return
        for target, source in self._get_package_data_output_mapping():
            self._pyext_prepare(source, target, self._pyext_keeps_data_modes)
            self._pyext_copy_data_file(source, target)

    def _pyext_copy_data_file(self, source: str, target: str) -> None:
        self.copy_file(source, target, preserve_mode=False)

    def byte_compile(self, files: list[str]) -> None:
        for level in util._levels_to_compile(self):
            outputs = [util._bytecode_path(file, level) for file in files if file.endswith(".py")]
            _build_folder.of(self, self.build_lib).claim("build_py", outputs)
            # A changed module may be older than its bytecode.
            util.byte_compile(files, level, force=True, prefix=os.path.join(self.build_lib, ""))
