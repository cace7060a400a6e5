"""The bdist_egg command."""

from __future__ import annotations

import marshal
import os
import sys
from types import CodeType

from distutils import log, util
from distutils.command import _install_options as rows
from distutils.command import _staging
from pyext._engine import archive, eggs
from setuptools import Command
from setuptools.command._egg_writers import write_safety_flag as write_safety_flag
from setuptools.extension import Library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Walk = Iterator[tuple[str, list[str], list[str]]]

INSTALL_DIRECTORY_ATTRS = ["install_lib", "install_dir", "install_data", "install_base"]
NATIVE_EXTENSIONS = dict.fromkeys((".so", ".dll", ".dylib", ".pyd"))
safety_flags = {True: "zip-safe", False: "not-zip-safe"}
_PYTHON = "{}.{}".format(*sys.version_info)
_BYTECODE_HEADER_SIZE = 16


def strip_module(filename: str) -> str:
    return os.path.splitext(filename)[0].removesuffix("module")


def sorted_walk(dir: Any) -> Walk:
    for folder, subfolders, files in os.walk(dir):
        subfolders.sort()
        yield folder, subfolders, sorted(files)


def walk_egg(egg_dir: Any) -> Walk:
    for folder, subfolders, files in sorted_walk(egg_dir):
        if folder == os.fspath(egg_dir) and "EGG-INFO" in subfolders:
            subfolders.remove("EGG-INFO")
        yield folder, subfolders, files


def write_stub(resource: str, pyfile: str) -> None:
    with open(pyfile, "wb") as stub:
        stub.write(eggs.stub(resource).encode())


def can_scan() -> bool:
    return True


