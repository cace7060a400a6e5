"""Keywords of setup() that setuptools has dropped."""

from __future__ import annotations

import setuptools
from pyext import _legacy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from setuptools.dist import Distribution


def apply(dist: Distribution) -> None:
    for keyword in ("test_suite", "tests_require", "use_2to3"):
        if getattr(dist, keyword):
            _legacy.warn(keyword)
    if dist.use_2to3:
        setuptools._use_2to3.install(dist)
    # A script that found no Feature class under a newer setuptools may pass stand-ins.
    features = dist.features.values() if isinstance(dist.features, dict) else ()
    if features and all(hasattr(feature, "include_in") for feature in features):
        setuptools._features.Switchboard(dist).install()
