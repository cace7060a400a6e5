"""`pkg_resources.extern.X` is the library X, as `setuptools.extern.X` is."""

from __future__ import annotations

from pyext._lazy import lazy_attributes
from setuptools._vendor import offer_libraries

__path__: list[str] = []
__getattr__ = lazy_attributes(__name__)
offer_libraries(__name__)

# pkg_resources had these loaded, so scripts reach them as attributes of `packaging`.
__import__("packaging", fromlist=["markers", "requirements", "specifiers", "utils", "version"])
