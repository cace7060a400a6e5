"""The build_ext command.

Extensions are built one after another, whatever `parallel` says, so a script's overrides never
race. The other cores are filled by the executor, from the plan in `distutils.compilers._plan`.
"""

from __future__ import annotations

import os
import sys

from distutils import _build_folder, log, sysconfig
from distutils.ccompiler import CCompiler, new_compiler
from distutils.ccompiler import show_compilers as show_compilers
from distutils.command import _compiling
from distutils.command._ext_options import Options
from distutils.compilers import _plan
from distutils.errors import (
    CCompilerError,
    DistutilsError,
    DistutilsSetupError,
)
from distutils.extension import Extension, _AnyExtension
from distutils.sysconfig import customize_compiler
from distutils.util import get_platform
from pyext._engine import extensions as engine
from pyext._engine import toolchain
from pyext._lazy import lazy_attributes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def __getattr__(name: str) -> Any:
    if name != "extension_name_re":
        return lazy_attributes(__name__)(name)
    import re

    return re.compile(r"^(?!\d)\w+(\.(?!\d)\w+)*$", re.ASCII)


class _OptionalFailures:
    """Turns the failure of an optional extension into a warning."""

    def __init__(self, command: build_ext, ext: Extension) -> None:
        self.command, self.ext = command, ext

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not (isinstance(error, (CCompilerError, DistutilsError)) and self.ext.optional):
            return False
        self.command.warn(f'building extension "{self.ext.name}" failed: {error}')
        return True


