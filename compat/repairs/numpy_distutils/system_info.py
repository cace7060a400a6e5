"""Finds BLAS, LAPACK and FFTW."""

from __future__ import annotations

import os
import sys
import sysconfig
from typing import Any

from distutils.errors import DistutilsError

_PREFIXES = (sys.prefix, sys.base_prefix, "/usr/local", "/usr")
_LIBRARY_FOLDERS = ("lib", "lib64", f"lib/{sysconfig.get_config_var('MULTIARCH')}")
default_include_dirs = [f"{prefix}/include" for prefix in _PREFIXES]
default_lib_dirs = [f"{prefix}/{folder}" for prefix in _PREFIXES for folder in _LIBRARY_FOLDERS]

# The sets of libraries that serve each name, best first.
_CHOICES = {
    "blas": [["openblas"], ["blas"]],
    "lapack": [["openblas"], ["lapack", "blas"]],
    "mkl": [["mkl_rt"]],
    "fftw": [["fftw3"]],
}


class NotFoundError(DistutilsError):
    pass


class BlasNotFoundError(NotFoundError):
    pass


class LapackNotFoundError(NotFoundError):
    pass


def get_info(name: str, notfound_action: int = 0) -> dict[str, Any]:
    """Empty if it is not installed, or with `notfound_action=2` an error."""
    key = name.lower().removesuffix("_opt")
    for libraries in _CHOICES.get(key, [[key]]):
        for folder in default_lib_dirs:
            if all(os.path.exists(f"{folder}/lib{each}.so") for each in libraries):
                return {"libraries": libraries.copy(), "library_dirs": [folder]}
    if notfound_action == 2:
        raise NotFoundError(f"{name} was not found in {', '.join(default_lib_dirs)}")
    return {}


class system_info:
    def get_info(self, notfound_action: int = 0) -> dict[str, Any]:
        return get_info(type(self).__name__.removesuffix("_info"), notfound_action)

    def get_lib_dirs(self, key: str = "") -> list[str]:
        return list(filter(os.path.isdir, default_lib_dirs))

    def get_include_dirs(self, key: str = "") -> list[str]:
        return list(filter(os.path.isdir, default_include_dirs))
