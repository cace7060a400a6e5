"""The base class of every command."""

from __future__ import annotations

import os

import distutils
from distutils._log import DEBUG, INFO, log
from distutils.errors import DistutilsClassError, DistutilsOptionError
from pyext._engine import command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, ClassVar

    from distutils.dist import Distribution


class Command:
    """One step of a build: options set in three stages, then `run`.

    `initialize_options` gives defaults, the Distribution applies config files and the command
    line, and `finalize_options` derives whatever is still None.
    """

    user_options: ClassVar[list[Any]] = []
    #: `(command name, predicate or None)` pairs, in the order they run.
    sub_commands: ClassVar[list[tuple[str, Any]]] = []
    dry_run: Any = False

    def __init__(self, dist: Distribution) -> None:
        if not isinstance(dist, distutils.dist.Distribution):
            raise TypeError(f"a command needs a Distribution, not {type(dist).__name__}")
        if type(self) is Command:
            raise RuntimeError("Command is only a base class")
        self.distribution: Any = dist
        self.initialize_options()
        # These override whatever initialize_options chose, as in setuptools.
        self.verbose: Any = dist.verbose
        self.force: Any = None
        self.help = self.finalized = False

    def initialize_options(self) -> None:
        raise _missing_method(self, "initialize_options")

    def finalize_options(self) -> None:
        raise _missing_method(self, "finalize_options")

    def run(self) -> None:
        raise _missing_method(self, "run")

    def ensure_finalized(self) -> None:
        if not self.finalized:
            self.finalize_options()
            self.finalized = True

    def get_command_name(self) -> str:
        return getattr(self, "command_name", type(self).__name__)

    def announce(self, msg: object, level: int = DEBUG) -> None:
        log.log(level, msg)

    def warn(self, msg: object) -> None:
        log.warning(f"warning: {self.get_command_name()}: {msg}")

    def debug_print(self, msg: object) -> None:
        if distutils.debug.DEBUG:
            print(msg, flush=True)

    def dump_options(self, header: str | None = None, indent: str = "") -> None:
        self.announce(indent + (header or f"options of {self.get_command_name()}:"), INFO)
        for row in self.user_options:
            name = row[0].rstrip("=").replace("-", "_")
            self.announce(f"{indent}  {name} = {getattr(self, name, None)}", INFO)

    def ensure_string(self, option: str, default: str | None = None) -> None:
        self._ensure_stringlike(option, "string", default)

    def ensure_string_list(self, option: str) -> None:
        """Split a string option at commas and white space; accept a list of strings as it is."""
        value = getattr(self, option)
        if isinstance(value, str):
            setattr(self, option, command_line.split_list(value))
        elif value is not None and not (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            raise _bad_option(self, option, "a list of strings")

    def ensure_filename(self, option: str) -> None:
        path = self._ensure_stringlike(option, "file name")
        if path is not None and not os.path.isfile(path):
            raise _bad_option(self, option, "an existing file")

    def ensure_dirname(self, option: str) -> None:
        path = self._ensure_stringlike(option, "folder name")
        if path is not None and not os.path.isdir(path):
            raise _bad_option(self, option, "an existing folder")

    def _ensure_stringlike(self, option: str, what: str, default: str | None = None) -> Any:
        if getattr(self, option) is None:
            setattr(self, option, default)
        elif not isinstance(getattr(self, option), str):
            raise _bad_option(self, option, f"a {what}")
        return getattr(self, option)

    def set_undefined_options(self, src_cmd: str, *option_pairs: tuple[str, str]) -> None:
        """For each `(theirs, ours)`, take `src_cmd`'s final value where ours is None."""
        source = self.distribution.get_command_obj(src_cmd)
        source.ensure_finalized()
        for theirs, ours in option_pairs:
            if getattr(self, ours) is None:
                setattr(self, ours, getattr(source, theirs))

    def get_finalized_command(self, command: str, create: bool = True) -> Any:
        other = self.distribution.get_command_obj(command, create)
        other.ensure_finalized()
        return other

    def reinitialize_command(self, command: str | Command, reinit_subcommands: bool = False) -> Any:
        return self.distribution.reinitialize_command(command, reinit_subcommands)

    def run_command(self, command: str) -> None:
        self.distribution.run_command(command)

    def get_sub_commands(self) -> list[str]:
        return [name for name, applies in self.sub_commands if applies is None or applies(self)]

    def execute(
        self, func: Callable[..., object], args: Any, msg: object = None, level: int = 1
    ) -> None:
        distutils.util.execute(func, args, msg)

    def mkpath(self, name: str, mode: int = 0o777) -> None:
        distutils.dir_util.mkpath(name, mode)

    def copy_file(
        self,
        infile: Any,
        outfile: Any,
        preserve_mode: bool = True,
        preserve_times: bool = True,
        link: str | None = None,
        level: int = 1,
    ) -> Any:
        copy = distutils.file_util.copy_file
        return copy(infile, outfile, preserve_mode, preserve_times, not self.force, link)

    def copy_tree(
        self,
        infile: Any,
        outfile: Any,
        preserve_mode: bool = True,
        preserve_times: bool = True,
        preserve_symlinks: bool = False,
        level: int = 1,
    ) -> Any:
        keep = preserve_mode, preserve_times, preserve_symlinks
        return distutils.dir_util.copy_tree(infile, outfile, *keep, not self.force)

    def move_file(self, src: Any, dst: Any, level: int = 1) -> Any:
        return distutils.file_util.move_file(src, dst)

    def spawn(self, cmd: Any, search_path: bool = True, level: int = 1) -> None:
        distutils.spawn.spawn(cmd)

    def make_archive(
        self,
        base_name: Any,
        format: str,
        root_dir: Any = None,
        base_dir: str | None = None,
        owner: str | None = None,
        group: str | None = None,
    ) -> Any:
        make = distutils.archive_util.make_archive
        return make(base_name, format, root_dir, base_dir, owner=owner, group=group)

    def make_file(
        self,
        infiles: str | Sequence[str],
        outfile: Any,
        func: Callable[..., object],
        args: Any,
        exec_msg: object = None,
        skip_msg: object = None,
        level: int = 1,
    ) -> None:
        """Call `func(*args)` unless `outfile` is newer than all of `infiles`."""
        inputs = [infiles] if isinstance(infiles, str) else infiles
        if not isinstance(inputs, (list, tuple)):
            raise TypeError("infiles takes a file name, or a list or tuple of them")
        if self.force or distutils._modified.newer_group(inputs, outfile):
            self.execute(func, args, exec_msg or f"making {outfile}", level)
        else:
            log.debug(skip_msg or f"{outfile} is up to date")


class _MissingMethodError(DistutilsClassError, NotImplementedError):
    """Reported without a traceback, yet caught as what setuptools raises."""


def _missing_method(command: Command, method: str) -> Exception:
    return _MissingMethodError(f"the command class {type(command).__name__} must define {method}()")


def _bad_option(command: Command, option: str, wanted: str) -> Exception:
    value = getattr(command, option)
    return DistutilsOptionError(
        f"the option '{option}' of {command.get_command_name()} must be {wanted}, not {value!r}"
    )
