"""Keywords of setup() that setuptools has dropped."""

from __future__ import annotations

import setuptools
from distutils._options import truth
from pyext import _legacy
from pyext._engine import command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from setuptools.dist import Distribution


def apply(dist: Distribution) -> None:
    """Put them into effect once setup.cfg, which may set them too, has been read."""
    if vars(dist).get("_has_legacy_keywords"):
        return
    dist._has_legacy_keywords = True
    _convert_config_text(dist)
    for keyword in ("test_suite", "tests_require", "use_2to3"):
        if getattr(dist, keyword):
            _legacy.warn(keyword)
    if dist.use_2to3:
        setuptools._use_2to3.install(dist)
    # A script that found no Feature class under a newer setuptools may pass dummies.
    features = dist.features.values() if isinstance(dist.features, dict) else ()
    if features and all(hasattr(feature, "include_in") for feature in features):
        setuptools._features.Switchboard(dist).install()


def _convert_config_text(dist: Distribution) -> None:
    dist.use_2to3 = dist.use_2to3 and truth("use_2to3", dist.use_2to3, "setup() or setup.cfg")
    for keyword in ("use_2to3_fixers", "use_2to3_exclude_fixers", "convert_2to3_doctests"):
        if isinstance(text := getattr(dist, keyword), str):
            setattr(dist, keyword, command_line.split_items(text))
