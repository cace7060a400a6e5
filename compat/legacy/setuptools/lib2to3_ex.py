"""The mixin through which custom commands took part in `use_2to3`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from distutils import _2to3
from pyext import _legacy
from setuptools._use_2to3 import fixer_names

_legacy.warn(__name__)


class Mixin2to3(_2to3.Mixin2to3):
    distribution: Any

    def run_2to3(self, files: Iterable[str], doctests: bool = False) -> None:
        if self.distribution.use_2to3:
            fixers = self.fixer_names or fixer_names(self.distribution)
            _2to3.run_2to3(files, fixers, doctests_only=doctests)
