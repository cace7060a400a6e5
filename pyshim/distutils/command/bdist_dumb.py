"""The bdist_dumb command."""

from __future__ import annotations

import os
import sys

from distutils.command import _install_options as rows
from distutils.command import _staging
from distutils.core import Command
from distutils.errors import DistutilsPlatformError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class bdist_dumb(Command):
    description = "make an archive that installs by being unpacked at /"
    user_options = [
        ("bdist-dir=", "d", rows.STAGING_HELP),
        rows.PLAT_NAME,
        ("format=", "f", "tar, gztar (the default), bztar, xztar or zip"),
        rows.KEEP_TEMP,
        rows.DIST_DIR,
        rows.SKIP_BUILD,
        rows.RELATIVE,
        *rows.OWNERSHIP,
    ]
    boolean_options = ["keep-temp", "skip-build", "relative"]
    default_format = {"posix": "gztar"}

    def initialize_options(self) -> None:
        self.bdist_dir: Any = None
        self.dist_dir: Any = None
        self.format: Any = None
        self.plat_name = self.skip_build = self.owner = self.group = None
        self.keep_temp = self.relative = False

    def finalize_options(self) -> None:
        _staging.choose_folder(self, "dumb")
        self.format = self.format or self.default_format[os.name]
        shared = ((name, name) for name in ("dist_dir", "plat_name", "skip_build"))
        self.set_undefined_options("bdist", *shared)

    def run(self) -> None:
        if not self.skip_build:
            self.run_command("build")
        _staging.begin(self)
        install = _staging.prepare_install(self)
        self.run_command("install")
        dist = self.distribution
        stem = os.path.join(self.dist_dir, f"{dist.get_fullname()}.{self.plat_name}")
        top = self._pyext_archive_root(install)
        made = self.make_archive(stem, self.format, top, owner=self.owner, group=self.group)
        python = "{}.{}".format(*sys.version_info) if dist.has_ext_modules() else "any"
        dist.dist_files.append(("bdist_dumb", python, made))
        _staging.finish(self)

    def _pyext_archive_root(self, install: Any) -> str:
        has_two_bases = install.install_base != install.install_platbase
        if self.relative and has_two_bases and self.distribution.has_ext_modules():
            raise DistutilsPlatformError("--relative needs the same prefix and exec-prefix")
        return _staging.archive_root(self, install)
