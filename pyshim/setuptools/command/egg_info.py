"""The egg_info command: writes the project's metadata and the list of its sources."""

from __future__ import annotations

import os
import sys

import setuptools
from distutils import dir_util
from distutils._log import log
from distutils.errors import DistutilsFileError
from pyext._engine import egg_info as _names
from pyext._engine import file_lists, files
from setuptools import Command, _normalization, _plugins
from setuptools.command._egg_writers import WRITERS
from setuptools.command._egg_writers import overwrite_arg as overwrite_arg
from setuptools.command._egg_writers import warn_depends_obsolete as warn_depends_obsolete
from setuptools.command._egg_writers import write_arg as write_arg
from setuptools.command._egg_writers import write_entries as write_entries
from setuptools.command._egg_writers import write_pkg_info as write_pkg_info
from setuptools.command._egg_writers import write_requirements as write_requirements
from setuptools.command._egg_writers import write_setup_requirements as write_setup_requirements
from setuptools.command._egg_writers import write_toplevel_names as write_toplevel_names
from setuptools.command._file_list import FileList as FileList
from setuptools.command._file_list import translate_pattern as translate_pattern
from setuptools.command.sdist import sdist, walk_revctrl
from setuptools.warnings import SetuptoolsDeprecationWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar

PY_MAJOR = "{}.{}".format(*sys.version_info)


class EggInfoDeprecationWarning(SetuptoolsDeprecationWarning):
    pass


class InfoCommon:
    """The name, and the version with its build and date tags."""

    distribution: Any
    tag_build: Any = None
    tag_date: Any = None

    @property
    def name(self) -> str:
        return _normalization.safe_name(self.distribution.get_name())

    def tags(self) -> str:
        date = __import__("time").strftime("%Y%m%d") if self.tag_date else ""
        return f"{self.tag_build or ''}{date}"

    vtags = property(tags)

    def tagged_version(self) -> str:
        return _normalization.safe_version(self._maybe_tag(self.distribution.get_version()))

    def _maybe_tag(self, version: str) -> str:
        return _names.with_tags(version, self.vtags)

    def _safe_tags(self) -> str:
        return _names.normal_tags(self.vtags)


class egg_info(InfoCommon, Command):
    description = "write the project's metadata to NAME.egg-info"

    user_options: ClassVar[list[Any]] = [
        ("egg-base=", "e", "folder to put it in [the folder of the packages]"),
        ("tag-date", "d", "add today's date to the version"),
        ("tag-build=", "b", "add this text to the version"),
        ("no-date", "D", "add no date [default]"),
    ]
    boolean_options: ClassVar[list[str]] = ["tag-date"]
    negative_opt: ClassVar[dict[str, str]] = {"no-date": "tag-date"}

    #: The setup.cfg of old sdists sets this, to no effect.
    tag_svn_revision = None

    def initialize_options(self) -> None:
        self.ignore_egg_info_in_manifest = False
        self.egg_base: Any = None
        self.egg_info: Any = None
        self.egg_name: Any = None
        self.egg_version: Any = None

    def finalize_options(self) -> None:
        self.egg_name, self.egg_version = self.name, self.tagged_version()
        _names.check_name(self.egg_name)
        is_chosen = self.egg_base is not None
        if not is_chosen:
            self.egg_base = os.fspath((self.distribution.package_dir or {}).get("", os.curdir))
        self.ensure_dirname("egg_base")
        name = f"{_normalization.filename_component(self.egg_name)}.egg-info"
        folder = name if self.egg_base == os.curdir else os.path.join(self.egg_base, name)
        self.egg_info = folder if is_chosen else _writable_copy(folder)
        self.distribution.metadata.version = self.egg_version

    def _get_egg_basename(self, py_version: Any = PY_MAJOR, platform: Any = None) -> str:
        return _egg_basename(self.egg_name, self.egg_version, py_version, platform)

    def save_version_info(self, filename: str) -> None:
        """Fix the tags in a setup.cfg, so that a later build gives the same version."""
        settings = {"egg_info": {"tag_build": self.tags(), "tag_date": 0}}
        setuptools.command.setopt.edit_config(filename, settings)

    def write_or_delete_file(self, what: str, filename: str, data: Any, force: Any = False) -> None:
        """Write `data`, or delete the file if it is empty. For None that takes `force`."""
        if data:
            self.write_file(what, filename, data)
        elif os.path.exists(filename) and (force or data is not None):
            self.delete_file(filename)
        elif os.path.exists(filename):
            self.warn(f"keeping {filename}, though the project does not set {what}")

    def write_file(self, what: str, filename: str, data: str) -> None:
        log.debug("writing %s", filename)
        with open(filename, "wb") as output:
            output.write(data.encode())

    def delete_file(self, filename: str) -> None:
        log.debug("removing %s", filename)
        os.remove(filename)

    def run(self) -> None:
        # Looked up by name now, since scripts replace the writers in this module.
        writers = [(name, globals()[writer.__name__]) for name, writer in WRITERS.items()]
        plugins = _plugins.entry_points("egg_info.writers")
        self._pyext_touch_folder()
        for name, write in writers + [(plugin.name, plugin.load()) for plugin in plugins]:
            write(self, name, os.path.join(self.egg_info, name))
        # An old bdist_egg leaves the first, and a build killed while publishing a file the second.
        for pattern in ("native_libs.txt", ".pyext-*.tmp"):
            for leftover in files.glob(os.path.join(files.escape(self.egg_info), pattern)):
                self.delete_file(leftover)
        self.find_sources()
        if derived := getattr(vars(self).get("filelist"), "_derived_manifest", None):
            file_lists.mark_as_derived(derived)

    def _pyext_touch_folder(self) -> None:
        self.mkpath(self.egg_info)
        try:
            os.utime(self.egg_info)
        except OSError as error:
            raise DistutilsFileError(f"cannot update {self.egg_info!r}: {error.strerror}") from None

    def find_sources(self) -> None:
        maker = manifest_maker(self.distribution)
        maker.manifest = os.path.join(self.egg_info, "SOURCES.txt")
        maker.ignore_egg_info_dir = self.ignore_egg_info_in_manifest
        maker.run()
        self.filelist = maker.filelist


