"""Scripts for console and GUI entry points. Projects replace `ScriptWriter`'s methods."""

from __future__ import annotations

import os
import shlex
import sys

from pyext._engine import installs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class CommandSpec(list[str]):
    """The words of a `#!` line."""

    options: list[str] = []

    @classmethod
    def best(cls) -> type[CommandSpec]:
        return cls

    @classmethod
    def _sys_executable(cls) -> str:
        return os.path.normpath(sys.executable)

    @classmethod
    def from_environment(cls) -> CommandSpec:
        return cls([cls._sys_executable()])

    @classmethod
    def from_string(cls, string: str) -> CommandSpec:
        return cls(shlex.split(string))

    @classmethod
    def from_param(cls, param: Any) -> CommandSpec:
        if param is None:
            return cls.from_environment()
        return cls.from_string(param) if isinstance(param, str) else cls(param)

    def install_options(self, script_text: str) -> None:
        """Take over the interpreter's options from the `#!` line of `script_text`."""
        line = script_text.partition("\n")[0]
        if line.startswith("#!") and "python" in line:
            self.options = shlex.split(line.rpartition("python")[2].partition(" ")[2])

    def as_header(self) -> str:
        return installs.script_header([*self, *self.options])


class ScriptWriter:
    command_spec_class = CommandSpec
    #: If a project sets one, it is filled with `spec`, `group` and `name` for each script.
    template = ""

    @classmethod
    def best(cls) -> type[ScriptWriter]:
        return cls

    @classmethod
    def get_header(cls, script_text: str = "", executable: Any = None) -> str:
        command = cls.command_spec_class.best().from_param(executable)
        command.install_options(script_text)
        return command.as_header()

    @classmethod
    def get_args(cls, dist: Any, header: str | None = None) -> Iterator[tuple[str, str]]:
        """Yield the name and text of each script of an `importlib.metadata` distribution."""
        for group in ("console_scripts", "gui_scripts"):
            for entry in dist.entry_points.select(group=group):
                body = installs.entry_point_script(entry.name, entry.value)
                facts = {"spec": f"{dist.name}=={dist.version}", "group": group, "name": entry.name}
                yield entry.name, (header or cls.get_header()) + (cls.template % facts or body)
