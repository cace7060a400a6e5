"""pyext's setuptools."""

from __future__ import annotations

import os
import sys

from pyext._engine import config_files
from pyext._lazy import lazy_attributes

__version__ = "84.0.0"
__all__ = [
    "Command", "Distribution", "Extension", "Require", "SetuptoolsDeprecationWarning",
    "find_namespace_packages", "find_packages", "setup",
]  # fmt: skip

__getattr__ = lazy_attributes(__name__)

# The modules below may use the names above while this one is still being imported.
import distutils.core
from distutils._log import log as _log
from setuptools import monkey
from setuptools._keywords import sic as sic
from setuptools.discovery import PackageFinder as PackageFinder
from setuptools.discovery import PEP420PackageFinder as PEP420PackageFinder
from setuptools.dist import Distribution
from setuptools.extension import Extension
from setuptools.warnings import SetuptoolsDeprecationWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

bootstrap_install_from = None
lib2to3_fixer_packages = ["lib2to3.fixes"]
find_packages = PackageFinder.find
find_namespace_packages = PEP420PackageFinder.find
_Command = distutils.cmd.Command


class Command(distutils.cmd.Command):
    """distutils' Command, whose options can also be given as keywords."""

    #: If true, the rest of the command line becomes the option `args`.
    command_consumes_arguments = False

    def __init__(self, dist: Distribution, **kw: Any) -> None:
        super().__init__(dist)
        self.__dict__.update(kw)

    def reinitialize_command(
        self, command: Any, reinit_subcommands: bool = False, **kw: Any
    ) -> Any:
        fresh = _Command.reinitialize_command(self, command, reinit_subcommands)
        fresh.__dict__.update(kw)
        return fresh


def setup(**attrs: Any) -> Any:
    """Check `setup_requires`, then do what `distutils.core.setup` does."""
    sys.audit("pyext.setup", attrs)
    _log.install_handler()
    try:
        _install_setup_requires(attrs)
    except Exception as error:
        distutils._failure.explain(error, attrs)
        raise
    return distutils.core.setup(**attrs)


def _install_setup_requires(attrs: dict[str, Any]) -> None:
    """Hand `setup_requires` to `fetch_build_eggs`. PEP 517 backends replace one or the other."""
    folders = distutils._options.config_folders()
    if attrs.get("setup_requires") or config_files.mention(folders, "setup_requires"):
        from setuptools import installer

        installer._check_setup_requires(attrs)


def findall(dir: Any = os.curdir) -> Any:
    return distutils.filelist.findall(dir)


monkey.patch_all()
