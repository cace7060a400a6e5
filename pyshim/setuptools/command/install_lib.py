"""setuptools' install_lib command."""

from __future__ import annotations

import sys

import distutils.command.install_lib as orig
from pyext._engine import installs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class install_lib(orig.install_lib):
    """Leaves out the `__init__` files of old-style namespace packages."""

    def _pyext_may_have_sources(self) -> Any:
        return True

    def get_exclusions(self) -> Any:
        packages = list(self._get_SVEM_NSPs())
        tag = sys.implementation.cache_tag
        return set(installs.namespace_init_files(self.install_dir, packages, tag))

    def _get_SVEM_NSPs(self) -> Any:
        """Return the namespace packages that get a .pth file in place of their `__init__.py`."""
        packages = self.distribution.namespace_packages
        if packages and self.get_finalized_command("install").single_version_externally_managed:
            return packages
        return []

    def copy_tree(
        self,
        infile: Any,
        outfile: Any,
        preserve_mode: bool = True,
        preserve_times: bool = True,
        preserve_symlinks: bool = False,
        level: int = 1,
    ) -> Any:
        if excluded := self.get_exclusions():
            return installs.copy_tree_except(infile, outfile, list(excluded))
        return orig.install_lib.copy_tree(self, infile, outfile)

    def get_outputs(self) -> list[str]:
        excluded = self.get_exclusions()
        return [file for file in orig.install_lib.get_outputs(self) if file not in excluded]
