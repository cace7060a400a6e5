"""Carries options from setup(), config files and the command line to their objects."""

from __future__ import annotations

import os
import sys

import distutils
from distutils.errors import DistutilsClassError, DistutilsOptionError
from pyext._engine import command_line, config_files, ini

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from distutils.cmd import Command
    from distutils.dist import Distribution

#: The `source` of an option that was given on the command line.
COMMAND_LINE = "command line"


def apply_keywords(dist: Distribution, attrs: dict[str, Any]) -> None:
    """Store setup()'s keywords. Any existing attribute may be set, methods included."""
    for command, options in (attrs.pop("options", None) or {}).items():
        stored = {name: ("setup script", value) for name, value in options.items()}
        dist.get_option_dict(command).update(stored)
    if "licence" in attrs:
        attrs["license"] = attrs.pop("licence")
    for keyword, value in attrs.items():
        if setter := getattr(dist.metadata, f"set_{keyword}", None):
            setter(value)
        elif keyword not in vars(dist.metadata) and hasattr(dist, keyword):
            setattr(dist, keyword, value)
        elif hasattr(dist.metadata, keyword):
            setattr(dist.metadata, keyword, value)
        else:
            _warn_unknown_keyword(dist, keyword)


def _warn_unknown_keyword(dist: Distribution, keyword: str) -> None:

    from pyext._engine import remedies
    from setuptools.warnings import SetuptoolsWarning

    known = [
        *vars(dist),
        *vars(dist.metadata),
        *getattr(dist, "_DISTUTILS_UNSUPPORTED_METADATA", ()),
    ]
    remedy = remedies.for_keyword(keyword)
    hint = f"; {remedy}" if remedy else command_line.suggestion(keyword, known)
    SetuptoolsWarning.emit(f"setup() ignores the unknown keyword {keyword!r}{hint}")


def config_folders(with_home: bool = True) -> dict[str, str | None]:
    """Return the folders of the global and of the user's config file."""
    home = os.path.expanduser("~") if with_home else None
    return {"distutils": os.path.dirname(distutils.__file__), "home": home}


def read_config_files(
    dist: Distribution, filenames: Iterable[Any] | None, respell: Callable[[Any, str, str], str]
) -> None:
    """Merge INI files into `dist.command_options`, and apply their `[global]` section.

    `respell(filename, section, key)` gives the name under which a key is stored.
    """
    in_venv = sys.prefix != sys.base_prefix
    for filename in dist.find_config_files() if filenames is None else filenames:
        for section, options in ini.read(filename).items():
            stored = dist.get_option_dict(section)
            for key, value in options.items():
                if not (in_venv and config_files.is_install_location(key)):
                    stored[respell(filename, section, key)] = (filename, value)
    for name, (source, value) in dist.command_options.get("global", {}).items():
        _set_global(dist, name, value, source)


def _set_global(dist: Distribution, name: str, value: Any, source: str) -> None:
    if name in dist.negative_opt:
        setattr(dist, dist.negative_opt[name], not truth(name, value, source, ValueError))
    else:
        setattr(dist, name, truth(name, value, source, ValueError) if name == "verbose" else value)


def truth(name: str, value: Any, source: str, kind: type[Exception] = DistutilsOptionError) -> bool:
    try:
        return bool(distutils.util.strtobool(value) if isinstance(value, str) else value)
    except ValueError:
        raise kind(f"{source}: '{name}' takes yes or no, not {value!r}") from None


def set_on_command(command: Command, options: dict[str, tuple[str, Any]]) -> None:
    """Assign `{name: (source, value)}`, turning the text given for a flag into its truth value."""
    flags = {name.replace("-", "_") for name in getattr(command, "boolean_options", ())}
    opposites = getattr(command, "negative_opt", {})
    for name, (source, value) in options.items():
        if isinstance(value, str) and name in opposites:
            setattr(command, opposites[name], not truth(name, value, source))
        elif isinstance(value, str) and name in flags:
            setattr(command, name, truth(name, value, source))
        elif hasattr(command, name):
            setattr(command, name, value)
        else:
            hint = command_line.suggestion(name, list(vars(command)))
            raise DistutilsOptionError(
                f"{source}: the {command.get_command_name()} command has no option '{name}'{hint}"
            )


def help_options(command_class: Any) -> list[Any]:
    """Return the class's `(long, short, help, function)` rows."""
    rows = getattr(command_class, "help_options", None)
    return rows if isinstance(rows, list) else []


def option_table(command_class: Any) -> list[Any]:
    """Return the options that a command class accepts, its help options included."""
    if not (isinstance(command_class, type) and issubclass(command_class, distutils.cmd.Command)):
        raise DistutilsClassError(f"cmdclass: {command_class!r} is not a subclass of Command")
    if not isinstance(command_class.user_options, list):
        raise DistutilsClassError(f"{command_class.__name__}.user_options must be a list of tuples")
    return command_class.user_options + distutils.dist.fix_help_options(help_options(command_class))


def answer_help_options(command_class: Any, given: object) -> bool:
    """Call the functions behind options like `--help-compiler`; return whether there were any."""
    asked = [row for row in help_options(command_class) if hasattr(given, row[0].replace("-", "_"))]
    for name, _, _, answer in asked:
        if not callable(answer):
            raise DistutilsClassError(f"the help option '{name}' needs a function, not {answer!r}")
        answer()
    return bool(asked)


def whole_number(option: str, text: Any) -> int:
    try:
        return int(text)
    except ValueError:
        raise DistutilsOptionError(f"--{option} takes a whole number, not {text!r}") from None
