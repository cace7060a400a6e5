"""Errors that are not specific to one language."""

from distutils.errors import CCompilerError as Error
from distutils.errors import DistutilsPlatformError
from distutils.errors import UnknownFileError as UnknownFileType

__all__ = ["Error", "PlatformError", "UnknownFileType"]


class PlatformError(Error, DistutilsPlatformError):
    """No such compiler here. Scripts written before setuptools 84 catch the second base."""
