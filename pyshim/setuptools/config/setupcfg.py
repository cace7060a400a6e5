"""Applies the declarative sections of setup.cfg. A value that the script gave comes first."""

from __future__ import annotations

import os

from distutils.errors import DistutilsFileError
from pyext._engine import config, ini
from setuptools import _static
from setuptools.config import expand
from setuptools.config._applying import Blame, WorkingDirectory, assign, attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from _typeshed import StrPath

    Section = dict[str, tuple[str, Any]]


def modern_key(filename: StrPath, section: str, key: str) -> str:
    """Return `key` in lower case and with underscores, and warn if that changes it."""
    modern = config.modern_cfg_key(section, key)
    if modern != key:
        from pyext import _legacy

        place = os.fspath(filename), ini.line_of(filename, section, key)
        _legacy.warn("setup.cfg key", f"{key!r}, now {modern!r},", place)
    return modern


class ConfigHandler:
    """Sets attributes of one object from the sections whose names start with `section_prefix`."""

    section_prefix: str

    def __init__(
        self,
        target_obj: Any,
        options: dict[str, Section],
        ignore_option_errors: bool,
        ensure_discovered: expand.EnsurePackagesDiscovered,
        package_dir: dict[str, str] | None = None,
        root_dir: StrPath | None = None,
    ) -> None:
        self.target_obj = target_obj
        self.ignore_option_errors = ignore_option_errors
        self.ensure_discovered = ensure_discovered
        self.package_dir = {} if package_dir is None else package_dir
        self.root_dir = root_dir or getattr(target_obj, "src_root", None) or os.curdir
        self.sections = {
            name.removeprefix(self.section_prefix).lstrip("."): section
            for name, section in options.items()
            if name.startswith(self.section_prefix)
        }
        self.set_options: list[str] = []
        self._referenced_files: set[str] = set()

    def parse(self) -> None:
        for name, section in self.sections.items():
            if not name:
                self.parse_section(section)
                continue
            is_overridden = bool(getattr(self.target_obj, name, None))
            value = attempt(self.ignore_option_errors or is_overridden, self._section_value, name)
            if value is not None and self._is_vacant(name):
                self._store(name, _SECTION_FORMS.get(name, lambda table: table)(value))

    def parse_section(self, section_options: Section) -> None:
        for key, (origin, value) in section_options.items():
            self._apply(origin, key, value)

    def __setitem__(self, option_name: str, value: Any) -> None:
        self._apply("setup.cfg", option_name, value)

    def _apply(self, origin: str, key: str, value: Any) -> None:
        attribute = config.cfg_attribute(self.section_prefix, key)
        if not self._is_vacant(attribute):
            return
        if isinstance(value, str):
            value = attempt(self.ignore_option_errors, self._value, origin, key, value)
        if value is not None:
            self._store(attribute, value)

    def _is_vacant(self, attribute: str) -> bool:
        """An unknown key may be another tool's, so it counts as taken."""
        return not getattr(self.target_obj, attribute, True)

    def _store(self, attribute: str, value: Any) -> None:
        assign(self.target_obj, attribute, value)
        self.set_options.append(attribute)

    def _values(self) -> dict[str, Any]:
        """What has been set, as the target's getters report it."""
        target = self.target_obj
        getters = {name: getattr(target, f"get_{name}", None) for name in self.set_options}
        return {name: get() if get else getattr(target, name) for name, get in getters.items()}

    def _section_value(self, name: str) -> dict[str, Any]:
        header, section = f"{self.section_prefix}.{name}", self.sections.get(name, {})
        return config.cfg_section(header, section, self.root_dir, self._referenced_files)

    def _value(self, origin: str, key: str, text: str) -> Any:
        where = origin, self.section_prefix, key
        value, step = config.cfg_option(*where, text, self.root_dir, self._referenced_files)
        if not step:
            return value
        with Blame(lambda: f"{origin}:{ini.line_of(*where)}: {key} = {text.strip()}"):
            return getattr(self, f"_{step}")(value)


class ConfigMetadataHandler(ConfigHandler):
    section_prefix = "metadata"

    def _read_version(self, attribute: str) -> str:
        self.package_dir.update(self.ensure_discovered.package_dir)
        return expand.version(expand.read_attr(attribute, self.package_dir, self.root_dir))


class ConfigOptionsHandler(ConfigHandler):
    section_prefix = "options"

    def _find_packages(self, _: None, namespaces: bool = False) -> list[str]:
        return expand.find_packages(
            namespaces=namespaces,
            root_dir=self.root_dir,
            fill_package_dir=self.package_dir,
            **self._section_value("packages.find"),
        )

    def _find_namespace_packages(self, _: None) -> list[str]:
        return self._find_packages(None, namespaces=True)

    def _load_commands(self, names: dict[str, str]) -> dict[str, Any]:
        return expand.cmdclass(names, self.ensure_discovered.package_dir, self.root_dir)

    _make_specifier_set = staticmethod(_static.SpecifierSet)


_SECTION_FORMS: dict[str, Any] = {
    "package_data": expand.canonic_package_data,
    "exclude_package_data": expand.canonic_package_data,
    "data_files": lambda table: list(table.items()),
}


def parse_configuration(
    distribution: Any, command_options: dict[str, Section], ignore_option_errors: bool = False
) -> tuple[ConfigMetadataHandler, ConfigOptionsHandler]:
    """Apply the sections in `command_options`; [options] first, since `attr:` depends on it."""
    config.check_cfg_section_names(list(command_options))
    with expand.EnsurePackagesDiscovered(distribution) as discovery:
        shared = command_options, ignore_option_errors, discovery
        options = ConfigOptionsHandler(distribution, *shared)
        options.parse()
        package_dir = distribution.package_dir = distribution.package_dir or options.package_dir
        meta = ConfigMetadataHandler(distribution.metadata, *shared, package_dir, options.root_dir)
        meta.parse()
    distribution._referenced_files |= options._referenced_files | meta._referenced_files
    return meta, options


def _apply_file(
    dist: Any, filepath: StrPath, others: Iterable[StrPath], ignore_option_errors: bool
) -> tuple[ConfigHandler, ConfigHandler]:
    from setuptools.dist import _Distribution

    path = os.path.abspath(filepath)
    if not os.path.isfile(path):
        raise DistutilsFileError(f"there is no configuration file {path!r}")
    with WorkingDirectory(os.path.dirname(path)):
        _Distribution.parse_config_files(dist, [*others, path])
        handlers = parse_configuration(dist, dist.command_options, ignore_option_errors)
        dist._finalize_license_files()
    return handlers


def apply_configuration(dist: Any, filepath: StrPath) -> Any:
    """Apply one setup.cfg, whose paths are relative to its own folder, and return `dist`."""
    _apply_file(dist, filepath, (), False)
    dist._finalize_requires()
    return dist


def read_configuration(
    filepath: StrPath, find_others: bool = False, ignore_option_errors: bool = False
) -> dict[str, dict[str, Any]]:
    """Return what a setup.cfg sets, under "metadata" and "options"."""
    from setuptools.dist import Distribution

    dist = Distribution()
    others = dist.find_config_files() if find_others else ()
    return configuration_to_dict(_apply_file(dist, filepath, others, ignore_option_errors))


def configuration_to_dict(handlers: Iterable[ConfigHandler]) -> dict[str, dict[str, Any]]:
    """A section that sets nothing reads as empty."""
    from collections import defaultdict

    return defaultdict(dict, {h.section_prefix: h._values() for h in handlers if h.set_options})