class manifest_maker(sdist):
    """Chooses the files of the sdist, and lists them in SOURCES.txt."""

    template = "MANIFEST.in"

    def initialize_options(self) -> None:
        self.use_defaults = self.prune = self.manifest_only = self.force_manifest = True
        self.ignore_egg_info_dir = False

    def finalize_options(self) -> None:
        pass

    def run(self) -> None:
        self.filelist = FileList(ignore_egg_info_dir=self.ignore_egg_info_dir)
        if not os.path.exists(self.manifest):
            # The list names itself, and may name only files that exist.
            self.write_manifest()
        self.add_defaults()
        if os.path.exists(self.template):
            self._pyext_read_template_before_pruning(True)
        else:
            file_lists.explain_absence(self.template)
        self.add_license_files()
        self._add_referenced_files()
        for finish in (self.prune_file_list, self._pyext_tidy_file_list, self.write_manifest):
            finish()

    def _pyext_tidy_file_list(self) -> None:
        self.filelist.sort()
        self.filelist.remove_duplicates()

    def add_defaults(self) -> None:
        sdist.add_defaults(self)
        for own in (self.template, self.manifest):
            self.filelist.append(own)
        if tracked := list(walk_revctrl()):
            self.filelist.extend(tracked)
        elif self._pyext_has_foreign_manifest():
            self.read_manifest()
        else:
            self.filelist._derived_manifest = self.manifest
        self.filelist.append("setup.py")
        self.filelist.graft(self.get_finalized_command("egg_info").egg_info)

    def _pyext_has_foreign_manifest(self) -> bool:
        """Whether an earlier list may name files that the project's rules do not find."""
        exists = os.path.exists(self.manifest) and os.path.getsize(self.manifest) > 0
        return exists and not file_lists.is_marked_as_derived(self.manifest)

    def add_license_files(self) -> None:
        self.filelist.extend(self.distribution.metadata.license_files or ())

    def _add_referenced_files(self) -> None:
        self.filelist.extend(getattr(self.distribution, "_referenced_files", ()))

    def _safe_data_files(self, build_py: Any) -> Any:
        """`data_files` would ask for this very list. distutils' build_py never does."""
        ask = getattr(build_py, "get_data_files_without_manifest", None) or build_py.get_data_files
        return ask()

    def _pyext_warn_of_missing(self, choices: Any) -> None:
        """Only sdist minds."""

    def write_manifest(self) -> None:
        self.filelist._repair()
        names = self.filelist.files
        if files.original_place(self.manifest) != self.manifest:
            names = file_lists.sort(list(set(map(files.original_place, names))))
        if getattr(self.filelist, "_derived_manifest", None):
            names = _DerivedList(names)
        write_file(self.manifest, names)


class _DerivedList(list[str]):
    """Names that the project's rules will find again, so that no later build need keep them."""


def write_file(filename: str, contents: Iterable[str]) -> None:
    """Write lines with no final line break. The old file may be an input, so replace it whole."""
    publish = file_lists.publish_derived if isinstance(contents, _DerivedList) else files.publish
    publish(filename, "\n".join(contents))


def _writable_copy(folder: str) -> str:
    """`folder`, or in a read-only project a copy of it: what an sdist left there is needed."""
    place = files.writable_place(folder)
    if place != folder and os.path.isdir(folder):
        dir_util.copy_tree(folder, place, preserve_mode=False)
    return place


def _egg_basename(
    egg_name: str, egg_version: str, py_version: Any = None, platform: Any = None
) -> str:
    return _names.basename(egg_name, egg_version, py_version or PY_MAJOR, platform or "")
