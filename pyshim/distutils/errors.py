"""The exceptions that scripts catch."""


class DistutilsError(Exception):
    """The base of the errors that `setup()` reports without a traceback."""


class DistutilsModuleError(DistutilsError):
    """A command's module, or its class in that module, is missing."""


class DistutilsClassError(DistutilsError):
    """A command class lacks something that every command must have."""


class DistutilsGetoptError(DistutilsError):
    """A table of options is malformed."""


class DistutilsArgError(DistutilsError):
    """The command line is wrong."""


class DistutilsFileError(DistutilsError):
    """A file is missing or unusable."""


class DistutilsOptionError(DistutilsError):
    """An option has a bad value, or conflicts with another."""


class DistutilsSetupError(DistutilsError):
    """The script passed something invalid."""


class DistutilsPlatformError(DistutilsError):
    """This platform cannot do what was asked."""


class DistutilsExecError(DistutilsError):
    """A child process failed, or could not start."""


class DistutilsInternalError(DistutilsError):
    """Something that should be impossible happened."""


class DistutilsTemplateError(DistutilsError):
    """A MANIFEST.in line is malformed."""


class DistutilsByteCompileError(DistutilsError):
    """Bytecode could not be written."""


class CCompilerError(Exception):
    """The base of the toolchain's errors. It is not a DistutilsError."""


class PreprocessError(CCompilerError):
    """The preprocessor failed."""


class CompileError(CCompilerError):
    """A source did not compile."""


class LibError(CCompilerError):
    """A static library could not be made."""


class LinkError(CCompilerError):
    """The linker failed."""


class UnknownFileError(CCompilerError):
    """No compiler takes a source with this suffix."""
