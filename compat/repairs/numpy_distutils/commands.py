"""What numpy's build commands do beyond setuptools'."""

from __future__ import annotations

import os
from typing import Any

from pyext.repairs.numpy_distutils import fortran
from pyext.repairs.numpy_distutils.misc_util import get_numpy_include_dirs
from setuptools import Command
from setuptools.command.build_clib import build_clib
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py


class build_src(Command):
    """Sources are made as their extension is built, so this only takes the old options."""

    user_options = [("inplace", "i", "ignored"), ("f2py-opts=", None, "ignored")]
    inplace = f2py_opts = None

    def initialize_options(self) -> None:
        pass

    def finalize_options(self) -> None:
        pass

    def run(self) -> None:
        pass


class config_fc(build_src):
    """The Fortran compiler is `FC`, or else gfortran."""

    user_options = [("fcompiler=", None, "ignored")]
    fcompiler = None


def _made_sources(extension: Any, folder: str) -> list[str]:
    sources: list[str] = []
    for make in getattr(extension, "source_makers", ()):
        made = make(extension, folder) or []
        sources += [made] if isinstance(made, str) else made
    extension.include_dirs += [os.path.dirname(each) for each in sources if each.endswith(".h")]
    return [each for each in sources if not each.endswith((".h", ".py"))]


class _Extensions:
    build_temp: str
    distribution: Any

    def build_extension(self, ext: Any) -> None:
        folder = os.path.join(self.build_temp, "src", *ext.name.split(".")[:-1])
        os.makedirs(folder, exist_ok=True)
        ext.include_dirs = [*ext.include_dirs, *get_numpy_include_dirs()]
        ext.sources = [*ext.sources, *_made_sources(ext, folder)]
        ext.extra_compile_args = [
            *(ext.extra_compile_args or ()),
            *getattr(ext, "extra_c_compile_args", ()),
            *getattr(ext, "extra_cxx_compile_args", ()),
        ]
        libraries = dict(self.distribution.libraries or ())
        linked = (
            source
            for name in ext.libraries
            for source in libraries.get(name, {}).get("sources", ())
        )
        if any(map(fortran.is_fortran, [*ext.sources, *linked])) or fortran.signatures(ext):
            fortran.prepare_extension(self, ext, folder)
        base: Any = super()
        base.build_extension(ext)


class _Libraries:
    compiler: Any
    build_temp: str
    build_clib: str

    def build_libraries(self, libraries: Any) -> None:
        base: Any = super()
        for name, info in libraries:
            sources = [each for each in info["sources"] if not callable(each)]
            others = [each for each in sources if not fortran.is_fortran(each)]
            folders = [*(info.get("include_dirs") or ()), *get_numpy_include_dirs()]
            base.build_libraries([(name, {**info, "sources": others, "include_dirs": folders})])
            if objects := fortran.compile_all(self, sources, info):
                self.compiler.create_static_lib(objects, name, output_dir=self.build_clib)


def _with_data(data_files: list[Any]) -> type:
    def run(self: Any) -> None:
        super(mixin, self).run()
        for entry in data_files:
            folder, files = (os.path.dirname(entry), [entry]) if isinstance(entry, str) else entry
            self.mkpath(target := os.path.join(self.build_lib, folder.lstrip("/")))
            for file in filter(os.path.isfile, filter(lambda each: not callable(each), files)):
                self.copy_file(file, target)

    mixin: Any = type("_Data", (), {"run": run})
    return type(mixin.__name__, (mixin,), {})


def extended(cmdclass: dict[str, Any], data_files: list[Any]) -> dict[str, Any]:
    """The script's own commands keep their overrides."""
    mixins = {
        "build_ext": (_Extensions, build_ext),
        "build_clib": (_Libraries, build_clib),
        "build_py": (_with_data(data_files), build_py),
    }
    classes = {"build_src": build_src, "config_fc": config_fc, **cmdclass}
    for name, (mixin, usual) in mixins.items():
        classes[name] = type(name, (mixin, cmdclass.get(name, usual)), {})
    return classes
