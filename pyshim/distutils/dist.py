"""The Distribution: what setup() was told, and the commands that act on it."""

from __future__ import annotations

import sys

import distutils
from distutils import _options
from distutils._log import INFO, WARN, log
from distutils._metadata import DistributionMetadata as DistributionMetadata
from distutils.cmd import Command
from distutils.errors import DistutilsArgError, DistutilsModuleError
from distutils.fancy_getopt import FancyGetopt
from pyext import _attempt, _legacy, _tree_lock
from pyext._engine import command_line, config_files
from pyext._rebuild.marks import watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar

#: Keywords of setup() that are stored on the Distribution and default to None.
_CONTENTS = (
    "packages", "package_dir", "py_modules", "libraries", "headers", "ext_modules", "ext_package",
    "include_dirs", "extra_path", "scripts", "data_files", "script_name", "script_args",
    "command_packages",
)  # fmt: skip


def fix_help_options(options: Iterable[Any]) -> list[Any]:
    return [row[:3] for row in options]


class Distribution:
    """Holds a project's contents and options, and creates and runs each command once."""

    global_options: ClassVar[list[Any]] = command_line.global_options()
    display_options: ClassVar[list[Any]] = command_line.display_options()
    display_option_names: ClassVar[list[str]] = [o[0].replace("-", "_") for o in display_options]
    negative_opt: ClassVar[dict[str, str]] = {"quiet": "verbose"}
    common_usage: ClassVar[str] = (
        "Most used commands (--help-commands lists them all):\n\n"
        "  bdist_wheel   make a wheel in dist/\n"
        "  sdist         make a source archive in dist/\n"
        "  build         compile and stage everything in build/\n"
    )
    dry_run = _legacy.DryRunDefault()

    if TYPE_CHECKING:
        script_args: Any
        command_packages: Any

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        self.metadata = DistributionMetadata()
        for getter in (f"get_{field}" for field in self.metadata._METHOD_BASENAMES):
            setattr(self, getter, getattr(self.metadata, getter))
        for name in ("help", *self.display_option_names):
            setattr(self, name, False)
        for name in _CONTENTS:
            setattr(self, name, None)
        self.verbose: int = True
        self.password = ""
        self.package_data: Any = {}
        self.cmdclass: dict[str, Any] = {}
        #: `{command: {option: (source, value)}}`, applied when the command is created.
        self.command_options: dict[str, dict[str, tuple[str, Any]]] = {}
        self.command_obj: dict[str, Any] = {}
        self.have_run: dict[str, bool] = {}
        #: `(command, Python version, path)` of every archive made so far.
        self.dist_files: list[tuple[str, str, str]] = []

        _options.apply_keywords(self, attrs or {})
        if self.script_args is not None:
            self.script_args = list(self.script_args)
        self.want_user_cfg = command_line.wants_user_config(list(map(str, self.script_args or ())))
        self.finalize_options()

    def finalize_options(self) -> None:
        for field in ("keywords", "platforms"):
            if isinstance(text := getattr(self.metadata, field), str):
                setattr(self.metadata, field, command_line.split_items(text))

    def announce(self, msg: object, level: int = INFO) -> None:
        log.log(level, msg)

    # Config files

    def find_config_files(self) -> list[str]:
        distutils.util.check_environ()
        # To warn of a misspelt name, this lists the project's folder.
        with watched(False):
            return config_files.find(_options.config_folders(self.want_user_cfg))

    def parse_config_files(self, filenames: Iterable[Any] | None = None) -> None:
        _options.read_config_files(
            self, filenames, lambda _, __, key: key.lower().replace("-", "_")
        )

    def get_option_dict(self, command: str) -> dict[str, tuple[str, Any]]:
        return self.command_options.setdefault(command, {})

    def dump_option_dicts(
        self, header: str | None = None, commands: Iterable[str] | None = None, indent: str = ""
    ) -> None:
        distutils._help.dump_options(self, header, commands, indent)

    # The command line

    def parse_command_line(self) -> bool | None:
        """Fill `commands` and their options. Return None if only a query was answered."""
        self.commands: list[str] = []
        parser = FancyGetopt(self._get_toplevel_options() + self.display_options)
        parser.set_aliases({"licence": "license"})
        parser.set_negative_aliases(self.negative_opt)
        args = parser.getopt(self.script_args, self)
        # setuptools 84 builds as usual whatever setup() or a config file says about this.
        self._is_dry_run = "dry-run" in dict(parser.get_option_order())
        log.setLevel(WARN - 10 * self.verbose)
        if self.handle_display_options(parser.get_option_order()):
            return None
        while args:
            if (args := self._parse_command_opts(parser, args)) is None:
                return None
        if self.help:
            self._show_help(parser, display_options=not self.commands, commands=self.commands)
            return None
        if not self.commands:
            raise DistutilsArgError("no command was given")
        return True

    def _get_toplevel_options(self) -> list[Any]:
        return [*command_line.leading_options(), *self.global_options]

    def _parse_command_opts(self, parser: FancyGetopt, args: list[str]) -> list[str] | None:
        """Consume one command and its options. Return the rest, or None after giving help."""
        command_line.check_command_name(name := str(args[0]))
        self.commands.append(name)
        try:
            command_class = self.get_command_class(name)
        except DistutilsModuleError as error:
            raise DistutilsArgError(error) from None
        parser.set_option_table(self.global_options + _options.option_table(command_class))
        parser.set_negative_aliases(self.negative_opt | getattr(command_class, "negative_opt", {}))
        rest, given = parser.getopt(args[1:])
        if getattr(given, "help", False):
            self._show_help(parser, display_options=False, commands=[command_class])
            return None
        if _options.answer_help_options(command_class, given):
            return None
        stored = {option: (_options.COMMAND_LINE, value) for option, value in vars(given).items()}
        self.get_option_dict(name).update(stored)
        return list(rest)

    # Help and queries

    def handle_display_options(self, option_order: list[tuple[str, Any]]) -> int:
        """Answer `--help-commands`, `--name` and the like. Return whether any was asked."""
        if self.help_commands:
            self.print_commands()
            print()
            distutils._help.print_usage(self)
            return 1
        known = {row[0] for row in self.display_options}
        queries = [option for option, value in option_order if value and option in known]
        for query in queries:
            distutils._help.print_metadata(self, query)
        return int(bool(queries))

    def _show_help(
        self,
        parser: FancyGetopt,
        global_options: bool = True,
        display_options: bool = True,
        commands: Iterable[Any] = (),
    ) -> None:
        show = distutils._help.print_options
        if global_options:
            table = self._get_toplevel_options() if display_options else self.global_options
            show(parser, f"{self.common_usage}\nOptions for any command:", table)
        if display_options:
            show(parser, "Queries (no command is run):", self.display_options)
        for command in commands:
            klass = command if isinstance(command, type) else self.get_command_class(command)
            show(parser, f"Options of {klass.__name__}:", _options.option_table(klass))
        distutils._help.print_usage(self)

    def print_command_list(self, commands: Iterable[str], header: str, max_length: int) -> None:
        print(f"{header}:")
        for name in commands:
            print(f"  {name.ljust(max_length)}  {distutils._help.description_of(self, name)}")

    def print_commands(self) -> None:
        standard, extra = distutils._help.command_groups(self)
        width = max(map(len, standard + extra))
        self.print_command_list(standard, "Standard commands", width)
        if extra:
            self.print_command_list(extra, "\nExtra commands", width)

    def get_command_list(self) -> list[tuple[str, str]]:
        standard, extra = distutils._help.command_groups(self)
        return [(name, distutils._help.description_of(self, name)) for name in standard + extra]

    # Commands

    def get_command_packages(self) -> list[str]:
        if not isinstance(self.command_packages, list):
            named = command_line.split_items(self.command_packages or "")
            self.command_packages = (
                named if "distutils.command" in named else ["distutils.command", *named]
            )
        return self.command_packages

    def get_command_class(self, command: str) -> Any:
        if self.cmdclass.get(command):
            return self.cmdclass[command]
        for package in self.get_command_packages():
            try:
                __import__(module := f"{package}.{command}")
            except ModuleNotFoundError as error:
                if f"{module}.".startswith(f"{error.name}."):
                    continue
                raise
            if not hasattr(sys.modules[module], command):
                raise DistutilsModuleError(f"the module {module} has no class named {command}")
            self.cmdclass[command] = getattr(sys.modules[module], command)
            return self.cmdclass[command]
        hint = command_line.suggestion(
            command,
            [*self.cmdclass, *distutils.command.__all__, *command_line.setuptools_commands()],
        )
        raise DistutilsModuleError(f"there is no command '{command}'{hint}")

    def get_command_obj(self, command: str, create: bool = True) -> Any:
        if create and not self.command_obj.get(command):
            created = self.command_obj[command] = self.get_command_class(command)(self)
            self.have_run[command] = False
            if self.command_options.get(command):
                self._set_command_options(created, self.command_options[command])
        return self.command_obj.get(command)

    def _set_command_options(
        self, command_obj: Command, option_dict: dict[str, tuple[str, Any]] | None = None
    ) -> None:
        if option_dict is None:
            option_dict = self.get_option_dict(command_obj.get_command_name())
        _options.set_on_command(command_obj, option_dict)

    def reinitialize_command(self, command: str | Command, reinit_subcommands: bool = False) -> Any:
        """Take a finalised command back to its configured options, so that it can run again."""
        name = command.get_command_name() if isinstance(command, Command) else command
        target = command if isinstance(command, Command) else self.get_command_obj(name)
        if target.finalized:
            target.initialize_options()
            target.finalized = self.have_run[name] = False
            self._set_command_options(target)
            for child in target.get_sub_commands() if reinit_subcommands else ():
                self.reinitialize_command(child, reinit_subcommands)
        return target

    def run_commands(self) -> None:
        if vars(self).get("_is_dry_run"):
            _legacy.warn("dry_run")
            for name in self.commands:
                self.get_command_obj(name).ensure_finalized()
            return
        with _tree_lock.held():
            for name in self.commands:
                self.run_command(name)
        _attempt.after_commands(self)

    def run_command(self, command: str) -> None:
        if not self.have_run.get(command):
            log.debug("running %s", command)
            step = self.get_command_obj(command)
            step.ensure_finalized()
            step.run()
            if command == "build":
                _attempt.after_build(step)
            self.have_run[command] = True

    # What the project contains

    def has_pure_modules(self) -> bool:
        return bool(self.py_modules or self.packages)

    def has_ext_modules(self) -> bool:
        return bool(self.ext_modules)

    def has_modules(self) -> bool:
        return self.has_pure_modules() or self.has_ext_modules()

    def is_pure(self) -> bool:
        return self.has_pure_modules() and not (self.has_ext_modules() or self.has_c_libraries())

    def has_c_libraries(self) -> bool:
        return bool(self.libraries)

    def has_scripts(self) -> bool:
        return bool(self.scripts)

    def has_data_files(self) -> bool:
        return bool(self.data_files)

    def has_headers(self) -> bool:
        return bool(self.headers)
