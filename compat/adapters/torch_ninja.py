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
    _keep_launcher_for_nvcc(cpp_extension)
    _take_over_ninja(cpp_extension)


def _keep_launcher_for_nvcc(cpp_extension: ModuleType) -> None:
    """Unasked, torch puts a ccache or sccache from PATH before each compiler.

    Behind one, a compile gets neither pyext's cache nor a precompiled header, so the wheel's bytes
    would depend on what happens to be installed. pyext has neither for nvcc.
    """
    if wrap := getattr(cpp_extension, "_wrap_compiler", None):

        @functools.wraps(wrap)
        def wrap_nvcc(compiler: str | list[str]) -> Any:
            words = [compiler] if isinstance(compiler, str) else compiler
            return wrap(compiler) if any("nvcc" in word for word in words) else words

        vars(cpp_extension)["_wrap_compiler"] = wrap_nvcc


def _take_over_ninja(cpp_extension: ModuleType) -> None:
    run_ninja = getattr(cpp_extension, "_run_ninja_build", None)
    if run_ninja is None:
        return

    @functools.wraps(run_ninja)
    def run_on_the_pool(build_directory: str, *args: Any, **kwargs: Any) -> None:
        # A file that also links, as for `load()` or CUDA's device link, is left to ninja.
        if commands := extensions.ninja_compiles(build_directory):
            _compile(commands, build_directory)
        else:
            run_ninja(build_directory, *args, **kwargs)

    vars(cpp_extension)["_run_ninja_build"] = run_on_the_pool


def _compile(commands: list[list[str]], directory: str) -> None:
    from distutils.compilers import _plan
    from distutils.errors import DistutilsExecError

    _plan.compiling_with_ninja(commands, directory)
    try:
        jobs.run_all(commands, directory=directory)
    except DistutilsExecError as error:
        # torch's class for this, which an optional extension does not get over.
        failure: Any = RuntimeError(str(error))
        failure.pyext_message = str(error)
        raise failure from None
    finally:
        _plan.compiled()
