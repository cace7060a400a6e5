"""The older names of `distutils.compilers.C.base`."""

from distutils.compilers.C import base
from distutils.compilers.C.base import (
    _default_compilers,
    gen_lib_options,
    gen_preprocess_options,
    get_compilers,
    get_default_compiler,
    new_compiler,
)
from distutils.errors import CompileError, LinkError

__all__ = [
    "CCompiler",
    "CompileError",
    "LinkError",
    "_default_compilers",
    "gen_lib_options",
    "gen_preprocess_options",
    "get_compilers",
    "get_default_compiler",
    "new_compiler",
    "show_compilers",
]

CCompiler = base.Compiler

# numpy.distutils reads and extends this: a module, a class and a description for each type.
compiler_class = {
    "unix": ("unixccompiler", "UnixCCompiler", "GCC or Clang"),
    "msvc": ("_msvccompiler", "MSVCCompiler", "Visual C++"),
    "cygwin": ("cygwinccompiler", "CygwinCCompiler", "Cygwin's GCC"),
    "mingw32": ("cygwinccompiler", "Mingw32CCompiler", "MinGW's GCC"),
}


def show_compilers() -> None:
    print("Compiler types:")
    for name, kind in sorted(get_compilers().items()):
        print(f"  --compiler={name:<9}{kind.description}")
