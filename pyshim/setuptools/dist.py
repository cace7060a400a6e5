"""setuptools' Distribution: more keywords, declarative config, aliases and plug-ins."""

from __future__ import annotations

import os
import sys

import distutils.core
import distutils.dist
import setuptools
from distutils import _options
from pyext._engine import command_line
from pyext._lazy import lazy_attributes
from setuptools import _keywords, _plugins
from setuptools.discovery import ConfigDiscovery
from setuptools.monkey import get_unpatched
from setuptools.warnings import SetuptoolsDeprecationWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, ClassVar

    from distutils.dist import Distribution as _Distribution
    from distutils.fancy_getopt import FancyGetopt
else:
    _Distribution = get_unpatched(distutils.core.Distribution)

__all__ = ["Distribution"]

sequence = (tuple, list)
_SETUPTOOLS_COMMANDS = command_line.setuptools_commands()
_OWN_COMMANDS = {
    *_SETUPTOOLS_COMMANDS,
    *command_line.distutils_commands(),
    "bdist_rpm",
    "easy_install",
}
_DROPPED_COMMANDS = ("test", "easy_install", "upload_docs")
#: Keywords that setuptools has dropped; see `_legacy_keywords`.
_DROPPED_KEYWORDS = (
    "features", "require_features", "test_suite", "test_loader", "test_runner", "tests_require",
    "use_2to3", "use_2to3_fixers", "use_2to3_exclude_fixers", "convert_2to3_doctests",
)  # fmt: skip
#: Keywords that are stored on the metadata alone.
_METADATA_ONLY = (
    "long_description_content_type", "project_urls", "provides_extras", "license_expression",
    "license_file", "license_files",
)  # fmt: skip


class DistDeprecationWarning(SetuptoolsDeprecationWarning):
    """A deprecated use of the Distribution or its keywords."""


def __getattr__(name: str) -> Any:
    """Offer the keyword validators, which plug-ins name in their own entry points."""
    if name.startswith(("check_", "assert_", "invalid_")) and hasattr(_keywords, name):
        return getattr(_keywords, name)
    return lazy_attributes(__name__)(name)


