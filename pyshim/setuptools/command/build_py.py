"""build_py with the data files of the manifest, exclusions, and editable installs."""

from __future__ import annotations

import os

import distutils.command.build_py as orig
from pyext._engine import file_lists, package_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar

_IMPLICIT_DATA_FILES = ("*.pyi", "py.typed")


def make_writable(target: Any) -> None:
    os.chmod(target, os.stat(target).st_mode | 0o200)


def assert_relative(path: str) -> str:
    package_files.require_relative(path)
    return path


class build_py(orig.build_py):
    editable_mode = False
    #: An egg-info folder whose SOURCES.txt spares running egg_info again.
    existing_egg_info_dir: Any = None

    _pyext_keeps_data_modes: ClassVar[bool] = True

    def initialize_options(self) -> None:
        orig.build_py.initialize_options(self)
        self.packages_checked: dict[str, str | None] = {}
        self.editable_mode, self.existing_egg_info_dir = False, None

    def finalize_options(self) -> None:
        orig.build_py.finalize_options(self)
        vars(self).pop("data_files", None)
        self.exclude_package_data = self.distribution.exclude_package_data or {}

    def get_data_files(self) -> None:
        """Nothing yet: the list needs egg_info, which needs this command. See `__getattr__`."""

    def __getattr__(self, attr: str) -> Any:
        if attr != "data_files":
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {attr!r}")
        self.data_files = self._get_data_files()
        return self.data_files

    def run(self) -> None:
        if not self.editable_mode and (self.py_modules or self.packages):
            self._pyext_build_all(lambda **options: orig.build_py.get_outputs(self, **options))

    def copy_file(
        self,
        infile: Any,
        outfile: Any,
        preserve_mode: bool = True,
        preserve_times: bool = True,
        link: str | None = None,
        level: int = 1,
    ) -> Any:
        paths = map(os.path.realpath, (infile, outfile)) if link else (infile, outfile)
        source, target = paths
        return super().copy_file(source, target, preserve_mode, preserve_times, link, level)

    def _pyext_copy_data_file(self, source: str, target: str) -> None:
        self.copy_file(source, target)
        make_writable(target)

    def get_package_dir(self, package: str) -> str:
        folder = orig.build_py.get_package_dir(self, package)
        root = self.distribution.src_root
        return folder if root is None else os.path.join(root, folder)

    def check_package(self, package: str, package_dir: str) -> str | None:
        if package not in self.packages_checked:
            init = orig.build_py.check_package(self, package, package_dir)
            self.packages_checked[package] = init
            namespaces = self.distribution.namespace_packages or ()
            if init and any(f"{name}.".startswith(f"{package}.") for name in namespaces):
                package_files.require_namespace_declaration(init)
        return self.packages_checked[package]

    def _get_data_files(self) -> list[Any]:
        self.analyze_manifest()
        packages = list(map(str, self.packages or ()))
        for option in ("package_data", "exclude_package_data"):
            keys = list(map(str, getattr(self, option, None) or ()))
            package_files.warn_of_miscased_keys(option, keys, packages)
        return list(orig.build_py.get_data_files(self))

    def get_data_files_without_manifest(self) -> list[Any]:
        vars(self).setdefault("manifest_files", {})
        return [self._get_pkg_data_files(package) for package in self.packages or ()]

    def find_data_files(self, package: str, src_dir: str) -> list[str]:
        spec = self.package_data
        patterns = self._get_platform_patterns(spec, package, src_dir, _IMPLICIT_DATA_FILES)
        found = package_files.find_data_files(list(patterns), True)
        listed = self.manifest_files.get(package, ())
        return self.exclude_data_files(package, src_dir, [*listed, *found])

    def exclude_data_files(self, package: str, src_dir: str, files: Iterable[str]) -> list[str]:
        patterns = self._get_platform_patterns(self.exclude_package_data, package, src_dir)
        return package_files.exclude_data_files(list(files), list(patterns))

    def analyze_manifest(self) -> None:
        """With `include_package_data`, share out the sdist's files among the packages."""
        self.manifest_files: dict[str, list[str]] = {}
        if self.distribution.include_package_data:
            owners = {self.get_package_dir(package): package for package in self.packages or ()}
            listed = list(self._filter_build_files(*self._pyext_listed_sources()))
            data = package_files.assign_manifest_data(listed, owners)
            self.manifest_files.update(data.files)
            if names := data.unlisted_packages:
                more = f" and {len(names) - 3} more" if len(names) > 3 else ""
                self.warn(f"shipped as data, not as packages: {', '.join(names[:3])}{more}")

    def _pyext_listed_sources(self) -> tuple[list[str], Any]:
        folder = self.existing_egg_info_dir
        if folder and os.path.exists(sources := os.path.join(folder, "SOURCES.txt")):
            return file_lists.read(sources), folder
        self.run_command("egg_info")
        egg_info = self.get_finalized_command("egg_info")
        return egg_info.filelist.files, egg_info.egg_info

    def _filter_build_files(self, files: Iterable[str], egg_info: Any) -> Iterable[str]:
        build = self.get_finalized_command("build")
        folders = filter(None, (egg_info, self.build_lib, build.build_temp, build.build_base))
        return package_files.without_build_files(list(files), list(folders))

    def get_outputs(self, include_bytecode: Any = True) -> list[str]:
        if self.editable_mode:
            return list(self.get_output_mapping())
        return super().get_outputs(include_bytecode)

    def get_output_mapping(self) -> dict[str, str]:
        """Each file that a build would make, and its source."""
        mapping = dict(self._get_package_data_output_mapping())
        mapping.update(self._get_module_mapping())
        return dict(sorted(mapping.items()))
