"""`setuptools.extern.X`, the older spelling of `setuptools._vendor.X`."""

from __future__ import annotations

from pyext import _legacy
from setuptools._vendor import offer_libraries

_legacy.warn(__name__)

__path__: list[str] = []
offer_libraries(__name__)

# setuptools had these loaded, so scripts reach them as attributes of `packaging`.
__import__("packaging", fromlist=["version", "specifiers", "markers", "requirements"])