class build_ext(Options):
    description = "compile and link the extension modules"

    def run(self) -> None:
        if not self.extensions:
            return
        if self.distribution.has_c_libraries():
            archives = self.get_finalized_command("build_clib")
            self.libraries += archives.get_library_names() or []
            self.library_dirs += [archives.build_clib]
        self._pyext_create_compiler()
        with _plan.Plan(self, self._pyext_describe) as plan:
            plan.set_targets(self.extensions)
            self.build_extensions()
        self._pyext_warn_if_unoptimised()
        self._pyext_settle_outputs()

    def _pyext_create_compiler(self) -> None:
        # Scripts run the command a second time, when this is no longer a name.
        name = getattr(self.compiler, "compiler_type", self.compiler)
        self.compiler = new_compiler(compiler=name, verbose=self.verbose, force=self.force)
        customize_compiler(self.compiler)
        if self.plat_name != get_platform():
            self.compiler.initialize(self.plat_name)
        self._pyext_pass_options(self.compiler)

    def _pyext_pass_options(self, compiler: CCompiler) -> None:
        _compiling.pass_macros(self, compiler)
        _compiling.pass_options(self, compiler, _compiling.SEARCH_OPTIONS | _compiling.LINK_OPTIONS)

    def _pyext_describe(self, ext: Any) -> dict[str, Any]:
        """A target of the plan. It calls no method that a script could have overridden."""
        settings = getattr(ext, "__dict__", {})
        file = settings.get("_file_name") or engine.module_file(
            str(settings.get("name")), sysconfig.get_config_var("EXT_SUFFIX")
        )
        output = os.path.join(self.build_lib, file)
        return {
            "sources": (),
            **settings,
            "output": output,
            "build_temp": self.build_temp,
            "debug": self.debug,
        }

    def _pyext_warn_if_unoptimised(self) -> None:
        if not self.debug and ("CFLAGS" in os.environ or "CXXFLAGS" in os.environ):
            targets = [self._pyext_describe(ext) for ext in self.extensions]
            if name := engine.variable_that_dropped_optimisation(
                self.compiler, targets, os.environ
            ):
                self.warn(
                    f"{name} replaces Python's own flags and has no -O, "
                    "so the extensions are not optimised: add -O2 to it"
                )

    def _pyext_settle_outputs(self) -> None:
        if self.inplace:
            return
        folder = _build_folder.of(self, self.build_lib)
        for ext in self.extensions or ():
            if isinstance(ext, _AnyExtension):
                beside = getattr(ext, "_built_libraries", ())
                folder.claim("build_ext", [self.get_ext_fullpath(ext.name), *beside])
        folder.settle("build_ext")

    def check_extensions_list(self, extensions: Any) -> None:
        if not isinstance(extensions, list):
            raise DistutilsSetupError(
                f"'ext_modules' must be a list, not {type(extensions).__name__}"
            )
        for index, entry in enumerate(extensions):
            if not isinstance(entry, _AnyExtension):
                from distutils.command._extension_tuples import as_extension

                extensions[index] = as_extension(entry)

    def get_source_files(self) -> list[str]:
        self.check_extensions_list(self.extensions)
        return [source for ext in self.extensions for source in ext.sources]

    def get_outputs(self) -> list[str]:
        self.check_extensions_list(self.extensions)
        return list(map(self.get_ext_fullpath, (ext.name for ext in self.extensions)))

    def build_extensions(self) -> None:
        self.check_extensions_list(self.extensions)
        if self._pyext_lacks_a_plan():
            with _plan.Plan(self, self._pyext_describe):
                self._pyext_build_in_order()
        else:
            self._pyext_build_in_order()

    def _pyext_lacks_a_plan(self) -> bool:
        """Whether a script has replaced `run`, and has made the compiler itself."""
        return _plan.plan_of(self) is None and isinstance(self.compiler, CCompiler)

    def _pyext_build_in_order(self) -> None:
        _plan.start(self, self.extensions)
        (self._build_extensions_parallel if self.parallel else self._build_extensions_serial)()

    def _build_extensions_parallel(self) -> None:
        build_ext._build_extensions_serial(self)

    def _build_extensions_serial(self) -> None:
        for extension in self.extensions:
            with self._filter_build_errors(extension):
                self.build_extension(extension)

    def _filter_build_errors(self, ext: Extension) -> _OptionalFailures:
        return _OptionalFailures(self, ext)

    def build_extension(self, ext: Extension) -> None:
        sources = sorted(
            _compiling.checked_sources(ext.sources, f"extension {ext.name!r}"), key=os.fspath
        )
        output = self.get_ext_fullpath(ext.name)
        if self._pyext_lacks_a_plan():
            _plan.start_midway(
                _plan.Plan(self, self._pyext_describe), list(self.extensions or ()), ext
            )
        with _plan.Building(self, ext):
            try:
                if hasattr(ext, "_build_itself"):
                    ext._build_itself(self, output)
                elif self.force or not self._pyext_is_already_built(ext, output):
                    log.debug("building '%s' extension", ext.name)
                    self._pyext_compile_and_link(ext, self.swig_sources(sources, ext), output)
            except CCompilerError:
                self._pyext_discard(output)
                raise

    def _pyext_is_already_built(self, ext: Extension, output: str) -> bool:
        # With nothing to link, the module can only have been made by some other tool.
        has_inputs = ext.sources or ext.extra_objects or ext.libraries or ext.extra_link_args
        start = getattr(self.distribution, "_build_ext_start_ns", 0) if has_inputs else 0
        return engine.is_already_built(output, [*ext.sources, *ext.depends], start)

    def _pyext_discard(self, output: str) -> None:
        """An earlier build's module must not ship when a script carries on after a failure."""
        if not self.inplace and os.path.isfile(output):
            os.remove(output)

    def _pyext_compile_and_link(self, ext: Extension, sources: list[str], output: str) -> None:
        macros = [*ext.define_macros, *((name,) for name in ext.undef_macros)]
        objects = self.compiler.compile(
            sources,
            output_dir=self.build_temp,
            include_dirs=ext.include_dirs,
            macros=macros,
            extra_postargs=ext.extra_compile_args or [],
            depends=ext.depends,
            debug=self.debug,
        )
        self._built_objects = list(objects)
        self.compiler.link_shared_object(
            [*objects, *(ext.extra_objects or ())],
            output,
            target_lang=ext.language or self.compiler.detect_language(sources),
            libraries=self.get_libraries(ext),
            export_symbols=self.get_export_symbols(ext),
            library_dirs=ext.library_dirs,
            runtime_library_dirs=ext.runtime_library_dirs,
            extra_postargs=ext.extra_link_args or [],
            build_temp=self.build_temp,
            debug=self.debug,
        )

    def swig_sources(self, sources: list[str], extension: Extension) -> list[str]:
        """Runs SWIG on the `.i` files, and returns the sources with their wrappers instead."""
        wrapped, runs = toolchain.plan_swig(
            sources, self.swig_opts, extension.swig_opts, bool(self.swig_cpp)
        )
        for arguments in runs:
            self.spawn([self.swig or self.find_swig(), *arguments])
        return wrapped

    def find_swig(self) -> str:
        return "swig"

    def get_ext_fullpath(self, ext_name: str) -> str:
        package, _, module = self.get_ext_fullname(ext_name).rpartition(".")
        file = self.get_ext_filename(module)
        if self.inplace:
            folder = self.get_finalized_command("build_py").get_package_dir(package)
            return os.path.join(os.path.abspath(folder), file)
        return os.path.join(self.build_lib, engine.module_file(package, ""), file)

    def get_ext_fullname(self, ext_name: str) -> str:
        return ext_name if self.package is None else f"{self.package}.{ext_name}"

    def get_ext_filename(self, ext_name: str) -> str:
        return engine.module_file(ext_name, sysconfig.get_config_var("EXT_SUFFIX"))

    def get_export_symbols(self, ext: Extension) -> Any:
        stem = self._get_module_name_for_symbol(ext)
        encoded = stem.encode("punycode").decode().replace("-", "_") if not stem.isascii() else None
        symbol = f"PyInitU_{encoded}" if encoded else f"PyInit_{stem}"
        if symbol not in ext.export_symbols:
            ext.export_symbols.append(symbol)
        return ext.export_symbols

    def _get_module_name_for_symbol(self, ext: Extension) -> str:
        return engine.init_function_stem(ext.name)

    def get_libraries(self, ext: Extension) -> Any:
        """Android's loader, unlike Linux's, does not offer libpython's symbols to a module."""
        shared, android, version = sysconfig.get_config_vars(
            "Py_ENABLE_SHARED", "ANDROID_API_LEVEL", "LDVERSION"
        )
        for_android = "_PYTHON_HOST_PLATFORM" in os.environ and android != 0
        if shared and (for_android or hasattr(sys, "getandroidapilevel")):
            return [*ext.libraries, f"python{version}"]
        return ext.libraries