class Distribution(_Distribution):
    """The class that `setup()` instantiates unless it is given a `distclass`."""

    #: Metadata fields that distutils lacks, each with a maker of its default.
    _DISTUTILS_UNSUPPORTED_METADATA: ClassVar[dict[str, Any]] = {
        **dict.fromkeys(_METADATA_ONLY, type(None)),
        **dict.fromkeys(("project_urls", "provides_extras", "extras_require"), dict),
        "install_requires": list,
    }

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        attrs = attrs or {}
        self.include_package_data = self.exclude_package_data = None
        self.src_root = attrs.pop("src_root", None)
        for early in ("setup_requires", "dependency_links"):
            setattr(self, early, attrs.pop(early, []))
        plugged_in = [entry.name for entry in _plugins.entry_points("distutils.setup_keywords")]
        for keyword in (*_keywords.KEYWORDS, *plugged_in):
            self.__dict__.setdefault(keyword, None)
        self.__dict__.update({name: None for name in _DROPPED_KEYWORDS if not hasattr(self, name)})

        _Distribution.__init__(self, {k: v for k, v in attrs.items() if k not in _METADATA_ONLY})

        #: Files that the configuration reads, which an sdist must therefore carry.
        self._referenced_files: set[str] = set()
        self.set_defaults = ConfigDiscovery(self)
        self._set_metadata_defaults(attrs)
        self.metadata.version = self._normalize_version(self.metadata.version)
        self._finalize_requires()

    def _set_metadata_defaults(self, attrs: dict[str, Any]) -> None:
        """Fill the fields that distutils lacks, but keep those that a plug-in has just set."""
        for field, make_default in self._DISTUTILS_UNSUPPORTED_METADATA.items():
            self.metadata.__dict__.setdefault(field, attrs.get(field, make_default()))

    def finalize_options(self) -> None:
        """Check the keywords and run the plug-ins' hooks, those of lowest `order` first."""
        plugins = _plugins.entry_points("setuptools.finalize_distribution_options")
        hooks = [Distribution._finalize_setup_keywords, _Distribution.finalize_options]
        hooks += [entry.load() for entry in plugins]
        for hook in sorted(hooks, key=lambda hook: getattr(hook, "order", 0)):
            hook(self)

    def _finalize_setup_keywords(self) -> None:
        for keyword, check in _keywords.KEYWORDS.items():
            if (value := getattr(self, keyword, None)) is not None:
                check(self, keyword, value)
        for entry in _plugins.entry_points("distutils.setup_keywords"):
            if (value := getattr(self, entry.name, None)) is not None:
                entry.load()(self, entry.name, value)

    @staticmethod
    def _normalize_version(version: Any) -> Any:
        return _keywords.normalize_version(version)

    def _finalize_requires(self) -> None:
        _keywords.finalize_requires(self)

    def _finalize_license_expression(self) -> None:
        _keywords.finalize_license_expression(self)

    def _finalize_license_files(self) -> None:
        _keywords.finalize_license_files(self)

    # Config files

    def parse_config_files(
        self, filenames: Iterable[Any] | None = None, ignore_option_errors: bool = False
    ) -> None:
        ini_files, toml_files = self._get_project_config_files(filenames)
        self._pyext_apply_ini_files(ini_files, ignore_option_errors)
        for path in toml_files:
            from setuptools.config import pyprojecttoml

            pyprojecttoml.apply_configuration(self, path, ignore_option_errors)
        self._finalize_requires()
        self._finalize_license_expression()
        self._finalize_license_files()
        if any(getattr(self, keyword) for keyword in _DROPPED_KEYWORDS):
            setuptools._legacy_keywords.apply(self)

    def _get_project_config_files(self, filenames: Iterable[Any] | None) -> tuple[Any, list[Any]]:
        """Return the INI files (None for the usual ones) and the TOML files to read."""
        if filenames is None:
            pyproject = os.path.normpath(os.path.join(self.src_root or "", "pyproject.toml"))
            return None, [pyproject] if os.path.exists(pyproject) else []
        paths = list(filenames)
        toml_files = [path for path in paths if os.fspath(path).endswith(".toml")]
        return [path for path in paths if path not in toml_files], toml_files

    def _parse_config_files(self, filenames: Iterable[Any] | None = None) -> None:
        _options.read_config_files(self, filenames, _stored_key)

    def _pyext_apply_ini_files(
        self, filenames: Iterable[Any] | None, ignore_option_errors: bool
    ) -> None:
        from setuptools.config import setupcfg

        self._parse_config_files(filenames=filenames)
        setupcfg.parse_configuration(self, self.command_options, ignore_option_errors)

    # Build requirements

    def fetch_build_eggs(self, requires: Any) -> Any:
        return setuptools.installer._fetch_build_eggs(self, requires)

    def fetch_build_egg(self, req: Any) -> Any:
        return setuptools.installer.fetch_build_egg(self, req)

    def get_egg_cache_dir(self) -> str:
        os.makedirs(folder := os.path.join(os.curdir, ".eggs"), exist_ok=True)
        return folder

    # Commands

    def get_command_class(self, command: str) -> Any:
        if command == "bdist_wheel" and command not in self.cmdclass:
            # Neither a plug-in's nor remembered: scripts test `cmdclass` for an override of it.
            return setuptools.command.bdist_wheel.bdist_wheel
        if command not in self.cmdclass and (entry := _command_entries().get(command)):
            self.cmdclass[command] = entry.load()
        elif command not in self.cmdclass and command in _DROPPED_COMMANDS:
            return getattr(getattr(setuptools.command, command), command)
        return _Distribution.get_command_class(self, command)

    def _pyext_load_all_commands(self) -> None:
        for name, entry in _command_entries().items():
            if name not in self.cmdclass:
                self.cmdclass[name] = entry.load()

    def print_commands(self) -> None:
        self._pyext_load_all_commands()
        _Distribution.print_commands(self)

    def get_command_list(self) -> list[tuple[str, str]]:
        self._pyext_load_all_commands()
        return _Distribution.get_command_list(self)

    def run_command(self, command: str) -> None:
        # Automatic discovery comes last, once every source of configuration has had its say.
        self.set_defaults()
        super().run_command(command)

    # The command line

    def _parse_command_opts(self, parser: FancyGetopt, args: list[str]) -> list[str] | None:
        # Options that the instance added, such as a Feature's, apply before the first command only.
        self.__dict__.update(global_options=type(self).global_options)
        self.__dict__.update(negative_opt=type(self).negative_opt)
        aliases = self.get_option_dict("aliases")
        while args[0] in aliases:  # Popped, so that `test = test --flag` ends.
            args[:1] = command_line.split_alias(args[0], aliases.pop(args[0])[1])
        rest = _Distribution._parse_command_opts(self, parser, args)
        if not getattr(self.get_command_class(args[0]), "command_consumes_arguments", False):
            return rest
        self.get_option_dict(args[0])["args"] = (_options.COMMAND_LINE, rest)
        return None if rest is None else []

    def get_cmdline_options(self) -> dict[str, dict[str, str | None]]:
        """Return `{command: {long option: value or None}}` as given on the command line."""
        given: dict[str, dict[str, str | None]] = {}
        for command, options in self.command_options.items():
            for name, (source, value) in options.items():
                if source == _options.COMMAND_LINE:
                    option = self._pyext_as_typed(command, name.replace("_", "-"), value)
                    given.setdefault(command, {})[option] = None if value in (0, 1) else value
        return given

    def _pyext_as_typed(self, command: str, option: str, value: Any) -> str:
        if value != 0:
            return option
        opposites = self.negative_opt | getattr(self.get_command_obj(command), "negative_opt", {})
        return str(next(negative for negative in opposites if opposites[negative] == option))

    def handle_display_options(self, option_order: list[tuple[str, Any]]) -> int:
        """Answer queries in UTF-8, whatever the locale."""
        stdout: Any = sys.stdout
        if not option_order or not hasattr(stdout, "reconfigure"):
            return _Distribution.handle_display_options(self, option_order)
        usual = {"encoding": stdout.encoding, "errors": stdout.errors}
        stdout.reconfigure(encoding="utf-8", errors=stdout.errors)
        try:
            return _Distribution.handle_display_options(self, option_order)
        finally:
            stdout.reconfigure(**usual)

    # Changing the contents

    def include(self, **attrs: Any) -> None:
        """Add items to list settings. A method `_include_NAME` takes over the setting NAME."""
        self._pyext_change("include", attrs)

    def exclude(self, **attrs: Any) -> None:
        """Remove items from list settings. A method `_exclude_NAME` takes over the setting NAME."""
        self._pyext_change("exclude", attrs)

    def _pyext_change(self, verb: str, attrs: dict[str, Any]) -> None:
        for setting, items in attrs.items():
            if special := getattr(self, f"_{verb}_{setting}", None):
                special(items)
            else:
                getattr(self, f"_{verb}_misc")(setting, items)

    def _include_misc(self, name: str, value: Any) -> None:
        old = setuptools._contents.current_items(self, name, value)
        setattr(self, name, value if old is None else [*old, *(v for v in value if v not in old)])

    def _exclude_misc(self, name: str, value: Any) -> None:
        if old := setuptools._contents.current_items(self, name, value):
            setattr(self, name, [kept for kept in old if kept not in value])

    def _exclude_packages(self, packages: Any) -> None:
        setuptools._contents.current_items(self, "packages", packages)
        for package in packages:
            self.exclude_package(package)

    def exclude_package(self, package: str) -> None:
        """Drop a package with the packages, modules and extensions inside it."""
        within = setuptools._contents.is_within
        for setting in ("packages", "py_modules", "ext_modules"):
            if items := getattr(self, setting):
                kept = [item for item in items if not within(getattr(item, "name", item), package)]
                setattr(self, setting, kept)

    def has_contents_for(self, package: str) -> bool:
        within = setuptools._contents.is_within
        return any(within(name, package) for name in self.iter_distribution_names())

    def iter_distribution_names(self) -> Iterator[str]:
        """Yield the dotted names of all packages, modules and extensions."""
        yield from (*(self.packages or ()), *(self.py_modules or ()))
        for extension in self.ext_modules or ():
            name = extension[0] if isinstance(extension, tuple) else extension.name
            yield name.removesuffix("module")


def _command_entries() -> dict[str, _plugins.EntryPoint]:
    """Return setuptools' commands and the plug-ins', which win; among those the first does."""
    group = "distutils.commands"
    own = {
        name: _plugins.EntryPoint(group, name, f"setuptools.command.{name}", name)
        for name in _SETUPTOOLS_COMMANDS
    }
    return own | {entry.name: entry for entry in reversed(_plugins.entry_points(group))}


def _stored_key(filename: Any, section: str, key: str) -> str:
    """Repair old spellings in setuptools' sections; those of other tools keep theirs."""
    from setuptools.config.setupcfg import modern_key

    if section == "metadata" or section.startswith("options") or section in _OWN_COMMANDS:
        return modern_key(filename, section, key)
    return key
