"""The `-nspkg.pth` file that makes old-style `namespace_packages` importable."""

from __future__ import annotations

import os
import sys

from pyext._engine import installs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What `site` reads .pth files as.
PTH_ENCODING = "utf-8" if sys.version_info >= (3, 13) else "locale"


class Installer:
    """A mix-in for a command that has `distribution`, `target` and `outputs`."""

    nspkg_ext = "-nspkg.pth"
    distribution: Any
    target: str
    outputs: list[str]

    def install_namespaces(self) -> None:
        if packages := self._get_all_ns_packages():
            self.outputs.append(self._get_nspkg_file())
            with open(self.outputs[-1], "w", encoding=PTH_ENCODING) as file:
                file.writelines(map(self._gen_nspkg_line, packages))

    def uninstall_namespaces(self) -> None:
        if os.path.exists(file := self._get_nspkg_file()):
            os.remove(file)

    def _get_all_ns_packages(self) -> list[str]:
        return installs.with_parent_packages(list(self.distribution.namespace_packages or ()))

    def _get_nspkg_file(self) -> str:
        return os.path.splitext(self._get_target())[0] + self.nspkg_ext

    def _gen_nspkg_line(self, pkg: str) -> str:
        return installs.namespace_pth_line(pkg, self._get_root())

    def _get_target(self) -> str:
        return self.target

    def _get_root(self) -> str:
        """Return the expression for the folder that holds the packages."""
        return "sys._getframe(1).f_locals['sitedir']"


class DevelopInstaller(Installer):
    egg_path: Any
    egg_link: str

    def _get_target(self) -> str:
        return self.egg_link

    def _get_root(self) -> str:
        return repr(os.fspath(self.egg_path))
