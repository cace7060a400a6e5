"""Archiving the build folder from where it is, when no code could tell that it was not staged."""

from __future__ import annotations

import os
import sys
from distutils import dir_util, file_util
from distutils._hooks import stock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What bdist_wheel calls on itself while the staging folder exists.
_WHEEL_STEPS = (
    "run_command", "get_tag", "egg2dist", "write_wheelfile", "set_undefined_options",
    "_zip_compression",
)  # fmt: skip


def _is_all_stock(command: Any) -> bool:
    holders = (command, *type(command).__mro__[:-1])
    names = {name for holder in holders for name, value in vars(holder).items() if callable(value)}
    return stock(command, *names - {"__init__"})


def patched_wheel_file() -> Any:
    """Return the `wheel` library's WheelFile, or its replacement, if a script has changed it."""
    replacement = vars(sys.modules["setuptools.command.bdist_wheel"]).get("WheelFile")
    library = sys.modules.get("wheel.wheelfile")
    used: Any = replacement or getattr(library, "WheelFile", None)
    if used is None or not isinstance(used, type):
        return used
    methods = (getattr(used, name, None) for name in ("__init__", "write_files", "write", "writestr", "close"))
    is_stock = library and all(getattr(m, "__globals__", None) is vars(library) for m in methods)
    return None if is_stock else used


class Shortcut:
    """Offered to install_lib by bdist_wheel. Once taken, `borrowed` says what was not copied."""

    def __init__(self, bdist_wheel: Any) -> None:
        self.wheel = bdist_wheel
        self.borrowed: dict[str, Any] | None = None

    def take(self, install_lib: Any) -> bool:
        if self._is_plain_copy(install_lib) and self._is_unobserved():
            os.makedirs(install_lib.install_dir)
            self.borrowed = {"folder": install_lib.build_dir, "place": install_lib.install_dir}
        return self.borrowed is not None

    def _is_plain_copy(self, install_lib: Any) -> bool:
        wheel, source = self.wheel, install_lib.build_dir
        changes_files = install_lib.compile or install_lib.optimize or install_lib.get_exclusions()
        is_staged = not os.path.relpath(install_lib.install_dir, wheel.bdist_dir).startswith("..")
        is_fresh = os.path.isdir(source) and not os.path.exists(wheel.bdist_dir)
        return is_staged and is_fresh and not (changes_files or wheel.keep_temp or wheel.relative)

    def _is_unobserved(self) -> bool:
        dist = self.wheel.distribution
        to_come = ["install", *dist.get_command_obj("install").get_sub_commands(), "egg_info"]
        if dist.scripts:
            to_come.append("build_scripts")
        return (
            stock(self.wheel, *_WHEEL_STEPS)
            and stock(dist, "run_command")
            and stock(dir_util, "copy_tree", "remove_tree")
            and stock(file_util, "copy_file")
            and patched_wheel_file() is None
            and all(_is_all_stock(dist.get_command_obj(c)) for c in to_come if not dist.have_run.get(c))
        )
