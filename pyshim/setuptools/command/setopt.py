"""Editing config files, and the setopt command."""

from __future__ import annotations

from distutils import log
from distutils._options import config_folders
from distutils.errors import DistutilsOptionError
from pyext._engine import config_files
from setuptools import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, ClassVar

__all__ = ["config_file", "edit_config", "option_base", "setopt"]


def config_file(kind: str = "local") -> str:
    """Return the path of the project's ("local"), the "user"'s or the "global" config file."""
    return config_files.path(kind, config_folders())


def edit_config(filename: Any, settings: Mapping[str, Mapping[str, Any] | None]) -> None:
    """Apply `{section: {option: value}}` to a file; None removes an option or a section."""
    log.debug("writing %s", filename)
    edits: list[dict[str, str | None]] = []
    for section, options in settings.items():
        if options is None:
            edits.append({"section": section})
        for key, value in (options or {}).items():
            edits.append(
                {"section": section, "key": key, "value": None if value is None else str(value)}
            )
    config_files.edit(filename, edits)


class option_base(Command):
    """A command that writes to one config file, `filename`."""

    user_options: ClassVar[list[Any]] = [
        ("global-config", "g", "change distutils.cfg, for every user"),
        ("user-config", "u", "change ~/.pydistutils.cfg"),
        ("filename=", "f", "change this file [setup.cfg]"),
    ]
    boolean_options: ClassVar[list[str]] = ["global-config", "user-config"]

    def initialize_options(self) -> None:
        self.global_config = self.user_config = None
        self.filename: Any = None

    def finalize_options(self) -> None:
        if sum(map(bool, (self.global_config, self.user_config, self.filename))) > 1:
            raise DistutilsOptionError(
                "give only one of --global-config, --user-config, --filename"
            )
        kind = "global" if self.global_config else "user" if self.user_config else "local"
        self.filename = self.filename or config_file(kind)


class setopt(option_base):
    description = "store one option of a command in a config file"

    user_options: ClassVar[list[Any]] = [
        ("command=", "c", "the command that the option belongs to"),
        ("option=", "o", "the option's long name"),
        ("set-value=", "s", "the value to store"),
        ("remove", "r", "take the option out of the file"),
        *option_base.user_options,
    ]
    boolean_options: ClassVar[list[str]] = [*option_base.boolean_options, "remove"]

    def initialize_options(self) -> None:
        super().initialize_options()
        self.command: Any = None
        self.option: Any = None
        self.set_value = self.remove = None

    def finalize_options(self) -> None:
        super().finalize_options()
        if None in (self.command, self.option) or (self.set_value is None and not self.remove):
            raise DistutilsOptionError(
                "setopt needs --command, --option, and --set-value or --remove"
            )

    def run(self) -> None:
        edit_config(self.filename, {self.command: {self.option.replace("-", "_"): self.set_value}})
