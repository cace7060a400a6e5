"""The Windows ports of GCC, to import and test for. They cannot be created."""

from distutils.compilers.C import unix
from distutils.compilers.C._foreign import NotOnLinux

CONFIG_H_OK, CONFIG_H_NOTOK, CONFIG_H_UNCERTAIN = "ok", "not ok", "uncertain"


class Compiler(NotOnLinux, unix.Compiler):
    compiler_type = "cygwin"
    description = "Cygwin's GCC (Windows only)"


class MinGW32Compiler(Compiler):
    compiler_type = "mingw32"
    description = "MinGW's GCC (Windows only)"


def get_msvcr() -> list[str]:
    """The Microsoft runtime libraries to link with, of which Linux has none."""
    return []
