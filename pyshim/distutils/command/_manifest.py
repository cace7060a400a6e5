"""The part of sdist that chooses the files. egg_info uses it too, through `manifest_maker`."""

from __future__ import annotations

import os

import distutils
from distutils import file_util
from distutils._hooks import stock
from distutils.core import Command
from distutils.errors import DistutilsTemplateError
from distutils.util import convert_path
from pyext._engine import file_lists, files, package_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class ManifestCommand(Command):
    READMES: ClassVar[tuple[str, ...]] = ("README", "README.txt", "README.rst")

    filelist: Any
    manifest: Any
    template: Any
    prune: Any
    use_defaults: Any
    #: Set while it is certain that the stock `prune_file_list` will follow `read_template`.
    _pyext_pruning_follows = False

    def get_file_list(self) -> None:
        """Fill `filelist` from a hand-written MANIFEST, or else by the rules, and write it."""
        has_template = os.path.isfile(self.template)
        by_rules = has_template or not self._manifest_is_not_generated()
        if by_rules:
            self._pyext_list_by_rules(has_template)
        else:
            self.read_manifest()
        self.filelist.sort()
        self.filelist.remove_duplicates()
        if by_rules:
            self.write_manifest()

    def _pyext_list_by_rules(self, has_template: bool) -> None:
        if not stock(self, "add_defaults", "read_template", "prune_file_list"):
            self.filelist.findall()
        if self.use_defaults:
            self.add_defaults()
        if has_template:
            self._pyext_read_template_before_pruning(bool(self.prune))
        if self.prune:
            self.prune_file_list()

    def add_defaults(self) -> None:
        """Add the README, the script and its config, the tests, and the sources of the build."""
        for kind in ("standards", "optional", "python", "data_files", "ext", "c_libs", "scripts"):
            getattr(self, f"_add_defaults_{kind}")()

    _cs_path_exists = staticmethod(file_lists.exists_as_spelled)

    def _add_defaults_standards(self) -> None:
        for choices in (self.READMES, [self.distribution.script_name or "setup.py"]):
            found = next(filter(self._cs_path_exists, choices), None)
            if found:
                self.filelist.append(found)
            else:
                self._pyext_warn_of_missing(choices)

    def _pyext_warn_of_missing(self, choices: Any) -> None:
        self.warn(f"the project has no {' or '.join(map(os.fspath, choices))}")

    def _add_defaults_optional(self) -> None:
        patterns = ["tests/test*.py", "test/test*.py", "setup.cfg"]
        self.filelist.extend(package_files.find_data_files(patterns, False))

    def _add_defaults_python(self) -> None:
        build_py = self.get_finalized_command("build_py")
        self._pyext_add_sources_of("build_py", self.distribution.has_pure_modules())
        self._add_data_files(build_py.data_files)

    def _add_data_files(self, data_files: Any) -> None:
        join = os.path.join
        self.filelist.extend([join(folder, n) for _, folder, _, names in data_files for n in names])

    def _add_defaults_data_files(self) -> None:
        for entry in self.distribution.data_files if self.distribution.has_data_files() else ():
            for path in map(convert_path, [entry] if isinstance(entry, str) else entry[1]):
                if os.path.isfile(path):
                    self.filelist.append(path)

    def _pyext_add_sources_of(self, command: str, applies: Any) -> None:
        if applies:
            self.filelist.extend(self.get_finalized_command(command).get_source_files())

    def _add_defaults_ext(self) -> None:
        self._pyext_add_sources_of("build_ext", self.distribution.has_ext_modules())

    def _add_defaults_c_libs(self) -> None:
        self._pyext_add_sources_of("build_clib", self.distribution.has_c_libraries())

    def _add_defaults_scripts(self) -> None:
        self._pyext_add_sources_of("build_scripts", self.distribution.has_scripts())

    def _pyext_read_template_before_pruning(self, prunes: bool) -> None:
        self._pyext_pruning_follows = prunes and stock(self, "read_template", "prune_file_list")
        try:
            self.read_template()
        finally:
            self._pyext_pruning_follows = False

    def read_template(self) -> None:
        """Apply MANIFEST.in to `filelist`. A bad line gives a warning."""
        listed = self.filelist
        if getattr(listed, "_takes_whole_template", bool)():
            pruned = self._pyext_pruned_folders() if self._pyext_pruning_follows else None
            listed.files[:] = file_lists.apply_template(listed, listed.files, self.template, pruned)
        else:
            self._pyext_read_template_by_line()

    def _pyext_read_template_by_line(self) -> None:
        joined = dict.fromkeys(("join_lines", "collapse_join", "lstrip_ws"), True)
        lines = distutils.text_file.TextFile(self.template, errors="surrogateescape", **joined)
        with lines.file:
            for line in iter(lines.readline, None):
                try:
                    self.filelist.process_template_line(line)
                except (DistutilsTemplateError, ValueError) as problem:
                    self.warn(lines.gen_error(problem))

    def _pyext_pruned_folders(self) -> list[str]:
        build_base = self.get_finalized_command("build").build_base
        return [files.original_place(build_base), self.distribution.get_fullname()]

    def prune_file_list(self) -> None:
        """Drop the build folder, the release tree and the folders of version control."""
        self.filelist.files[:] = file_lists.prune(self.filelist.files, self._pyext_pruned_folders())

    def _manifest_is_not_generated(self) -> bool:
        return file_lists.is_hand_written(self.manifest)

    def read_manifest(self) -> None:
        self.filelist.extend(file_lists.read(self.manifest))

    def write_manifest(self) -> None:
        if not self._manifest_is_not_generated():
            lines = [file_lists.generated_line, *self.filelist.files]
            file_util.write_file(self.manifest, lines)
