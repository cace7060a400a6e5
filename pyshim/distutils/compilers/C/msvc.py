"""Microsoft's compiler, to import and test for. It cannot be created."""

from distutils.compilers.C import base
from distutils.compilers.C._foreign import NotOnLinux

PLAT_TO_VCVARS = {
    "win32": "x86",
    **{f"win-{name}": f"x86_{name.removesuffix('32')}" for name in ("amd64", "arm32", "arm64")},
}


class Compiler(NotOnLinux, base.Compiler):
    compiler_type = "msvc"
    description = "Visual C++ (Windows only)"

    _c_extensions = [".c"]
    _cpp_extensions = [".cc", ".cpp", ".cxx"]
    src_extensions = [*_c_extensions, *_cpp_extensions, ".rc", ".mc"]
