"""Lets today's Cython read what was written for an earlier one, with the meaning that it had."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyext._engine import old_cython
from pyext.repairs import after_import
from pyext.repairs.cython import dialect, names

_DECLARATIONS = "build/cython-declarations"


class Applied:
    has_old_names = False


def _before_translation(prepare: Callable[[Any, Any], None]) -> None:
    def patch(main: Any) -> None:
        original = main.run_pipeline

        def run_pipeline(
            source: Any, options: Any, full_module_name: Any = None, context: Any = None
        ) -> Any:
            prepare(options, context)
            return original(source, options, full_module_name, context)

        main.run_pipeline = run_pipeline

    after_import("Cython.Compiler.Main", patch)


@functools.cache
def _force_cythonize() -> None:
    """It would keep the C that is there, whatever has made that."""

    def patch(module: Any) -> None:
        original = module.cythonize
        module.cythonize = lambda *given, **named: original(*given, **named | {"force": True})

    after_import("Cython.Build.Dependencies", patch)


@functools.cache
def use_old_defaults() -> None:
    after_import("Cython.Compiler.Options", lambda module: dialect.make_default())
    _before_translation(dialect.prepare)
    _force_cythonize()


def translate_again() -> None:
    """For the script's own calls of Cython. `shipped` has the C for which it makes none."""
    _force_cythonize()
    if old_cython.dialect() == "0.29":
        use_old_defaults()


def use_old_build_ext() -> None:
    def patch(module: Any) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module.build_ext = import_module("Cython.Distutils.old_build_ext").old_build_ext

    # setuptools derives its own class from the one in the submodule.
    after_import("Cython.Distutils", patch)
    after_import("Cython.Distutils.build_ext", patch)
    # No Cython 3 has run this script, unless the project says so.
    if old_cython.dialect() != "3":
        use_old_defaults()


def declare_old_names() -> None:
    Applied.has_old_names = True
    _before_translation(functools.partial(names.declare, _DECLARATIONS))
