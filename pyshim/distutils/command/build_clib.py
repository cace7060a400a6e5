"""The build_clib command: static libraries that build_ext links into every extension."""

from __future__ import annotations

import os

from distutils import log
from distutils.ccompiler import new_compiler, show_compilers
from distutils.command import _compiling
from distutils.compilers import _plan
from distutils.core import Command
from distutils.errors import DistutilsSetupError
from distutils.sysconfig import customize_compiler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class build_clib(Command):
    description = "build the static libraries that the extensions use"

    user_options = [
        ("build-clib=", "b", "folder that receives the libraries"),
        ("build-temp=", "t", "folder that receives the objects"),
        ("debug", "g", "add -g to compiles"),
        ("force", "f", "run every command, even if its result is cached"),
        ("compiler=", "c", "type of compiler (see --help-compiler)"),
    ]
    boolean_options = ["debug", "force"]
    help_options = [("help-compiler", None, "show the types of compiler", show_compilers)]

    compiler: Any
    libraries: Any

    def initialize_options(self) -> None:
        self.build_clib = self.build_temp = self.compiler = self.debug = None
        self.libraries = self.include_dirs = self.define = self.undef = None
        self.force = False

    def finalize_options(self) -> None:
        same = ((option, option) for option in ("build_temp", "compiler", "debug", "force"))
        self.set_undefined_options("build", ("build_temp", "build_clib"), *same)
        self.include_dirs = _compiling.as_list(
            self.include_dirs, default=self.distribution.include_dirs
        )
        self.include_dirs = _compiling.as_list(self.include_dirs)
        if libraries := self.distribution.libraries:
            self.check_library_list(libraries)
        self.libraries = libraries

    def run(self) -> None:
        if not self.libraries:
            return
        name = getattr(self.compiler, "compiler_type", self.compiler)
        self.compiler = new_compiler(compiler=name, force=self.force)
        customize_compiler(self.compiler)
        _compiling.pass_options(self, self.compiler, {"include_dirs": "set_include_dirs"})
        _compiling.pass_macros(self, self.compiler)
        with _plan.Plan(self, self._pyext_describe) as plan:
            plan.set_targets(info for _, info in self.libraries)
            self.build_libraries(self.libraries)

    def check_library_list(self, libraries: Any) -> None:
        if not isinstance(libraries, list):
            raise DistutilsSetupError(f"'libraries' must be a list, not {type(libraries).__name__}")
        for entry in libraries:
            match entry:
                case (str(name), dict()) if "/" in name:
                    raise DistutilsSetupError(
                        f"'libraries': the name {name!r} must not have a folder"
                    )
                case (str(), dict()):
                    pass
                case _:
                    raise DistutilsSetupError(
                        f"'libraries' must hold (name, dict) pairs, not {entry!r}"
                    )

    def get_library_names(self) -> list[str] | None:
        return [name for name, _ in self.libraries] if self.libraries else None

    def get_source_files(self) -> list[str]:
        self.check_library_list(self.libraries)
        return [
            file
            for name, info in self.libraries
            for file in build_clib._pyext_sources(self, name, info)
        ]

    def build_libraries(self, libraries: Any) -> None:
        libraries = list(libraries)
        _plan.start(self, [info for _, info in libraries])
        for name, _ in libraries:
            # `ar` adds to what is there, and would keep the objects of sources since removed.
            archive = self.compiler.library_filename(name, output_dir=self.build_clib)
            if os.path.isfile(archive):
                os.remove(archive)
        for name, info in libraries:
            self._pyext_build_library(name, info)

    def _pyext_build_library(self, name: str, info: dict[str, Any]) -> None:
        sources = self._pyext_sources(name, info)
        log.debug("building '%s' library", name)
        with _plan.Building(self, info):
            objects = self.compiler.compile(
                sources,
                output_dir=self.build_temp,
                debug=self.debug,
                **self._pyext_compile_options(info),
            )
        self.compiler.create_static_lib(objects, name, output_dir=self.build_clib, debug=self.debug)

    def _pyext_sources(self, name: str, info: dict[str, Any]) -> list[str]:
        return _compiling.checked_sources(info.get("sources"), f"library {name!r}")

    def _pyext_compile_options(self, info: dict[str, Any]) -> dict[str, Any]:
        return {key: info.get(key) for key in ("macros", "include_dirs")}

    def _pyext_describe(self, info: dict[str, Any]) -> dict[str, Any]:
        options = self._pyext_compile_options(info)
        return {
            "sources": info.get("sources") or (),
            "define_macros": options["macros"],
            "include_dirs": options["include_dirs"],
            "extra_compile_args": options.get("extra_postargs"),
            "build_temp": self.build_temp,
            "debug": self.debug,
        }
