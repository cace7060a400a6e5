"""Runs the compiles of torch's ninja files on the job pool.

torch writes one file for each extension and has ninja run it. On the pool, the same commands are
cached, follow content instead of timestamps, and overlap with those of the next extension.
"""

from __future__ import annotations

import functools
from types import ModuleType
from typing import Any

from pyext._engine import extensions, jobs


def adapt(cpp_extension: ModuleType) -> None:
    _leave_out_launchers(cpp_extension)
    _take_over_ninja(cpp_extension)


def _leave_out_launchers(cpp_extension: ModuleType) -> None:
    """Unasked, torch puts a ccache or sccache from PATH before each compiler.

    Behind one, a compile gets neither pyext's cache nor a precompiled header, so the wheel's bytes
    would depend on what happens to be installed.
    """
    if wrap := getattr(cpp_extension, "_wrap_compiler", None):

        @functools.wraps(wrap)
        def as_it_is(compiler: str | list[str]) -> list[str]:
            return [compiler] if isinstance(compiler, str) else compiler

        vars(cpp_extension)["_wrap_compiler"] = as_it_is


def _take_over_ninja(cpp_extension: ModuleType) -> None:
    run_ninja = getattr(cpp_extension, "_run_ninja_build", None)
    if run_ninja is None:
        return

    @functools.wraps(run_ninja)
    def run_on_the_pool(build_directory: str, *args: Any, **kwargs: Any) -> None:
        # A file that also links, a module, as for `load()`, is left to ninja.
        if batches := extensions.ninja_compiles(build_directory):
            _compile(batches, build_directory)
        else:
            run_ninja(build_directory, *args, **kwargs)

    vars(cpp_extension)["_run_ninja_build"] = run_on_the_pool


def _compile(batches: list[list[list[str]]], directory: str) -> None:
    from distutils.compilers import _plan
    from distutils.errors import DistutilsExecError

    _plan.compiling_with_ninja(batches[0], directory)
    try:
        for commands in batches:
            jobs.run_all(commands, directory=directory)
    except DistutilsExecError as error:
        # torch's class for this, which an optional extension does not get over.
        failure: Any = RuntimeError(str(error))
        failure.pyext_message = str(error)
        raise failure from None
    finally:
        _plan.compiled()
