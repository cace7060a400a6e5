"""sdist with the file list of egg_info, and the files that version control knows."""

from __future__ import annotations

import os

import distutils.command.sdist as orig
from distutils._hooks import stock
from pyext._engine import file_lists, files
from setuptools import _plugins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, ClassVar

_default_revctrl = list

_OPTIONS = ("formats=", "keep-temp", "dist-dir=", "owner=", "group=")
_STANDARD_BUILD_STEPS = ("build_py", "build_clib", "build_ext", "build_scripts")


def walk_revctrl(dirname: Any = "") -> Iterator[str]:
    """The files that the installed `setuptools.file_finders` plug-ins list."""
    for finder in _plugins.entry_points("setuptools.file_finders"):
        yield from finder.load()(dirname)


class sdist(orig.sdist):
    user_options: ClassVar[list[Any]] = [r for r in orig.sdist.user_options if r[0] in _OPTIONS]
    negative_opt: ClassVar[dict[str, str]] = {}

    README_EXTENSIONS: ClassVar[list[str]] = ["", ".rst", ".txt", ".md"]
    READMES = tuple("README" + suffix for suffix in README_EXTENSIONS)

    def run(self) -> None:
        self.run_command("egg_info")
        egg_info = self.get_finalized_command("egg_info")
        self.filelist = egg_info.filelist
        self.filelist.append(os.path.join(egg_info.egg_info, "SOURCES.txt"))
        self.check_readme()
        self._pyext_run_sub_commands()
        self.make_distribution()
        made = getattr(self.distribution, "dist_files", [])
        made += [row for file in self.archive_files if (row := ("sdist", "", file)) not in made]

    def check_readme(self) -> None:
        if not any(map(os.path.exists, self.READMES)):
            self._pyext_warn_of_missing(self.READMES)

    def add_defaults(self) -> None:
        super().add_defaults()
        self._add_defaults_build_sub_commands()

    def _add_defaults_optional(self) -> None:
        super()._add_defaults_optional()
        self.filelist.extend(filter(os.path.isfile, ["pyproject.toml"]))

    def _add_defaults_python(self) -> None:
        if self.distribution.has_pure_modules():
            self._pyext_add_sources_of("build_py", True)
            self._add_data_files(self._safe_data_files(self.get_finalized_command("build_py")))

    def _safe_data_files(self, build_py: Any) -> Any:
        return build_py.data_files

    def _add_defaults_data_files(self) -> None:
        try:
            super()._add_defaults_data_files()
        except TypeError:
            self.warn("'data_files' has an entry that is neither a path nor a (folder, paths) pair")

    def _add_defaults_build_sub_commands(self) -> None:
        for step in self.get_finalized_command("build").get_sub_commands():
            if step not in _STANDARD_BUILD_STEPS:
                command = self.get_finalized_command(step)
                self._pyext_add_sources_of(step, hasattr(command, "get_source_files"))

    def _pyext_pruned_folders(self) -> list[str]:
        return [*super()._pyext_pruned_folders(), ".tox", ".nox", ".venv"]

    def read_manifest(self) -> None:
        names = file_lists.read(self.manifest)
        if stock(self.filelist, "append", "extend"):
            self.filelist.extend(map(files.convert_path, names))
        else:
            for name in names:
                self.filelist.append(name)

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        """Also record the version's tags in the copy of setup.cfg."""
        orig.sdist.make_release_tree(self, base_dir, files)
        config = os.path.join(base_dir, "setup.cfg")
        self.get_finalized_command("egg_info").save_version_info(config)
