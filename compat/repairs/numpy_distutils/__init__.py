"""`numpy.distutils`, as far as build scripts commonly use it, on top of pyext's setuptools."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pyext.repairs import Alias

_ELSEWHERE = {
    ".extension": f"{__name__}.core",
    ".log": "distutils.log",
    ".ccompiler": "distutils.ccompiler",
    ".unixccompiler": "distutils.unixccompiler",
    ".fcompiler": f"{__name__}.fortran",
    ".exec_command": f"{__name__}.misc_util",
    ".command": "setuptools.command",
    **{f".command.{name}": f"{__name__}.commands" for name in ("build_src", "config_compiler")},
    **{
        f".command.{name}": f"distutils.command.{name}"
        for name in ("config", "install_data", "install_headers", "build_scripts")
    },
}


def _real_name(rest: str) -> str | None:
    if rest in _ELSEWHERE:
        return _ELSEWHERE[rest]
    name = "setuptools" + rest if rest.startswith(".command.") else __name__ + rest
    return name if rest.count(".") <= 2 and find_spec(name) else None


def install() -> None:
    sys.meta_path.insert(0, Alias("numpy.distutils", _real_name))


def __getattr__(name: str) -> Any:
    if f".{name}" not in _ELSEWHERE and name not in ("core", "misc_util", "system_info"):
        raise AttributeError(f"pyext's numpy.distutils has no {name!r}")
    return import_module(f"numpy.distutils.{name}")
