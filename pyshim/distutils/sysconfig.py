"""How the target Python was built, and where it keeps its files."""

from __future__ import annotations

import os
import sys
import sysconfig

from pyext._engine import toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

IS_PYPY = False
PREFIX, EXEC_PREFIX = map(os.path.normpath, (sys.prefix, sys.exec_prefix))
BASE_PREFIX, BASE_EXEC_PREFIX = map(os.path.normpath, (sys.base_prefix, sys.base_exec_prefix))

project_base = os.path.abspath(
    os.environ.get("_PYTHON_PROJECT_BASE", os.path.dirname(sys.executable))
)
_sys_home = getattr(sys, "_home", None)
python_build = toolchain.is_python_build_tree(_sys_home or project_base)
_build_tree = (_sys_home or project_base) if python_build else None
build_flags = "" if python_build else sys.abiflags

get_config_h_filename = sysconfig.get_config_h_filename
get_makefile_filename = sysconfig.get_makefile_filename

# A copy, as in setuptools 84: a script's edits reach build_ext, but not the compiler's commands.
_config_vars: Any = None

_customized: list[Any] = []


def get_config_vars(*args: str) -> Any:
    global _config_vars
    if _config_vars is None:
        _config_vars = dict(sysconfig.get_config_vars())
    return list(map(_config_vars.get, args)) if args else _config_vars


def get_config_var(name: str) -> Any:
    return get_config_vars().get(name)


def get_python_version() -> str:
    return "{}.{}".format(*sys.version_info)


def get_python_inc(plat_specific: Any = False, prefix: str | None = None) -> str:
    return toolchain.python_include_dir(sys.modules[__name__], bool(plat_specific), prefix)


def get_python_lib(
    plat_specific: Any = False, standard_lib: Any = False, prefix: str | None = None
) -> str:
    return toolchain.python_library_dir(
        sys.modules[__name__], bool(plat_specific), bool(standard_lib), prefix
    )


def customize_compiler(compiler: Any) -> None:
    """Gives `compiler` its commands. A second call keeps what a script has changed since."""
    if compiler not in _customized:
        compiler.configure_system()
        _customized.append(compiler)


def parse_config_h(fp: Any, g: Any = None) -> Any:
    return sysconfig.parse_config_h(fp, g)


def _logical_lines(path: Any) -> list[str]:
    from distutils.text_file import TextFile

    file = TextFile(path, join_lines=True, errors="surrogateescape")
    try:
        return list(file.readlines())
    finally:
        file.close()


def parse_makefile(fn: Any, g: Any = None) -> Any:
    variables = {} if g is None else g
    variables.update(toolchain.makefile_variables(_logical_lines(fn), os.environ))
    return variables


def expand_makefile_vars(s: str, vars: Any) -> str:
    return toolchain.expand_make_references(s, vars)
