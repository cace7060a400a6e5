"""The sdist command: packs the project's sources into an archive."""

from __future__ import annotations

import os

import distutils
from distutils import _build_folder, dir_util
from distutils._log import say_written
from distutils.command._manifest import ManifestCommand
from distutils.errors import DistutilsOptionError
from distutils.filelist import FileList
from pyext._engine import files as engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


def show_formats() -> None:
    formats = sorted(distutils.archive_util.ARCHIVE_FORMATS.items())
    rows = [(f"formats={name}", None, row[2]) for name, row in formats]
    distutils.fancy_getopt.FancyGetopt(rows).print_help("Formats of a source distribution:")


def is_comment(line: str) -> bool:
    return line[:1] == "#"


class sdist(ManifestCommand):
    description = "pack the project's sources into an archive"

    user_options: ClassVar[list[Any]] = [
        ("template=", "t", "file of rules that choose the files [MANIFEST.in]"),
        ("manifest=", "m", "file that lists the files [MANIFEST]"),
        ("use-defaults", None, "start from the sources that the build uses [default]"),
        ("no-defaults", None, "start from an empty list"),
        ("prune", None, "leave out the build folder and version control [default]"),
        ("no-prune", None, "leave out only what the rules say"),
        ("manifest-only", "o", "write the list of files and stop"),
        ("force-manifest", "f", "has no effect: the list is always written"),
        ("formats=", None, "archive formats, separated by commas [gztar]"),
        ("keep-temp", "k", "keep the folder that the archive is made from"),
        ("dist-dir=", "d", "folder for the archives [dist]"),
        ("metadata-check", None, "warn of missing metadata [default]"),
        ("owner=", "u", "user that owns the members of a tar archive"),
        ("group=", "g", "group that owns the members of a tar archive"),
    ]
    boolean_options: ClassVar[list[str]] = [
        "use-defaults", "prune", "manifest-only", "force-manifest", "keep-temp", "metadata-check",
    ]  # fmt: skip
    negative_opt: ClassVar[dict[str, str]] = {"no-defaults": "use-defaults", "no-prune": "prune"}
    help_options: ClassVar[list[Any]] = [
        ("help-formats", None, "show the archive formats", show_formats)
    ]

    def checking_metadata(self) -> Any:
        return self.metadata_check

    sub_commands: ClassVar[list[tuple[str, Any]]] = [("check", checking_metadata)]

    def initialize_options(self) -> None:
        self.template = self.manifest = None
        self.use_defaults = self.prune = self.metadata_check = True
        self.manifest_only = self.force_manifest = self.keep_temp = False
        self.formats: Any = ["gztar"]
        self.dist_dir: Any = None
        self.archive_files: Any = None
        self.owner = self.group = None

    def finalize_options(self) -> None:
        defaults = {"dist_dir": "dist", "manifest": "MANIFEST", "template": "MANIFEST.in"}
        vars(self).update({k: v for k, v in defaults.items() if getattr(self, k) is None})
        self.ensure_string_list("formats")
        if unknown := distutils.archive_util.check_archive_formats(self.formats):
            known = ", ".join(distutils.archive_util.ARCHIVE_FORMATS)
            raise DistutilsOptionError(f"unknown archive format {unknown!r}; choose from {known}")

    def run(self) -> None:
        self.filelist = FileList()
        self._pyext_run_sub_commands()
        self.get_file_list()
        if not self.manifest_only:
            self.make_distribution()

    def _pyext_run_sub_commands(self) -> None:
        for step in self.get_sub_commands():
            self.run_command(step)

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        """Copy `files` into `base_dir`, and add PKG-INFO. Scripts may then edit the copies."""
        self.mkpath(base_dir)
        copies = engine.release_copies(list(files), base_dir)
        if _build_folder.copies_unobserved(self):
            engine.copy_files(copies, True, True, not self.force)
        else:
            dir_util.create_tree("", [target for _, target in copies])
            for source, target in copies:
                self.copy_file(source, target, link=None)
        self.distribution.metadata.write_pkg_info(base_dir)

    def make_distribution(self) -> None:
        tree = engine.writable_place(self.distribution.get_fullname())
        if not self.keep_temp:
            # The tree of a killed or kept run would add its files to this one.
            engine.discard_earlier_files(tree)
        self.make_release_tree(tree, self.filelist.files)
        self.formats = sorted(self.formats, key=lambda name: name == "tar")
        self.archive_files = [self._pyext_pack(tree, name) for name in self.formats]
        if not self.keep_temp:
            dir_util.remove_tree(tree)

    def _pyext_pack(self, tree: str, format: str) -> str:
        root, name = os.path.split(tree)
        options = {"base_dir": name, "owner": self.owner, "group": self.group}
        options |= {"root_dir": root} if root else {}
        archive = self.make_archive(os.path.join(self.dist_dir, name), format, **options)
        self.distribution.dist_files.append(("sdist", "", archive))
        say_written(archive)
        return str(archive)

    def get_archive_files(self) -> Any:
        return self.archive_files
