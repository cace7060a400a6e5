"""The alias command."""

from __future__ import annotations

from distutils.errors import DistutilsOptionError
from pyext._engine import command_line
from setuptools.command.setopt import config_file, edit_config, option_base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


def shquote(arg: str) -> str:
    return command_line.quote_word(arg)


def format_alias(name: str, aliases: dict[str, tuple[str, str]]) -> str:
    """Return the arguments with which the alias command would define `name` again."""
    source, expansion = aliases[name]
    flags = {config_file(kind): f"--{kind}-config " for kind in ("global", "user")}
    flags[config_file("local")] = ""
    return f"{flags.get(source, f'--filename={shquote(source)} ')}{name} {expansion}"


class alias(option_base):
    description = "list, define or remove names that stand for commands with options"
    command_consumes_arguments = True

    user_options: ClassVar[list[Any]] = [
        ("remove", "r", "take the alias out of the file"),
        *option_base.user_options,
    ]
    boolean_options: ClassVar[list[str]] = [*option_base.boolean_options, "remove"]

    def initialize_options(self) -> None:
        super().initialize_options()
        self.args: Any = None
        self.remove = None

    def finalize_options(self) -> None:
        super().finalize_options()
        if self.remove and len(self.args or ()) != 1:
            raise DistutilsOptionError("alias --remove takes the name of one alias")

    def run(self) -> None:
        names, words = (self.args or [])[:1], (self.args or [])[1:]
        if words or self.remove:
            expansion = " ".join(map(shquote, words)) if words else None
            edit_config(self.filename, {"aliases": {names[0]: expansion}})
            return
        defined = self.distribution.get_option_dict("aliases")
        for name in names or defined:
            known = name in defined
            print(
                f"setup.py alias {format_alias(name, defined)}" if known else f"no alias {name!r}"
            )
