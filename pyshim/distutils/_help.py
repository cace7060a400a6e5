"""What `--help`, `--help-commands` and the metadata queries print."""

from __future__ import annotations

import distutils.core
from distutils._log import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from distutils.dist import Distribution
    from distutils.fancy_getopt import FancyGetopt

#: Queries whose answer is a list, and what goes between the items.
_SEPARATORS = {
    **dict.fromkeys(("keywords", "platforms"), ","),
    **dict.fromkeys(("classifiers", "provides", "requires", "obsoletes"), "\n"),
}


def print_metadata(dist: Distribution, query: str) -> None:
    value = getattr(dist.metadata, "get_" + query.replace("-", "_"))()
    print(_SEPARATORS[query].join(value or ()) if query in _SEPARATORS else value)


def print_usage(dist: Distribution) -> None:
    print(distutils.core.gen_usage(dist.script_name))


def print_options(parser: FancyGetopt, heading: str, table: list[Any]) -> None:
    parser.set_option_table(table)
    parser.print_help(heading)
    print()


def description_of(dist: Distribution, command: str) -> str:
    return getattr(dist.get_command_class(command), "description", "(not described)")


def command_groups(dist: Distribution) -> tuple[list[str], list[str]]:
    """Return the names of distutils' own commands, and of all the others."""
    standard = list(distutils.command.__all__)
    return standard, [name for name in dist.cmdclass if name not in standard]


def dump_options(
    dist: Distribution, header: str | None, commands: Iterable[str] | None, indent: str
) -> None:
    if header is not None:
        log.warning(indent + header)
    for command in sorted(dist.command_options) if commands is None else commands:
        for option, (source, value) in dist.command_options.get(command, {}).items():
            log.warning(f"{indent}  {command}.{option} = {value!r} (from {source})")
