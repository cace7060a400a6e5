"""pyext's distutils."""

from __future__ import annotations

import sys

from pyext._lazy import lazy_attributes

__version__ = sys.version.split()[0]
__getattr__ = lazy_attributes(__name__)

# Wherever setuptools 84 is installed it supplies distutils, and importing either brings both.
import setuptools as _setuptools  # noqa: F401
