"""setuptools' build_ext: abi3 names, Library, Cython sources, and --inplace as a copy."""

from __future__ import annotations

import _imp
import os
import sys

from distutils.ccompiler import new_compiler
from distutils.command.build_ext import build_ext as _du_build_ext  # Cython looks for this name.
from distutils.sysconfig import customize_compiler, get_config_var, get_config_vars
from pyext._engine import extensions as engine
from setuptools.extension import Extension, Library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    _build_ext = _du_build_ext
else:
    try:
        from Cython.Distutils.build_ext import build_ext as _build_ext
    except ImportError:
        _build_ext = _du_build_ext

# Scripts count on `distutils.sysconfig._config_vars` being filled once they have imported this.
_CONFIG_VARS = get_config_vars()

# On Linux a Library is an archive, so no module needs a stub to load it.
libtype = "static"
have_rtld = use_stubs = False

_STUB = """\
import importlib.util, os, sys
path = os.path.join(os.path.dirname(__file__), {file!r})
spec = importlib.util.spec_from_file_location(__name__, path)
sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
"""


def get_abi3_suffix() -> str | None:
    return next((suffix for suffix in _imp.extension_suffixes() if ".abi3" in suffix), None)


def link_shared_object(
    self: Any,
    objects: Any,
    output_libname: str,
    output_dir: Any = None,
    *args: Any,
    debug: Any = False,
    target_lang: Any = None,
    **kwargs: Any,
) -> None:
    """Takes the place of the method on the compiler that builds each Library."""
    folder, file = os.path.split(output_libname)
    if os.path.isfile(output_libname):
        os.remove(output_libname)  # `ar` would keep the objects of sources since removed.
    name = os.path.splitext(file)[0].removeprefix("lib")
    self.create_static_lib(objects, name, folder, debug, target_lang)


