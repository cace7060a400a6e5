"""The older name of `distutils.compilers.C.unix`."""

import distutils.ccompiler  # noqa: F401 (scripts reach it as an attribute after importing this)
from distutils.compilers.C import unix

UnixCCompiler = unix.Compiler
