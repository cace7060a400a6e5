"""Predicts compiles before there is a build_ext, so that finished C does not wait for the rest."""

from __future__ import annotations

import sys

from pyext._engine import jobs, plans, toolchain
from pyext._lifetime import COMPILING_COMMANDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_translated: dict[str, Any] = {}


def expect(new_extensions: Iterable[Any]) -> None:
    """Expect these and all earlier extensions to be compiled with the default options."""
    from distutils import ccompiler, sysconfig
    from distutils._hooks import stock
    from distutils.compilers import _plan

    _translated.update((extension.name, extension) for extension in new_extensions)
    if _plan.is_running() or COMPILING_COMMANDS.isdisjoint(sys.argv):
        return
    if stock(ccompiler, "new_compiler") and stock(sysconfig, "customize_compiler"):
        compiler = ccompiler.new_compiler()
        if stock(compiler, "set_executables", "set_executable"):
            sysconfig.customize_compiler(compiler)
            compiler.include_dirs = toolchain.extension_search_dirs(sysconfig)[0]
            common = {"build_temp": "build", "debug": "--debug" in sys.argv}
            targets = [vars(extension) | common for extension in _translated.values()]
            jobs.expect([plans.predict_target(compiler, target) for target in targets])
