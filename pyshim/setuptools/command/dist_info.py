"""The dist_info command, behind PEP 517's `prepare_metadata_for_build_wheel`."""

from __future__ import annotations

import os
from pathlib import Path

from distutils import dir_util
from setuptools import Command, _normalization

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class dist_info(Command):
    description = "write a wheel's .dist-info folder without building it (for PEP 517 hooks)"
    user_options = [
        ("output-dir=", "o", "where the folder goes (default: the project)"),
        ("tag-date", "d", "end the version with today's date"),
        ("tag-build=", "b", "end the version with this text"),
        ("no-date", "D", "undo --tag-date"),
        ("keep-egg-info", None, "leave the .egg-info folder beside it"),
    ]
    boolean_options = ["tag-date", "keep-egg-info"]
    negative_opt = {"no-date": "tag-date"}

    def initialize_options(self) -> None:
        self.output_dir: Any = None
        self.dist_info_dir: Any = None
        self.name: Any = None
        self.tag_date = self.tag_build = None
        self.keep_egg_info = False

    def finalize_options(self) -> None:
        dist = self.distribution
        self.output_dir = Path(self.output_dir or dist.src_root or ".")
        self.egg_info = self._pyext_egg_info_in(str(self.output_dir))
        version = _normalization.safer_best_effort_version(dist.get_version())
        self.name = f"{_normalization.safer_name(dist.get_name())}-{version}"
        self.dist_info_dir = os.path.join(self.output_dir, f"{self.name}.dist-info")

    def _pyext_egg_info_in(self, folder: str) -> Any:
        os.makedirs(folder, exist_ok=True)
        egg_info = self.reinitialize_command("egg_info", egg_base=folder)
        for option in ("tag_date", "tag_build"):
            value = getattr(self, option) or getattr(egg_info, option)
            setattr(self, option, value)
            setattr(egg_info, option, value)
        egg_info.finalize_options()
        return egg_info

    def run(self) -> None:
        self.egg_info.run()
        source = self.egg_info.egg_info
        spare = f"{source}.kept"
        if self.keep_egg_info:
            dir_util.copy_tree(source, spare, preserve_symlinks=True)
        self.get_finalized_command("bdist_wheel").egg2dist(source, self.dist_info_dir)
        if self.keep_egg_info:
            self._pyext_restore(spare, source)

    @staticmethod
    def _pyext_restore(spare: str, source: str) -> None:
        if os.path.isdir(source):  # An overridden egg2dist need not use it up.
            dir_util.remove_tree(source)
        os.rename(spare, source)
