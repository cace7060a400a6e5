"""distutils' exceptions under their setuptools names, and four more."""

from distutils.errors import (
    CCompilerError,
    CompileError,
    LibError,
    LinkError,
    PreprocessError,
    UnknownFileError,
)
from distutils.errors import DistutilsByteCompileError as ByteCompileError
from distutils.errors import DistutilsClassError as ClassError
from distutils.errors import DistutilsError as BaseError
from distutils.errors import DistutilsExecError as ExecError
from distutils.errors import DistutilsFileError as FileError
from distutils.errors import DistutilsInternalError as InternalError
from distutils.errors import DistutilsModuleError as ModuleError
from distutils.errors import DistutilsOptionError as OptionError
from distutils.errors import DistutilsPlatformError as PlatformError
from distutils.errors import DistutilsSetupError as SetupError
from distutils.errors import DistutilsTemplateError as TemplateError

__all__ = [
    "BaseError",
    "ByteCompileError",
    "CCompilerError",
    "ClassError",
    "CompileError",
    "ExecError",
    "FileError",
    "InternalError",
    "InvalidConfigError",
    "LibError",
    "LinkError",
    "ModuleError",
    "OptionError",
    "PackageDiscoveryError",
    "PlatformError",
    "PreprocessError",
    "RemovedCommandError",
    "RemovedConfigError",
    "SetupError",
    "TemplateError",
    "UnknownFileError",
]


class InvalidConfigError(OptionError):
    """A setting is invalid."""


class RemovedConfigError(OptionError):
    """A setting no longer exists."""


class RemovedCommandError(BaseError, RuntimeError):
    """A command no longer exists."""


class PackageDiscoveryError(BaseError, RuntimeError):
    """The layout does not say which packages to build."""
