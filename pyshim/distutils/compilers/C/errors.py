"""The error of each step."""

from distutils.errors import CCompilerError as Error
from distutils.errors import CompileError, LibError, LinkError, PreprocessError

__all__ = ["CompileError", "Error", "LibError", "LinkError", "PreprocessError"]
