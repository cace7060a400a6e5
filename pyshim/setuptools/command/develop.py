"""The develop command: an editable install, made by pip with pyext as the backend."""

from __future__ import annotations

import sys

from distutils.errors import DistutilsExecError
from pyext._engine import installs
from setuptools import Command
from setuptools.warnings import SetuptoolsDeprecationWarning


class DevelopDeprecationWarning(SetuptoolsDeprecationWarning):
    pass


class develop(Command):
    description = "install the project so that edits to its sources take effect"
    user_options = [
        ("install-dir=", "d", "install into this folder"),
        ("no-deps", "N", "leave the project's requirements alone"),
        ("user", None, "install for this user only"),
        ("prefix=", None, "install below this folder, laid out like /usr"),
        ("index-url=", "i", "fetch requirements from this index"),
    ]
    boolean_options = ["no-deps", "user"]
    install_dir = prefix = index_url = None
    no_deps = user = False

    def initialize_options(self) -> None:
        """The defaults are class attributes, since subclasses often do not call this."""

    def finalize_options(self) -> None:
        pass

    def run(self) -> None:
        import subprocess
        from importlib.util import find_spec

        if find_spec("pip") is None:
            raise DistutilsExecError(f"develop needs pip: run {sys.executable} -m ensurepip")
        if status := subprocess.call(installs.develop_command(sys.executable, self)):
            raise DistutilsExecError(f"pip ended with status {status}")
