"""The older names of `distutils.compilers.C.cygwin`."""

from distutils.compilers.C.cygwin import CONFIG_H_NOTOK, CONFIG_H_OK, CONFIG_H_UNCERTAIN, get_msvcr
from distutils.compilers.C.cygwin import Compiler as CygwinCCompiler
from distutils.compilers.C.cygwin import MinGW32Compiler as Mingw32CCompiler

__all__ = [
    "CONFIG_H_NOTOK",
    "CONFIG_H_OK",
    "CONFIG_H_UNCERTAIN",
    "CygwinCCompiler",
    "Mingw32CCompiler",
    "get_msvcr",
]

# Scripts save and replace this on every system.
get_versions = None
