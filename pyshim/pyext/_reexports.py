"""Names that setuptools' modules import for their own use, and that scripts then take from there.

`from distutils.command.build import get_platform` works only because that module happens to import
the function. pyext's modules import less, so any of them answers for these names.
"""

from __future__ import annotations

_NAMES_BY_HOME = {
    "distutils": "archive_util dir_util file_util log util",
    "distutils._modified": "newer newer_group",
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
    "distutils.util": "change_root convert_path get_platform rfc822_escape strtobool subst_vars",
    "setuptools._normalization": "safer_name",
    "setuptools.extension": "Library",
    "setuptools.monkey": "get_unpatched",
    "setuptools.warnings": "SetuptoolsDeprecationWarning",
    "wheel.wheelfile": "WheelFile",
}
_HOMES = {name: home for home, names in _NAMES_BY_HOME.items() for name in names.split()}


def home_of(name: str) -> str | None:
    is_error = name.startswith("Distutils") and name.endswith("Error")
    return "distutils.errors" if is_error else _HOMES.get(name)
