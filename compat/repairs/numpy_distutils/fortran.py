"""Fortran in an extension: wrapped by numpy's f2py, and compiled by gfortran."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any

_FIXED_FORM = (".f", ".for", ".ftn", ".f77")
_FREE_FORM = (".f90", ".f95", ".f03", ".f08")
# The last one lets through the mismatched arguments that GCC 10 made errors.
_FLAGS = ("-g", "-fno-second-underscore", "-fPIC", "-O3", "-funroll-loops", "-std=legacy")


def is_fortran(source: object) -> bool:
    return str(source).lower().endswith(_FIXED_FORM + _FREE_FORM)


def signatures(extension: Any) -> list[str]:
    return [each for each in extension.sources if each.endswith((".pyf", ".pyf.src"))]


def _compiler() -> list[str]:
    named = (os.environ.get(name) for name in ("FC", "F90", "F77"))
    return shlex.split(next(filter(None, named), "gfortran"))


class FCompiler:
    compiler_type = "gnu95"

    def customize(self, dist: object = None) -> None:
        self.compiler_f77 = self.compiler_f90 = _compiler()

    def get_version(self) -> str:
        return subprocess.check_output([*_compiler(), "-dumpfullversion"], text=True).strip()


def new_fcompiler(*arguments: object, **options: object) -> FCompiler:
    return FCompiler()


def get_default_fcompiler(*arguments: object, **options: object) -> str:
    return FCompiler.compiler_type


def compile_all(command: Any, sources: list[str], options: Mapping[str, Any]) -> list[str]:
    """In order, since a source may use the modules of an earlier one."""
    modules = os.path.join(command.build_temp, "fortran")
    folders = [modules, *(options.get("include_dirs") or ()), *(options.get("module_dirs") or ())]
    macros = options.get("define_macros") or options.get("macros") or ()
    common = [*_FLAGS, *shlex.split(os.environ.get("FFLAGS", "")), f"-J{modules}"]
    common += [f"-I{folder}" for folder in folders]
    common += [f"-D{name}" + ("" if value is None else f"={value}") for name, value in macros]
    objects = []
    for source in filter(is_fortran, sources):
        place = os.path.relpath(source).replace("..", "__")
        objects.append(os.path.join(modules, place + ".o"))
        os.makedirs(os.path.dirname(objects[-1]), exist_ok=True)
        form = "f77" if source.lower().endswith(_FIXED_FORM) else "f90"
        extra = options.get(f"extra_{form}_compile_args") or ()
        command.spawn([*_compiler(), *common, *extra, "-c", source, "-o", objects[-1]])
    return objects


def _run_f2py(command: Any, extension: Any, folder: str) -> list[str]:
    """The sources that it has written."""
    name = extension.name.rpartition(".")[2]
    inputs = signatures(extension) or [
        "--lower",
        "-m",
        name,
        *filter(is_fortran, extension.sources),
    ]
    output = os.path.join(folder, name)
    os.makedirs(output, exist_ok=True)
    options = getattr(extension, "f2py_options", ())
    command.spawn(
        [sys.executable, "-m", "numpy.f2py", "--quiet", *inputs, *options, "--build-dir", output]
    )
    written = (os.path.join(output, each) for each in sorted(os.listdir(output)))
    return [each for each in written if each.endswith("module.c") or is_fortran(each)]


def prepare_extension(command: Any, extension: Any, folder: str) -> None:
    """Leave `extension` with only C to compile."""
    sources = [each for each in extension.sources if each not in signatures(extension)]
    if signatures(extension) or any(map(is_fortran, sources)):
        support = import_module("numpy.f2py").get_include()
        sources += _run_f2py(command, extension, folder)
        # A copy, since the object of an absolute path would lie below that path's name.
        sources.append(command.copy_file(os.path.join(support, "fortranobject.c"), folder)[0])
        extension.include_dirs = [*extension.include_dirs, support]
    objects = compile_all(command, sources, vars(extension))
    extension.sources = [each for each in sources if not is_fortran(each)]
    extension.extra_objects = [*(extension.extra_objects or ()), *objects]
    runtime = subprocess.check_output([*_compiler(), "-print-file-name=libgfortran.so"], text=True)
    place = os.path.dirname(os.path.realpath(runtime.strip()))
    extension.extra_link_args = [*(extension.extra_link_args or ()), runtime.strip(), "-lm"]
    if not place.startswith(("/usr/lib", "/lib")):
        extension.runtime_library_dirs = [*extension.runtime_library_dirs, place]
