"""Option tables: `(long, short, help)` rows, where a long name ending in `=` takes a value."""

from __future__ import annotations

import sys

from distutils.errors import DistutilsGetoptError
from pyext._engine import command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TextIO

    OptionTable = list[Any]

longopt_xlate = str.maketrans("-", "_")


def translate_longopt(opt: str) -> str:
    return opt.replace("-", "_")


def wrap_text(text: str | None, width: int) -> list[str]:
    return [] if text is None else command_line.wrap_text(text, width)


class OptionDummy:
    """Receives parsed options as attributes."""

    def __init__(self, options: Iterable[str] = ()) -> None:
        vars(self).update(dict.fromkeys(options))


class FancyGetopt:
    """Parses the options at the front of an argument list into attributes of an object."""

    def __init__(self, option_table: OptionTable | None = None) -> None:
        self.alias: dict[str, str] = {}
        self.negative_alias: dict[str, str] = {}
        self.option_order: list[tuple[str, Any]] = []
        self.set_option_table([] if option_table is None else option_table)

    def set_option_table(self, option_table: OptionTable) -> None:
        self.option_table = option_table
        self.option_index = {row[0]: row for row in option_table}

    def add_option(
        self, long_option: str, short_option: str | None = None, help_string: str | None = None
    ) -> None:
        if self.has_option(long_option):
            raise DistutilsGetoptError(f"the option '{long_option}' is defined twice")
        self.option_table.append((long_option, short_option, help_string))
        self.set_option_table(self.option_table)

    def has_option(self, long_option: str) -> bool:
        return long_option in self.option_index

    def get_attr_name(self, long_option: str) -> str:
        return translate_longopt(long_option)

    def set_aliases(self, alias: dict[str, str]) -> None:
        command_line.check_aliases(self.option_table, alias)
        self.alias = alias

    def set_negative_aliases(self, negative_alias: dict[str, str]) -> None:
        command_line.check_aliases(self.option_table, negative_alias)
        self.negative_alias = negative_alias

    def getopt(self, args: Sequence[str] | None = None, object: Any = None) -> Any:
        """Return the remaining arguments; without `object`, also a new one holding the options."""
        args = list(sys.argv[1:] if args is None else args)
        target = OptionDummy() if object is None else object
        settings, used = command_line.parse(
            self.option_table, self.alias, self.negative_alias, list(map(str, args))
        )
        for name, value, counted in settings:
            attribute = self.get_attr_name(name)
            total = (getattr(target, attribute, 0) or 0) + 1 if counted else value
            setattr(target, attribute, total)
            self.option_order.append((name, total))
        return (args[used:], target) if object is None else args[used:]

    def get_option_order(self) -> list[tuple[str, Any]]:
        return self.option_order

    def generate_help(self, header: str | None = None) -> list[str]:
        return [header or "Options:", *command_line.describe_options(self.option_table)]

    def print_help(self, header: str | None = None, file: TextIO | None = None) -> None:
        print("\n".join(self.generate_help(header)), file=file)


def fancy_getopt(
    options: OptionTable, negative_opt: dict[str, str], object: Any, args: Sequence[str] | None
) -> Any:
    parser = FancyGetopt(options)
    parser.negative_alias = negative_opt
    return parser.getopt(args, object)
