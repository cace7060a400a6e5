"""Converting Python 2 sources while they are built. Only copies under build/ are changed."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from distutils import dir_util, file_util, filelist, log
from distutils.command.build_py import build_py
from distutils.command.build_scripts import build_scripts
from distutils.errors import DistutilsError
from pyext import _process

try:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from lib2to3 import refactor
except ImportError:
    _process.missed.append("lib2to3")
    # An ImportError, so that scripts with a fallback take it as they do under setuptools.
    raise ImportError(
        f"the project converts its sources with lib2to3, which {sys.executable} lacks"
    ) from None


class _Converter(refactor.RefactoringTool):
    def log_error(self, msg: str, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # A file that cannot be parsed ships as it is, as it always did.
        log.warn("warning: 2to3: " + msg, *args)

    def log_message(self, msg: Any, *args: Any) -> None:
        log.debug(msg, *args)

    def write_file(self, new_text: str, filename: Any, old_text: str, encoding: Any = None) -> None:
        # A new file, in case the copy is read-only or a link to its source.
        mode = os.stat(filename).st_mode
        os.unlink(filename)
        with open(filename, "w", encoding=encoding, newline="") as converted:
            converted.write(new_text)
        os.chmod(filename, mode)


def fixers_in(packages: Iterable[str]) -> list[str]:
    try:
        names = [name for package in packages for name in refactor.get_fixers_from_package(package)]
    except ImportError as error:
        raise DistutilsError(f"the 2to3 fixers in {error.name} cannot be imported") from None
    # The backport of lib2to3 has this one besides.
    return [name for name in names if name != "lib2to3.fixes.fix_sorted"]


def run_2to3(
    files: Iterable[str],
    fixer_names: list[str] | None = None,
    options: dict[str, Any] | None = None,
    explicit: Any = None,
    doctests_only: bool = False,
) -> None:
    """Convert `files` in place, with lib2to3's standard fixers unless others are named."""
    if files := list(files):
        fixers = fixers_in(["lib2to3.fixes"]) if fixer_names is None else fixer_names
        _Converter(fixers, options, explicit).refactor(files, True, doctests_only)


def copydir_run_2to3(
    src: str, dest: str, template: str | None = None, *args: Any, **kwargs: Any
) -> list[str]:
    """Copy a tree, filtered by MANIFEST.in lines; convert and return the files that were new."""
    chosen = filelist.FileList()
    chosen.set_allfiles([os.path.relpath(path, src) for path in filelist.findall(src)])
    chosen.extend(chosen.allfiles)
    for line in filter(None, map(str.strip, (template or "").splitlines())):
        chosen.process_template_line(line)
    copied = []
    for name in chosen.files:
        dir_util.mkpath(os.path.dirname(target := os.path.join(dest, name)))
        if file_util.copy_file(os.path.join(src, name), target, preserve_times=False, update=True)[
            1
        ]:
            copied.append(target)
    run_2to3([path for path in copied if path.lower().endswith(".py")], *args, **kwargs)
    return copied


class Mixin2to3:
    """Scripts choose the fixers by setting these attributes on a subclass."""

    fixer_names: list[str] | None = None
    options: dict[str, Any] | None = None
    explicit: Any = None

    def run_2to3(self, files: Iterable[str]) -> None:
        run_2to3(files, self.fixer_names, self.options, self.explicit)


def built_modules(command: Any) -> list[str]:
    """Return where a build_py command has put its modules."""
    return [
        command.get_module_outfile(command.build_lib, package.split("."), module)
        for package, module, _ in command.find_all_modules()
    ]


class build_py_2to3(build_py, Mixin2to3):
    def run(self) -> None:
        # Converting twice changes the meaning of print(), so always start from fresh copies.
        self.force = True
        super().run()
        self.updated_files = built_modules(self)
        self.run_2to3(self.updated_files)


class build_scripts_2to3(build_scripts, Mixin2to3):
    def copy_scripts(self) -> Any:
        self.force = True
        outputs, updated = super().copy_scripts()
        self.run_2to3(updated)
        return outputs, updated
