"""setuptools' Extension, which adds the limited API and Cython sources, and Library."""

from __future__ import annotations

import os

from distutils import log
from distutils.extension import _AnyExtension as _Extension  # Cython reads this name.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _have_cython() -> bool:
    try:
        from Cython.Distutils.build_ext import build_ext  # noqa: F401
    except Exception:  # A broken Cython counts as none.
        return False
    return True


have_pyrex = _have_cython


class Extension(_Extension):
    def __init__(
        self, name: str, sources: Any, *args: Any, py_limited_api: Any = False, **kw: Any
    ) -> None:
        self.py_limited_api = py_limited_api
        super().__init__(name, sources, *args, **kw)

    def _convert_pyx_sources_to_lang(self) -> None:
        """Without Cython, the project is taken to ship the translated files."""
        if any(str(source).endswith(".pyx") for source in self.sources) and not _have_cython():
            from pyext._engine import remedies, toolchain

            translated = toolchain.translated_sources(self.sources, self.language or "")
            for source, file in zip(self.sources, translated, strict=True):
                if str(source).endswith(".pyx") and not os.path.exists(file):
                    remedy = remedies.for_module("Cython")
                    log.warn("warning: %s has not been translated to %s; %s", source, file, remedy)
            self.sources = translated


class Library(Extension):
    """Built by build_ext into a static library, which the package's extensions can link with."""
