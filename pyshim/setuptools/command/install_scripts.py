"""setuptools' install_scripts command."""

from __future__ import annotations

import os
import sys

import distutils.command.install_scripts as orig
from pyext._engine import installs


class install_scripts(orig.install_scripts):
    """Also writes a script for each console and GUI entry point, unless `no_ep` is set."""

    def initialize_options(self) -> None:
        orig.install_scripts.initialize_options(self)
        self.no_ep = False

    def run(self) -> None:
        self.run_command("egg_info")
        self.outfiles = []
        if self.distribution.scripts:
            orig.install_scripts.run(self)
        if not self.no_ep:
            self._install_ep_scripts()

    def _install_ep_scripts(self) -> None:
        from importlib.metadata import Distribution

        from setuptools._scripts import ScriptWriter

        project = Distribution.at(self.get_finalized_command("egg_info").egg_info)
        python = getattr(self.get_finalized_command("build_scripts"), "executable", None)
        # Anything else is a command line from the user, to be split into words.
        header = ScriptWriter.get_header("", [python] if python == sys.executable else python)
        for script in ScriptWriter.best().get_args(project, header):
            self.write_script(*script)

    def write_script(
        self, script_name: str, contents: str | bytes, mode: str = "t", *ignored: object
    ) -> None:
        self.outfiles.append(os.path.join(self.install_dir, script_name))
        installs.write_script(self.outfiles[-1], contents)
