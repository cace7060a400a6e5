"""`UnixCCompiler`, for GCC, Clang and whatever takes their options.

It defines no `compile`: pybind11 and others replace the base class's, and expect that to apply.
"""

from __future__ import annotations

import os
import sysconfig

from distutils._hooks import stock
from distutils.compilers import _plan
from distutils.compilers.C import base
from distutils.compilers.C.base import gen_lib_options, gen_preprocess_options
from distutils.errors import CompileError, DistutilsExecError, LibError, LinkError
from pyext import _attempt
from pyext._engine import jobs, plans, toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_TOOL_SETTINGS = (
    "CC", "CXX", "CFLAGS", "CCSHARED", "LDSHARED", "LDCXXSHARED", "SHLIB_SUFFIX", "AR", "ARFLAGS",
)  # fmt: skip


class _PythonSettings:
    """Asks for each by name, as setuptools does: scripts wrap the functions of `sysconfig`."""

    def get(self, name: str) -> Any:
        return sysconfig.get_config_var(name)


class Compiler(base.Compiler):
    compiler_type = "unix"
    description = "GCC, Clang or another compiler with a Unix command line"

    executables: ClassVar[dict[str, Any]] = {
        "preprocessor": None,
        **{role: ["cc"] for role in ("compiler", "compiler_so", "linker_exe")},
        **{role: ["c++"] for role in ("compiler_cxx", "compiler_so_cxx")},
        **{role: ["c++", "-shared"] for role in ("linker_so_cxx", "linker_exe_cxx")},
        "linker_so": ["cc", "-shared"],
        "archiver": ["ar", "-cr"],
        "ranlib": None,
    }
    preprocessor: Any
    compiler_so: Any
    compiler_so_cxx: Any
    archiver: Any
    ranlib: Any

    src_extensions = [".c", ".C", ".cc", ".cxx", ".cpp", ".m"]
    obj_extension = ".o"
    static_lib_extension, shared_lib_extension = ".a", ".so"
    dylib_lib_extension, xcode_stub_lib_extension = ".dylib", ".tbd"
    static_lib_format = shared_lib_format = dylib_lib_format = xcode_stub_lib_format = "lib%s%s"

    def configure_system(self) -> None:
        python = dict(zip(_TOOL_SETTINGS, sysconfig.get_config_vars(*_TOOL_SETTINGS), strict=True))
        self.set_executables(**toolchain.configured_executables(python, os.environ))
        if self.executables.get("ranlib") and "RANLIB" in os.environ:
            self.set_executable("ranlib", os.environ["RANLIB"])
        self.shared_lib_extension = python["SHLIB_SUFFIX"]

    def preprocess(
        self,
        source: Any,
        output_file: Any = None,
        macros: Any = None,
        include_dirs: Any = None,
        extra_preargs: Any = None,
        extra_postargs: Any = None,
    ) -> None:
        options = gen_preprocess_options(*self._fix_compile_args(None, macros, include_dirs)[1:])
        command = toolchain.preprocess_command(
            self.preprocessor, options, source, output_file or None, extra_preargs, extra_postargs
        )
        self.mkpath(os.path.dirname(output_file or ""))
        self._pyext_run_step(command, CompileError)

    def _pyext_compile_command(
        self, obj: str, src: Any, cc_args: Any, extra_postargs: Any
    ) -> list[str]:
        toolchain.require_source(src)
        program = self.compiler_so_cxx if self.detect_language(src) == "c++" else self.compiler_so
        return toolchain.compile_command(program, cc_args, src, obj, extra_postargs)

    def _compile(
        self, obj: str, src: Any, ext: str, cc_args: Any, extra_postargs: Any, pp_opts: Any
    ) -> None:
        self._pyext_run_step(
            self._pyext_compile_command(obj, src, cc_args, extra_postargs), CompileError
        )

    def _pyext_compile_units(
        self, units: list[base.Unit], common: Any, after: Any, options: Any
    ) -> None:
        sources = [source for _, source, _ in units]
        try:
            if stock(self, "_compile", "call", "spawn"):
                self._pyext_compile_at_once(
                    sources,
                    [self._pyext_compile_command(*unit[:2], common, after) for unit in units],
                )
            else:
                objects = [path for path, _, _ in units]
                _plan.compiling(
                    sources, plans.predict_compiles(self, sources, objects, common, after)
                )
                super()._pyext_compile_units(units, common, after, options)
        finally:
            _plan.compiled()

    def _pyext_compile_at_once(self, sources: list[str], commands: list[list[str]]) -> None:
        _plan.compiling(sources, commands)
        try:
            jobs.run_all(commands)
        except DistutilsExecError as error:
            raise base._failures().of_a_step(CompileError, error, commands) from None

    def create_static_lib(
        self,
        objects: Any,
        output_libname: str,
        output_dir: Any = None,
        debug: Any = False,
        target_lang: Any = None,
    ) -> None:
        members, folder = self._fix_object_args(objects, output_dir)
        archive = self.library_filename(output_libname, output_dir=folder or "")
        if self._need_link(members, archive):
            self.mkpath(os.path.dirname(archive))
            self._pyext_run_step(
                toolchain.archive_command(self.archiver, archive, members + self.objects), LibError
            )
            if self.ranlib:
                self._pyext_run_step([*self.ranlib, archive], LibError)

    def _fix_lib_args(self, libraries: Any, library_dirs: Any, runtime_library_dirs: Any) -> Any:
        *searched, runtime = super()._fix_lib_args(libraries, library_dirs, runtime_library_dirs)
        return *searched, toolchain.needed_runtime_paths(runtime, _PythonSettings())

    def link(
        self, target_desc: str, objects: Any, output_filename: Any, output_dir: Any = None,
        libraries: Any = None, library_dirs: Any = None, runtime_library_dirs: Any = None,
        export_symbols: Any = None, debug: Any = False, extra_preargs: Any = None,
        extra_postargs: Any = None, build_temp: Any = None, target_lang: Any = None,
    ) -> None:  # fmt: skip
        inputs, folder = self._fix_object_args(objects, output_dir)
        names, *folders = self._fix_lib_args(libraries, library_dirs, runtime_library_dirs)
        options = gen_lib_options(self, folders[0], folders[1], names)
        output = os.path.join(folder or "", output_filename)
        if self._need_link(inputs, output):
            self.mkpath(os.path.dirname(output))
            linker = toolchain.linker_for(self, target_desc == self.EXECUTABLE, target_lang or "")
            command = toolchain.link_command(
                linker,
                inputs + self.objects + options,
                output,
                extra_preargs,
                extra_postargs,
                bool(debug),
            )
            self._pyext_run_step(_attempt.with_original_run_paths(command), LinkError)

    def library_dir_option(self, dir: str) -> str:
        return f"-L{dir}"

    def library_option(self, lib: str) -> str:
        return f"-l{lib}"

    def runtime_library_dir_option(self, dir: str) -> str | list[str]:
        options = toolchain.runtime_path_options(dir, _PythonSettings())
        return options if len(options) > 1 else options[0]

    def find_library_file(self, dirs: Any, lib: str, debug: Any = False) -> str | None:
        kinds = ("dylib", "xcode_stub", "shared", "static")
        names = [self.library_filename(lib, lib_type=kind) for kind in kinds]
        return toolchain.find_in_folders(list(dirs), names)
