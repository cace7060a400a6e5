"""The base of the compilers of other systems, which portable scripts import and patch."""

from __future__ import annotations

from distutils.compilers.errors import PlatformError


class NotOnLinux:
    compiler_type: str

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise PlatformError(
            f"the {self.compiler_type!r} compiler needs Windows; pyext builds on Linux"
        )
