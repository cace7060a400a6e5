"""Names that scripts import on every platform, to test whether they are building with MSVC."""

from __future__ import annotations

from typing import Any

from distutils.ccompiler import CCompiler
from distutils.errors import DistutilsPlatformError
from pyext import _legacy

_legacy.warn(__name__)


class MSVCCompiler(CCompiler):
    compiler_type = "msvc"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise DistutilsPlatformError("pyext builds with GCC and Clang, not with MSVC")


def get_build_version() -> int:
    """Return 6, distutils' answer for a Python that MSVC did not build."""
    return 6


def get_build_architecture() -> str:
    """Return "Intel", distutils' answer for a Python that MSVC did not build."""
    return "Intel"
