"""The directives that setup.cfg and pyproject.toml share: files, attributes, classes, packages."""

from __future__ import annotations

import os
from _collections_abc import Mapping

from pyext._engine import config
from setuptools import _static

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from _typeshed import StrPath

    PackageDir = Mapping[str, str] | None


def _as_list(paths: Any) -> list[Any]:
    return [paths] if isinstance(paths, (str, os.PathLike)) else list(paths or ())


def read_files(filepaths: StrPath | Iterable[StrPath], root_dir: StrPath | None = None) -> str:
    """Return the texts of files inside `root_dir`, joined by newlines."""
    return config.read_files(_as_list(filepaths), root_dir or os.curdir)


def glob_relative(patterns: Iterable[str], root_dir: StrPath | None = None) -> list[str]:
    return config.expand_data_patterns(list(patterns), root_dir or os.curdir)


def entry_points(text: str, text_source: str = "entry-points") -> dict[str, dict[str, str]]:
    return config.entry_point_groups(text, text_source)


class StaticModule:
    """Has the literals that a module assigns as its attributes, without running the module."""

    def __init__(self, name: str, spec: Any) -> None:
        self.name, self.spec = name, spec

    def __getattr__(self, attr: str) -> Any:
        from setuptools.config import _modules

        try:
            return _modules.read_literal(self.spec.origin, attr)
        except Exception as error:
            raise AttributeError(f"{self.name} assigns no literal to {attr!r}") from error


def read_attr(
    attr_desc: str, package_dir: PackageDir = None, root_dir: StrPath | None = None
) -> Any:
    """Return the value of "package.module.name". The module is run only if that is no literal."""
    from setuptools.config import _modules

    module, _, name = attr_desc.strip().rpartition(".")
    spec = _modules.find_spec(module or "__init__", package_dir, root_dir)
    try:
        return _static.attempt_conversion(StaticModule(module, spec).__getattr__(name))
    except AttributeError:
        pass
    return _modules.run_for(spec, name)


def resolve_class(
    qualified_class_name: str, package_dir: PackageDir = None, root_dir: StrPath | None = None
) -> Any:
    from setuptools.config import _modules

    module, _, name = qualified_class_name.rpartition(".")
    return getattr(_modules.load(_modules.find_spec(module or name, package_dir, root_dir)), name)


def cmdclass(
    values: dict[str, str], package_dir: PackageDir = None, root_dir: StrPath | None = None
) -> dict[str, Any]:
    return {name: resolve_class(values[name], package_dir, root_dir) for name in values}


def find_packages(
    *,
    namespaces: bool = True,
    fill_package_dir: dict[str, str] | None = None,
    root_dir: StrPath | None = None,
    where: Any = ".",
    **patterns: Any,
) -> list[str]:
    """Search each folder of `where`, and note in `fill_package_dir` where the packages were."""
    from setuptools import discovery

    finder = discovery.PEP420PackageFinder if namespaces else discovery.PackageFinder
    places = {} if fill_package_dir is None else fill_package_dir
    root = root_dir or os.curdir
    folders = {name: os.path.normpath(os.path.join(root, name)) for name in _as_list(where)}
    packages = []
    for name, folder in folders.items():
        is_root = os.path.realpath(folder) == os.path.realpath(root)
        if len(folders) == 1 and not is_root:
            places.setdefault("", name)
        packages += (found := finder.find(folder, **patterns))
        if not is_root and places.get("") != name:
            places.update(discovery.construct_package_dir(found, name))
    return packages


def version(value: Any) -> str:
    """Turn what `attr:` found, which may be a function or a tuple, into a version string."""
    found = value() if callable(value) else value
    is_sequence = hasattr(found, "__iter__") and not isinstance(found, str)
    return ".".join(str(part) for part in found) if is_sequence else f"{found}"


def canonic_package_data(package_data: dict[str, Any]) -> dict[str, Any]:
    """Rename, in place, the key for all packages from "*" to ""."""
    if (everywhere := package_data.pop("*", None)) is not None:
        package_data[""] = everywhere
    return package_data


def canonic_data_files(data_files: Any, root_dir: StrPath | None = None) -> Any:
    if not isinstance(data_files, dict):
        return data_files
    return [(folder, glob_relative(data_files[folder], root_dir)) for folder in data_files]


class LazyMappingProxy(Mapping):  # type: ignore[type-arg]
    """A mapping that is fetched when it is first read."""

    def __init__(self, obtain_mapping_value: Callable[[], Mapping[Any, Any]]) -> None:
        self._fetch = obtain_mapping_value
        self._fetched: Mapping[Any, Any] | None = None

    def _mapping(self) -> Mapping[Any, Any]:
        self._fetched = self._fetch() if self._fetched is None else self._fetched
        return self._fetched

    def __getitem__(self, key: Any) -> Any:
        return self._mapping()[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._mapping())

    def __len__(self) -> int:
        return len(self._mapping())


class EnsurePackagesDiscovered:
    """Runs automatic discovery as late as it can: when a directive needs `package_dir`."""

    def __init__(self, distribution: Any) -> None:
        self._dist = distribution
        self._has_run = False

    @property
    def package_dir(self) -> LazyMappingProxy:
        return LazyMappingProxy(self._discovered_package_dir)

    def _discovered_package_dir(self) -> Any:
        self()
        return self._dist.package_dir or {}

    def __call__(self) -> None:
        if not self._has_run:
            self._has_run = True
            # The configuration may still give a name, so one is guessed only at the end.
            self._dist.set_defaults(name=False)

    def __enter__(self) -> EnsurePackagesDiscovered:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._has_run:
            self._dist.set_defaults.analyse_name()
