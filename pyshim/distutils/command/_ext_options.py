"""The options of build_ext, and their defaults."""

from __future__ import annotations

import os

from distutils import sysconfig
from distutils.ccompiler import show_compilers
from distutils.command import _compiling
from distutils.core import Command
from distutils.errors import DistutilsOptionError
from pyext._engine import extensions as engine
from pyext._engine import toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FROM_BUILD = ("build_lib", "build_temp", "compiler", "debug", "force", "parallel", "plat_name")


class Options(Command):
    sep_by = f", with '{os.pathsep}' between them"
    user_options = [
        ("build-lib=", "b", "folder that receives the built modules"),
        ("build-temp=", "t", "folder that receives the objects"),
        ("plat-name=", "p", "platform to build for [default: this one]"),
        ("inplace", "i", "put each built module into its package in the source tree"),
        ("include-dirs=", "I", "more folders of headers" + sep_by),
        ("define=", "D", "macros to set to 1, with commas between them"),
        ("undef=", "U", "macros to unset, with commas between them"),
        ("libraries=", "l", "libraries to link into every module"),
        ("library-dirs=", "L", "more folders of libraries" + sep_by),
        ("rpath=", "R", "folders for the loader to search" + sep_by),
        ("link-objects=", "O", "objects to link into every module"),
        ("debug", "g", "add -g to compiles and links"),
        ("force", "f", "run every command, even if its result is cached"),
        ("compiler=", "c", "type of compiler (see --help-compiler)"),
        ("parallel=", "j", "most commands to run at once [default: one a core]"),
        ("swig-cpp", None, "have SWIG write C++"),
        ("swig-opts=", None, "options for SWIG, with spaces between them"),
        ("swig=", None, "the SWIG program"),
        ("user", None, "also search the user base's include and lib folders"),
    ]
    boolean_options = ["inplace", "debug", "force", "swig-cpp", "user"]
    help_options = [("help-compiler", None, "show the types of compiler", show_compilers)]

    # Each of these starts as None.
    build_lib: Any
    build_temp: Any
    compiler: Any
    debug: Any
    force: Any
    parallel: Any
    plat_name: Any
    extensions: Any
    package: Any
    include_dirs: Any
    define: Any
    undef: Any
    libraries: Any
    library_dirs: Any
    rpath: Any
    link_objects: Any
    swig: Any
    swig_cpp: Any
    swig_opts: Any
    user: Any

    def initialize_options(self) -> None:
        for option in Options.__annotations__:
            setattr(self, option, None)
        self.inplace: Any = False
        vars(self.distribution).setdefault("_build_ext_start_ns", engine.file_clock_ns())

    def finalize_options(self) -> None:
        self.set_undefined_options("build", *((option, option) for option in _FROM_BUILD))
        self.extensions = self.distribution.ext_modules
        if self.package is None:
            self.package = self.distribution.ext_package
        self._pyext_finalize_lists()
        self._pyext_add_python_folders()
        if isinstance(self.parallel, str):
            if not self.parallel.strip().isdecimal():
                raise DistutilsOptionError(
                    f"--parallel takes a whole number, not {self.parallel!r}"
                )
            self.parallel = int(self.parallel)
        self._pyext_prepare_for_cmake()

    def _pyext_prepare_for_cmake(self) -> None:
        """A module without sources is another tool's work, which may start CMake out of sight."""
        if any(getattr(ext, "sources", None) == [] for ext in self.extensions or ()):
            from distutils.compilers._plan import job_count
            from pyext._engine import children

            os.environ.update(children.cmake_variables(job_count(self)))

    def _pyext_finalize_lists(self) -> None:
        self.include_dirs = _compiling.as_list(
            self.include_dirs, default=self.distribution.include_dirs
        )
        for option in ("libraries", "link_objects"):
            self.ensure_string_list(option)
        for option in ("include_dirs", "libraries", "library_dirs", "rpath"):
            setattr(self, option, _compiling.as_list(getattr(self, option)))
        self.swig_opts = _compiling.as_list(self.swig_opts, " ")
        if self.define and isinstance(self.define, str):
            self.define = [(name, "1") for name in self.define.split(",")]
        self.undef = self.undef and _compiling.as_list(self.undef, ",")

    def _pyext_add_python_folders(self) -> None:
        headers, libraries = toolchain.extension_search_dirs(sysconfig)
        self.include_dirs += headers
        self.library_dirs += libraries
        if self.user:
            import site

            for option, name in (
                ("include_dirs", "include"),
                ("library_dirs", "lib"),
                ("rpath", "lib"),
            ):
                if os.path.isdir(folder := os.path.join(site.getuserbase(), name)):
                    getattr(self, option).append(folder)
