"""Takes the place of the bootstrap module that projects ship, which downloads setuptools."""

from __future__ import annotations

from pyext import _legacy

_legacy.warn(__name__)

DEFAULT_VERSION = "84.0.0"


def use_setuptools(*args: object, **kwargs: object) -> None:
    """Import setuptools, which is always there under pyext."""
    __import__("setuptools")
