"""Reads pyproject.toml, and resolves the directives in it."""

from __future__ import annotations

import os

from pyext._engine import config as engine
from setuptools.config import _apply_pyprojecttoml
from setuptools.config import expand as _expand
from setuptools.config._applying import Blame, attempt
from setuptools.errors import FileError, InvalidConfigError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _typeshed import StrPath

    Table = dict[str, Any]


def load_file(filepath: StrPath) -> Table:
    return engine.read_toml(filepath)


def validate(config: Table, filepath: StrPath) -> bool:
    engine.validate_pyproject(config, filepath)
    return True


def apply_configuration(dist: Any, filepath: StrPath, ignore_option_errors: bool = False) -> Any:
    """Apply a pyproject.toml to `dist`, and return `dist`."""
    config = read_configuration(filepath, True, ignore_option_errors, dist)
    attempt(ignore_option_errors, _apply_pyprojecttoml.apply, dist, config, filepath)
    return dist


def read_configuration(
    filepath: StrPath, expand: bool = True, ignore_option_errors: bool = False, dist: Any = None
) -> Table:
    """Return the whole document, or an empty dict if it has nothing for setuptools."""
    if not os.path.isfile(filepath):
        raise FileError(f"there is no configuration file {os.fspath(filepath)!r}")
    config = engine.read_pyproject(filepath, not ignore_option_errors)
    if not config:
        return config
    attempt(ignore_option_errors, _add_defaults, config, dist)
    if expand:
        root_dir = os.path.dirname(os.path.abspath(filepath))
        expand_configuration(config, root_dir, ignore_option_errors, dist)
    return config


def _add_defaults(config: Table, dist: Any) -> None:
    tool = config.setdefault("tool", {}).setdefault("setuptools", {})
    chosen = getattr(dist, "include_package_data", None)
    tool.setdefault("include-package-data", True if chosen is None else chosen)


def expand_configuration(
    config: Table,
    root_dir: StrPath | None = None,
    ignore_option_errors: bool = False,
    dist: Any = None,
) -> Table:
    """Replace, in place, each directive with what it stands for, and return `config`."""
    expander = attempt(ignore_option_errors, _Expander, config, root_dir or os.getcwd(), dist)
    if expander:
        with expander.discovery:
            for step in expander.steps():
                attempt(ignore_option_errors, step)
    return config


class _Expander:
    def __init__(self, config: Table, root: StrPath, dist: Any) -> None:
        from setuptools.dist import Distribution

        self.project = config.get("project", {})
        self.tool = config.get("tool", {}).get("setuptools", {})
        self.root = root
        self.dist = dist or Distribution({"src_root": root, "name": self.project.get("name")})
        self.discovery = _expand.EnsurePackagesDiscovered(self.dist)

    def steps(self) -> list[Any]:
        layout = [self._find_packages, self._share_layout, self._expand_data]
        return [*layout, self._load_commands, self._read_dynamic, self._keep_discovered]

    def _find_packages(self) -> None:
        places = self.tool.setdefault("package-dir", {})
        if isinstance(packages := self.tool.get("packages"), dict):
            options = {"root_dir": self.root, "fill_package_dir": places, **packages["find"]}
            self.tool["packages"] = _expand.find_packages(**options)

    def _share_layout(self) -> None:
        """Tell discovery what the file says, and let it add to the file's `package-dir`."""
        self.tool["package-dir"] |= self.dist.package_dir or {}
        self.dist.package_dir = self.tool["package-dir"]
        self.dist.set_defaults._ignore_ext_modules()
        if self.dist.metadata.name is None:
            self.dist.metadata.name = self.project.get("name")
        for key, attribute in _LAYOUT_KEYS.items():
            if getattr(self.dist, attribute) is None:
                setattr(self.dist, attribute, self.tool.get(key))

    def _keep_discovered(self) -> None:
        for key, attribute in _LAYOUT_KEYS.items():
            self.tool.setdefault(key, getattr(self.dist, attribute))

    def _expand_data(self) -> None:
        for key in ("package-data", "exclude-package-data"):
            _expand.canonic_package_data(self.tool.get(key, {}))
        if "data-files" in self.tool:
            self.tool["data-files"] = _expand.canonic_data_files(self.tool["data-files"], self.root)

    def _load_commands(self) -> None:
        if names := self.tool.get("cmdclass"):
            with Blame(lambda: "pyproject.toml: tool.setuptools.cmdclass"):
                classes = _expand.cmdclass(names, self.discovery.package_dir, self.root)
            self.tool["cmdclass"] = classes

    def _read_dynamic(self) -> None:
        values, version_attribute, left_to_script = engine.dynamic_fields(
            self.project, self.tool.get("dynamic", {}), self.root, self.dist._referenced_files
        )
        self.project.update(values)
        if version_attribute:
            with Blame(lambda: "pyproject.toml: tool.setuptools.dynamic.version"):
                found = _expand.read_attr(version_attribute, self.discovery.package_dir, self.root)
            self.project["version"] = _expand.version(found)
        self._require_from_script(left_to_script)

    def _require_from_script(self, fields: list[str]) -> None:
        given = _apply_pyprojecttoml.fields_outside(self.dist)
        for field in fields:
            if given[field] is None:
                raise InvalidConfigError(
                    f"pyproject.toml: project.dynamic lists {field!r}, but neither "
                    "[tool.setuptools.dynamic] nor setup() gives it a value"
                )


_LAYOUT_KEYS = {"packages": "packages", "py-modules": "py_modules"}
