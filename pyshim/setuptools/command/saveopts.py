"""The saveopts command."""

from __future__ import annotations

from distutils._options import COMMAND_LINE
from setuptools.command.setopt import edit_config, option_base


class saveopts(option_base):
    description = "store the options of the other commands on this line in a config file"

    def run(self) -> None:
        given = {
            command: {name: value for name, (src, value) in options.items() if src == COMMAND_LINE}
            for command, options in self.distribution.command_options.items()
            if command != "saveopts"
        }
        edit_config(self.filename, given)
