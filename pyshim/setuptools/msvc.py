"""Finds Visual Studio. Scripts import it on every platform, but can use it only on Windows."""

from __future__ import annotations

from distutils.errors import DistutilsPlatformError


class EnvironmentInfo:
    def __init__(self, *args: object, **kwargs: object) -> None:
        raise DistutilsPlatformError("pyext builds with GCC and Clang, not with MSVC")