class build_ext(_build_ext):
    editable_mode = False
    inplace = False

    def initialize_options(self) -> None:
        _build_ext.initialize_options(self)
        self.editable_mode = False
        self.ext_map: dict[str, Any] = {}
        self.shlibs: list[Any] = []
        self.shlib_compiler: Any = None

    def finalize_options(self) -> None:
        _build_ext.finalize_options(self)
        self.extensions: Any = self.extensions or []
        self.check_extensions_list(self.extensions)
        self.shlibs = [entry for entry in self.extensions if isinstance(entry, Library)]
        if self.shlibs:
            self.setup_shlib_compiler()
        for extension in self.extensions:
            extension._full_name = self.get_ext_fullname(extension.name)
        for extension in self.extensions:
            self._pyext_register(extension)
        self.inplace = self.editable_mode or self.inplace

    def _pyext_register(self, ext: Extension) -> None:
        # get_ext_filename is asked by the full name and by its last part.
        self.ext_map[ext._full_name] = self.ext_map[ext._full_name.rpartition(".")[2]] = ext
        ext._needs_stub = False
        ext._links_to_dynamic = bool(self.shlibs) and self.links_to_dynamic(ext)
        ext._file_name = self.get_ext_filename(ext._full_name)
        folder = os.path.dirname(os.path.join(self.build_lib, ext._file_name))
        if ext._links_to_dynamic and folder not in ext.library_dirs:
            ext.library_dirs.append(folder)

    def setup_shlib_compiler(self) -> None:
        self.shlib_compiler = new_compiler(compiler=self.compiler, force=self.force)
        customize_compiler(self.shlib_compiler)
        self._pyext_pass_options(self.shlib_compiler)
        self.shlib_compiler.link_shared_object = link_shared_object.__get__(self.shlib_compiler)

    def links_to_dynamic(self, ext: Extension) -> bool:
        """Whether `ext` links with a Library of its own package."""
        package, dot, _ = ext._full_name.rpartition(".")
        wanted = {package + dot + name for name in ext.libraries}
        return any(library._full_name in wanted for library in self.shlibs)

    def run(self) -> None:
        inplace = self.inplace
        self.inplace = False
        try:
            _build_ext.run(self)
        finally:
            self.inplace = inplace
        if inplace:
            self.copy_extensions_to_source()

    def build_extension(self, ext: Any) -> None:
        if hasattr(ext, "_convert_pyx_sources_to_lang"):
            ext._convert_pyx_sources_to_lang()
        else:
            Extension._convert_pyx_sources_to_lang(ext)
        usual = self.compiler
        self.compiler: Any = self.shlib_compiler if isinstance(ext, Library) else usual
        try:
            if self._pyext_can_skip_cython(ext):
                super(_build_ext, self).build_extension(ext)  # type: ignore[misc]
            else:
                _build_ext.build_extension(self, ext)
        finally:
            self.compiler = usual

    def _pyext_can_skip_cython(self, ext: Extension) -> bool:
        """Cython's step passes plain C through, but importing it takes a third of a second."""
        if _build_ext is _du_build_ext or "Cython.Build.Dependencies" in sys.modules:
            return False
        step = _build_ext.build_extension
        options = {**vars(ext), **{key: value for key, value in vars(self).items() if value}}
        return (
            step.__code__.co_filename == sys.modules[_build_ext.__module__].__file__
            and isinstance(ext.include_dirs, list)
            and not any(key.startswith(("cython_", "shared_utility")) for key in options)
            and not any(str(source).endswith((".pyx", ".py")) for source in ext.sources)
        )

    def _pyext_describe(self, ext: Any) -> dict[str, Any]:
        target = super()._pyext_describe(ext)
        if isinstance(ext, Library):
            target["output"] = None
        return target

    def get_ext_filename(self, fullname: str) -> str:
        if suffix := os.environ.get("SETUPTOOLS_EXT_SUFFIX"):
            file = engine.module_file(fullname, suffix)
        else:
            file, suffix = _build_ext.get_ext_filename(self, fullname), get_config_var("EXT_SUFFIX")
        ext = self.ext_map.get(fullname)
        if getattr(ext, "py_limited_api", False) and (abi3 := get_abi3_suffix()):
            file = file[: -len(suffix)] + abi3
        if isinstance(ext, Library):
            file = self.shlib_compiler.library_filename(os.path.splitext(file)[0], libtype)
        return file

    def get_export_symbols(self, ext: Any) -> Any:
        is_module = not isinstance(ext, Library)
        return _build_ext.get_export_symbols(self, ext) if is_module else ext.export_symbols

    def write_stub(self, output_dir: str, ext: Extension, compile: Any = False) -> None:
        """Writes a Python module that stands for `ext` and loads it."""
        stub = os.path.join(output_dir, engine.module_file(ext._full_name, ".py"))
        with open(stub, "w", encoding="utf-8") as file:
            file.write(_STUB.format(file=os.path.basename(ext._file_name)))

    def _get_inplace_equivalent(self, build_py: Any, ext: Extension) -> tuple[str, str]:
        """The module's path in the source tree, and in `build_lib`."""
        name = self.get_ext_fullname(ext.name)
        built = os.path.join(self.build_lib, self.get_ext_filename(name))
        folder = build_py.get_package_dir(name.rpartition(".")[0])
        return os.path.join(folder, os.path.basename(built)), built

    def copy_extensions_to_source(self) -> None:
        build_py = self.get_finalized_command("build_py")
        for extension in self.extensions:
            in_tree, built = self._get_inplace_equivalent(build_py, extension)
            if not extension.optional or os.path.exists(built):
                self.copy_file(built, in_tree, level=self.verbose)
            for library in getattr(extension, "_built_libraries", ()):
                self.copy_file(library, os.path.dirname(in_tree) or os.curdir)

    def _get_output_mapping(self) -> Iterator[tuple[str, str]]:
        for extension in self.extensions if self.inplace else ():
            in_tree, built = self._get_inplace_equivalent(
                self.get_finalized_command("build_py"), extension
            )
            yield built, in_tree

    def get_output_mapping(self) -> dict[str, str]:
        return dict(sorted(self._get_output_mapping()))

    def get_outputs(self) -> list[str]:
        return (
            [*self.get_output_mapping()] if self.inplace else sorted(_build_ext.get_outputs(self))
        )

    def get_source_files(self) -> list[str]:
        files = [*_build_ext.get_source_files(self), *self._get_internal_depends()]
        for extension in self.extensions:
            files += getattr(extension, "_other_source_files", list)()
        return files

    def _get_internal_depends(self) -> list[str]:
        depends = [file for extension in self.extensions for file in extension.depends]
        return engine.depends_to_ship(depends, self.distribution.src_root or os.curdir)
