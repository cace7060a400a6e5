"""Names that setuptools' modules import for their own use, and that scripts then take from there.

`from distutils.command.build import get_platform` works only because that module happens to import
the function. pyext's modules import less, so any of them answers for these names.
"""

from __future__ import annotations

import sys

_NAMES_BY_HOME = {
    "distutils": "archive_util dir_util file_util log util",
    "distutils._modified": "newer newer_group newer_pairwise_group",
    "distutils.ccompiler": "CCompiler gen_lib_options gen_preprocess_options new_compiler "
    "show_compilers",
    "distutils.core": "Command Distribution Extension",
    "distutils.debug": "DEBUG",
    "distutils.dir_util": "ensure_relative mkpath remove_tree",
    "distutils.errors": "CCompilerError CompileError LibError LinkError PreprocessError "
    "UnknownFileError",
    "distutils.fancy_getopt": "FancyGetopt translate_longopt",
    "distutils.file_util": "write_file",
    "distutils.filelist": "FileList",
    "distutils.spawn": "spawn",
    "distutils.sysconfig": "customize_compiler get_config_h_filename get_config_var "
    "get_config_vars get_python_version",
    "distutils.text_file": "TextFile",
    "distutils.util": "change_root check_environ convert_path get_platform is_freethreaded "
    "is_mingw rfc822_escape strtobool subst_vars",
    "packaging": "tags",
    "pathlib": "Path",
    "setuptools._normalization": "safer_name",
    "setuptools.command.setopt": "edit_config",
    "setuptools.extension": "Library",
    "setuptools.monkey": "get_unpatched",
    "setuptools.warnings": "SetuptoolsDeprecationWarning SetuptoolsWarning",
    "wheel.wheelfile": "WheelFile",
}
_HOMES = {name: home for home, names in _NAMES_BY_HOME.items() for name in names.split()}
LIBRARY_MODULES = ("os", "platform", "re", "shutil", "subprocess", "sys", "sysconfig", "tempfile")

#: What `from MODULE import *` brings besides the module's own names, for those that scripts star.
_STARRED = {
    "distutils.cmd": "DistutilsOptionError archive_util dir_util file_util re sys util",
    "distutils.command.build": "DistutilsOptionError get_platform sysconfig",
    "distutils.command.build_ext": "CCompilerError Command CompileError DistutilsOptionError "
    "DistutilsPlatformError get_config_h_filename get_python_version newer_group re",
    "distutils.command.build_py": "DistutilsFileError DistutilsOptionError convert_path log sys",
    "distutils.command.install": "change_root convert_path get_config_vars get_platform "
    "subst_vars sys sysconfig write_file",
    "distutils.command.install_data": "change_root convert_path",
    "distutils.command.sdist": "TextFile archive_util convert_path file_util log sys",
    "distutils.dist": "DistutilsClassError DistutilsOptionError os re strtobool",
    "distutils.file_util": "DistutilsFileError log",
    "distutils.spawn": "log subprocess sys",
    "distutils.sysconfig": "CCompiler DistutilsPlatformError re",
    "distutils.util": "DistutilsPlatformError re spawn subprocess sysconfig tempfile",
    "setuptools.command.build_ext": "Distribution Path log",
}


def home_of(name: str) -> str | None:
    is_error = name.startswith("Distutils") and name.endswith("Error")
    return "distutils.errors" if is_error else _HOMES.get(name)


def starred_names(module: str) -> list[str]:
    """The `__all__` of a module that has none. pyext's helpers must not hide a script's names."""
    own = vars(sys.modules[module])
    names = [name for name in own if name[0] != "_" and not _is_helper(own[name])]
    return [*names, *_STARRED.get(module, "").split()]


def _is_helper(value: object) -> bool:
    return isinstance(value, type(sys)) and "._" in value.__name__
