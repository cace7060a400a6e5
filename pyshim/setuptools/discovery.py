"""Finding packages and modules, and filling in a project's layout and name where it gives none."""

from __future__ import annotations

import os

from distutils.util import convert_path
from pyext._engine import file_lists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, ClassVar


class _Filter:
    """Called with a name, says whether one of its `fnmatch` patterns matches."""

    def __init__(self, *patterns: str) -> None:
        self.patterns = patterns

    def __call__(self, name: str) -> bool:
        return file_lists.name_matches(name, self.patterns)

    def __contains__(self, pattern: str) -> bool:
        return pattern in self.patterns


class _Finder:
    ALWAYS_EXCLUDE: ClassVar[tuple[str, ...]] = ()
    DEFAULT_EXCLUDE: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def find(
        cls, where: Any = ".", exclude: Iterable[str] = (), include: Iterable[str] = ("*",)
    ) -> list[str]:
        """The dotted names in `where` that match a pattern of `include` and none of `exclude`."""
        unwanted = _Filter(*cls.ALWAYS_EXCLUDE, *(exclude or cls.DEFAULT_EXCLUDE))
        return list(cls._find_iter(convert_path(str(where)), unwanted, _Filter(*include)))

    @classmethod
    def _find_iter(cls, where: str, exclude: _Filter, include: _Filter) -> Iterable[str]:
        raise NotImplementedError


class PackageFinder(_Finder):
    """Folders with an __init__.py."""

    ALWAYS_EXCLUDE = ("ez_setup", "*__pycache__")

    @classmethod
    def _find_iter(cls, where: str, exclude: _Filter, include: _Filter) -> Iterable[str]:
        patterns = exclude.patterns, include.patterns
        return file_lists.find_packages(where, *patterns, cls._looks_like_package)

    @staticmethod
    def _looks_like_package(path: str, package_name: str) -> bool:
        return os.path.isfile(f"{path}/__init__.py")


class PEP420PackageFinder(PackageFinder):
    """Any folders."""

    @staticmethod
    def _looks_like_package(path: str, package_name: str) -> bool:
        return True


class FlatLayoutPackageFinder(PEP420PackageFinder):
    """Importable folders at the top of a project, other than its tooling."""

    DEFAULT_EXCLUDE = tuple(file_lists.reserved_package_patterns())

    @staticmethod
    def _looks_like_package(path: str, package_name: str) -> bool:
        top, *inner = package_name.split(".")
        return all(map(str.isidentifier, inner if top.endswith("-stubs") else [top, *inner]))


class ModuleFinder(_Finder):
    """The importable .py files of one folder."""

    @classmethod
    def _find_iter(cls, where: str, exclude: _Filter, include: _Filter) -> Iterable[str]:
        names = file_lists.find_modules(where, exclude.patterns, include.patterns)
        return filter(cls._looks_like_module, names)

    @staticmethod
    def _looks_like_module(name: str) -> bool:
        return name.isidentifier()


class FlatLayoutModuleFinder(ModuleFinder):
    DEFAULT_EXCLUDE = tuple(file_lists.reserved_module_patterns())


class ConfigDiscovery:
    """A distribution's `set_defaults`. Calling it acts once, unless forced."""

    def __init__(self, distribution: Any) -> None:
        self.dist = distribution
        self._called = self._disabled = self._skip_ext_modules = False

    def _disable(self) -> None:
        self._disabled = True

    def _ignore_ext_modules(self) -> None:
        """Look for packages even in a project that has extensions."""
        self._skip_ext_modules = True

    @property
    def _root_dir(self) -> Any:
        return self.dist.src_root or os.curdir

    def __call__(
        self, force: bool = False, name: bool = True, ignore_ext_modules: bool = False
    ) -> None:
        if force or not (self._called or self._disabled):
            if not self._explicitly_specified(ignore_ext_modules):
                self._discover_layout()
            if name:
                self.analyse_name()
            self._called = True

    def _explicitly_specified(self, ignore_ext_modules: bool) -> bool:
        listings = [self.dist.packages, self.dist.py_modules]
        if not (ignore_ext_modules or self._skip_ext_modules):
            listings.append(self.dist.ext_modules)
        # numpy.distutils lists everything in `configuration`.
        listings.append(getattr(self.dist, "configuration", None) or None)
        return any(listing is not None for listing in listings)

    def _discover_layout(self) -> None:
        folders = {} if self.dist.package_dir is None else self.dist.package_dir
        source = os.path.join(self._root_dir, folders.get("", "src"))
        if any(folders):
            self.dist.packages = [n for top in filter(None, folders) for n in self._mapped(top)]
        elif os.path.isdir(source):
            folders.setdefault("", "src")
            self.dist.package_dir = folders
            self.dist.packages = PEP420PackageFinder.find(source)
            self.dist.py_modules = ModuleFinder.find(source)
        else:
            self._discover_flat_layout()

    def _mapped(self, package: str) -> list[str]:
        folder = os.path.join(self._root_dir, self.dist.package_dir[package])
        return [package, *(f"{package}.{inner}" for inner in PEP420PackageFinder.find(folder))]

    def _discover_flat_layout(self) -> None:
        self.dist.packages = FlatLayoutPackageFinder.find(self._root_dir)
        top_level = remove_nested_packages(remove_stubs(self.dist.packages))
        self._ensure_no_accidental_inclusion(top_level, "packages")
        if not top_level:
            self.dist.py_modules = FlatLayoutModuleFinder.find(self._root_dir)
            self._ensure_no_accidental_inclusion(self.dist.py_modules, "modules")

    def _ensure_no_accidental_inclusion(self, detected: list[str], kind: str) -> None:
        if len(detected) > 1:
            from setuptools.errors import PackageDiscoveryError

            raise PackageDiscoveryError(
                f"the project's folder has several top-level {kind}, and may not mean to ship them "
                f"all: {', '.join(map(repr, sorted(detected)))}\n"
                "  hint: set 'packages' or 'py_modules', or move what should ship into src/"
            )

    def analyse_name(self) -> None:
        """Name a nameless project after its only package or module, or their common parent."""
        dist = self.dist
        if dist.metadata.name or dist.name:
            return
        only = [names[0] for names in (dist.packages, dist.py_modules) if len(names or ()) == 1]
        packages = remove_stubs(dist.packages or [])
        name = only[0] if only else find_parent_package(packages, dist.package_dir, self._root_dir)
        if name:
            dist.metadata.name = name


def remove_nested_packages(packages: Iterable[str]) -> list[str]:
    return file_lists.outermost_packages(list(packages))


def remove_stubs(packages: Iterable[str]) -> list[str]:
    return file_lists.without_stub_packages(list(packages))


def find_parent_package(
    packages: Iterable[str], package_dir: Mapping[str, str] | None, root_dir: Any
) -> str | None:
    return file_lists.common_parent_package(list(packages), dict(package_dir or {}), root_dir)


def find_package_path(name: str, package_dir: Mapping[str, str], root_dir: Any) -> str:
    return str(os.path.join(root_dir, file_lists.package_folder(name, dict(package_dir))))


def construct_package_dir(packages: Iterable[str], package_path: Any) -> dict[str, str]:
    """The `package_dir` that places the outermost of `packages` below `package_path`."""
    base = convert_path(package_path)
    folders = {} if base == os.curdir else {"": base}
    return {
        top: file_lists.package_folder(top, folders) for top in remove_nested_packages(packages)
    }
