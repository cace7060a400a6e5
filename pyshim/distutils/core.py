"""setup(), and running a setup script from Python."""

from __future__ import annotations

import os
import sys

import distutils
from distutils.cmd import Command
from distutils.debug import DEBUG
from distutils.dist import Distribution
from distutils.errors import CCompilerError, DistutilsArgError, DistutilsError, DistutilsSetupError
from distutils.extension import Extension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["Command", "Distribution", "Extension", "setup"]

USAGE = """\
usage: %(script)s [OPTIONS] COMMAND [ITS OPTIONS] [COMMAND [ITS OPTIONS]]...
       %(script)s --help-commands
       %(script)s [COMMAND] --help
"""

setup_keywords = (
    "distclass", "script_name", "script_args", "options", "name", "version", "author",
    "author_email", "maintainer", "maintainer_email", "url", "license", "description",
    "long_description", "keywords", "platforms", "classifiers", "download_url", "requires",
    "provides", "obsoletes",
)  # fmt: skip
extension_keywords = (
    "name", "sources", "include_dirs", "define_macros", "undef_macros", "library_dirs", "libraries",
    "runtime_library_dirs", "extra_objects", "extra_compile_args", "extra_link_args",
    "export_symbols", "swig_opts", "depends", "language", "optional",
)  # fmt: skip

_STAGES = ("init", "config", "commandline", "run")

# Tools that drive scripts by hand set and read these two, as run_setup does.
_setup_stop_after: str | None = None
_setup_distribution: Any = None


def gen_usage(script_name: Any) -> str:
    return USAGE % {"script": os.path.basename(script_name or "setup.py")}


def setup(**attrs: Any) -> Any:
    """Describe a project and run the commands in `script_args`, by default `sys.argv[1:]`."""
    sys.audit("pyext.setup", attrs)
    attrs.setdefault("script_name", os.path.basename(sys.argv[0]))
    attrs.setdefault("script_args", sys.argv[1:])
    try:
        return _run_stages(dict(attrs))
    except Exception as error:
        distutils._failure.explain(error, attrs)
        raise


def _run_stages(attrs: dict[str, Any]) -> Any:
    global _setup_distribution
    try:
        # `Distribution` is looked up now: setuptools and PEP 517 backends rebind it.
        dist = _setup_distribution = (attrs.pop("distclass", None) or Distribution)(attrs)
    except DistutilsSetupError as error:
        raise distutils._failure.as_exit(error) from None
    if _setup_stop_after != "init":
        dist.parse_config_files()
    if _setup_stop_after in ("init", "config"):
        return dist
    has_commands = _parse_command_line(dist)
    return run_commands(dist) if has_commands and _setup_stop_after != "commandline" else dist


def _parse_command_line(dist: Any) -> Any:
    try:
        has_commands = dist.parse_command_line()
    except DistutilsArgError as error:
        raise distutils._failure.as_exit(error, gen_usage(dist.script_name) + "\n") from None
    if DEBUG:
        dist.dump_option_dicts("options from setup(), config files and the command line:")
    return has_commands


def run_commands(dist: Any) -> Any:
    """Run a parsed Distribution's commands. A failed build raises SystemExit with its message."""
    sys.audit("pyext.run_commands", dist)
    try:
        dist.run_commands()
    except (DistutilsError, CCompilerError, OSError) as error:
        raise distutils._failure.as_exit(error, dist=dist) from None
    return dist


def run_setup(
    script_name: str, script_args: Iterable[str] | None = None, stop_after: str = "run"
) -> Any:
    """Run a script up to the end of a stage, and return the Distribution that it made."""
    global _setup_stop_after
    if stop_after not in _STAGES:
        raise ValueError(f"stop_after is one of {', '.join(_STAGES)}, not {stop_after!r}")
    with open(script_name, "rb") as script:
        code = compile(script.read(), script_name, "exec", dont_inherit=True)
    outer_argv, _setup_stop_after = sys.argv, stop_after
    sys.argv = [script_name, *(outer_argv[1:] if script_args is None else script_args)]
    try:
        exec(code, {"__name__": "__main__", "__file__": script_name})
    except SystemExit:
        pass
    finally:
        sys.argv, _setup_stop_after = outer_argv, None
    if _setup_distribution is None:
        raise RuntimeError(f"{script_name} did not call setup()")
    return _setup_distribution
