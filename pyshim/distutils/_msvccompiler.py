"""The older names of `distutils.compilers.C.msvc`."""

from distutils.compilers.C.msvc import PLAT_TO_VCVARS
from distutils.compilers.C.msvc import Compiler as MSVCCompiler

__all__ = ["PLAT_TO_VCVARS", "MSVCCompiler"]