def iter_symbols(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    yield from (value for value in code.co_consts if isinstance(value, str))
    for inner in (value for value in code.co_consts if isinstance(value, CodeType)):
        yield from iter_symbols(inner)


def scan_module(egg_dir: str, base: str, name: str, stubs: list[str]) -> bool:
    """Return whether this bytecode file looks as if it works inside a zip."""
    with open(os.path.join(base, name), "rb") as file:
        code = marshal.loads(file.read()[_BYTECODE_HEADER_SIZE:])
    return not eggs.needs_real_files([s for s in iter_symbols(code) if s.isascii()])


def analyze_egg(egg_dir: str, stubs: list[str]) -> bool:
    for is_safe, marker in safety_flags.items():
        if os.path.exists(os.path.join(egg_dir, "EGG-INFO", marker)):
            return is_safe
    names = (n for n in eggs.files(egg_dir, [".pyc", ".pyo"]) if not n.startswith("EGG-INFO/"))
    return all(scan_module(egg_dir, egg_dir, name, stubs) for name in names)


def make_zipfile(
    zip_filename: Any, base_dir: Any, verbose: Any = False, compress: Any = True, mode: str = "w"
) -> Any:
    os.makedirs(os.path.dirname(zip_filename) or ".", exist_ok=True)
    files = [(name, os.path.join(base_dir, name)) for name in eggs.files(base_dir, [""])]
    archive.write_zip(zip_filename, files, is_stored=not compress)
    log.info("wrote %s", zip_filename)
    return zip_filename


class bdist_egg(Command):
    description = "make an egg"
    user_options = [
        ("bdist-dir=", "b", rows.STAGING_HELP),
        rows.PLAT_NAME,
        ("exclude-source-files", None, "ship bytecode without its .py files"),
        rows.KEEP_TEMP,
        rows.DIST_DIR,
        rows.SKIP_BUILD,
    ]
    boolean_options = ["keep-temp", "skip-build", "exclude-source-files"]

    def initialize_options(self) -> None:
        self.bdist_dir: Any = None
        self.dist_dir: Any = None
        self.plat_name: Any = None
        self.egg_output: Any = None
        self.exclude_source_files = None
        self.keep_temp = self.skip_build = False

    def finalize_options(self) -> None:
        self.ei_cmd = self.get_finalized_command("egg_info")
        self.egg_info = self.ei_cmd.egg_info
        _staging.choose_folder(self, "egg")
        self.plat_name = self.plat_name or util.get_platform()
        self.set_undefined_options("bdist", ("dist_dir", "dist_dir"))
        platform = self.distribution.has_ext_modules() and self.plat_name
        name = f"{self.ei_cmd._get_egg_basename(_PYTHON, platform)}.egg"
        self.egg_output = self.egg_output or os.path.join(self.dist_dir, name)

    def get_outputs(self) -> list[str]:
        return [self.egg_output]

    def call_command(self, cmdname: str, **kw: Any) -> Any:
        """Run an install step afresh, with the egg's folder as its destination."""
        defaults = dict.fromkeys(INSTALL_DIRECTORY_ATTRS, self.bdist_dir)
        step = self.reinitialize_command(cmdname, **defaults | {"skip_build": self.skip_build} | kw)
        self.run_command(cmdname)
        return step

    def run(self) -> None:
        self.run_command("egg_info")
        _staging.begin(self)
        native = self._pyext_install_modules()
        if self.distribution.data_files:
            self.do_install_data()
        self._pyext_write_metadata(os.path.join(self.bdist_dir, "EGG-INFO"), native)
        if self.exclude_source_files:
            self.zap_pyfiles()
        make_zipfile(self.egg_output, self.bdist_dir, mode=self.gen_header())
        _staging.finish(self)
        self.distribution.dist_files.append(("bdist_egg", _PYTHON, self.egg_output))

    def _pyext_install_modules(self) -> list[str]:
        """Return the names of the compiled files."""
        install = self.get_finalized_command("install")
        root, install.root = install.root, None
        if self.distribution.has_c_libraries() and not self.skip_build:
            self.run_command("build_clib")
        install_lib = self.call_command("install_lib", warn_dir=False)
        install.root = root
        native, extensions = self.get_ext_outputs()
        self.stubs = [self._pyext_add_stub(name) for name in extensions]
        install_lib.byte_compile(self.stubs)
        return native

    def _pyext_add_stub(self, extension: str) -> str:
        stub = os.path.join(self.bdist_dir, f"{strip_module(os.path.splitext(extension)[0])}.py")
        write_stub(os.path.basename(extension), stub)
        return stub

    def _pyext_write_metadata(self, folder: str, native: list[str]) -> None:
        self.mkpath(folder)
        if self.distribution.scripts:
            scripts = os.path.join(folder, "scripts")
            self.call_command("install_scripts", install_dir=scripts, no_ep=True)
        self.copy_metadata_to(folder)
        listing = "".join(f"{name}\n" for name in native)
        self.ei_cmd.write_or_delete_file("", os.path.join(folder, "native_libs.txt"), listing)
        write_safety_flag(folder, self.zip_safe())

    def get_ext_outputs(self) -> tuple[list[str], list[str]]:
        """Return the names of all compiled files, and of those that are extension modules."""
        native = eggs.files(self.bdist_dir, list(NATIVE_EXTENSIONS))
        if not self.distribution.has_ext_modules():
            return native, []
        build = self.get_finalized_command("build_ext")
        modules = (ext.name for ext in build.extensions if not isinstance(ext, Library))
        names = (build.get_ext_filename(build.get_ext_fullname(module)) for module in modules)
        return native, [
            n for n in names if n in native and not os.path.basename(n).startswith("dl-")
        ]

    def do_install_data(self) -> None:
        self.get_finalized_command("install").install_lib = self.bdist_dir
        dist, declared = self.distribution, self.distribution.data_files
        dist.data_files = [_inside_egg(entry) for entry in declared]
        try:
            self.call_command("install_data", force=False, root=None)
        finally:
            dist.data_files = declared

    def copy_metadata_to(self, target_dir: str) -> None:
        start = os.path.normpath(self.egg_info) + os.sep
        for file in (file for file in self.ei_cmd.filelist.files if file.startswith(start)):
            copy = os.path.join(target_dir, file.removeprefix(start))
            self.mkpath(os.path.dirname(copy))
            self.copy_file(file, copy)

    def zap_pyfiles(self) -> None:
        eggs.remove_sources(self.bdist_dir)

    def zip_safe(self) -> Any:
        declared = getattr(self.distribution, "zip_safe", None)
        return analyze_egg(self.bdist_dir, self.stubs) if declared is None else declared

    def gen_header(self) -> str:
        return "w"


def _inside_egg(entry: Any) -> Any:
    """Data meant for a folder in site-packages goes to that folder in the egg."""
    import sysconfig

    if isinstance(entry, tuple) and os.path.isabs(entry[0]):
        real = os.path.realpath
        folder = os.path.relpath(real(entry[0]), real(sysconfig.get_path("purelib")))
        if not folder.startswith(".."):
            return folder, entry[1]
    return entry
