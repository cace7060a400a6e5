"""setuptools' build_clib, which sorts the sources and takes `cflags` and `obj_deps`."""

from __future__ import annotations

import os

from distutils.command import build_clib as orig
from distutils.errors import DistutilsSetupError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class build_clib(orig.build_clib):
    def _pyext_sources(self, name: str, info: dict[str, Any]) -> list[str]:
        # Only its form matters, since a compile's real inputs are tracked.
        depends = info.get("obj_deps", {})
        if not (
            isinstance(depends, dict)
            and all(isinstance(files, (list, tuple)) for files in depends.values())
        ):
            raise DistutilsSetupError(
                f"library {name!r}: 'obj_deps' must map sources to lists of files"
            )
        return sorted(super()._pyext_sources(name, info), key=os.fspath)

    def _pyext_compile_options(self, info: dict[str, Any]) -> dict[str, Any]:
        return {**super()._pyext_compile_options(info), "extra_postargs": info.get("cflags")}
