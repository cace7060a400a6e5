"""The old name of `setuptools.modified`."""

from pyext import _legacy
from setuptools.modified import newer, newer_group, newer_pairwise, newer_pairwise_group

__all__ = ["newer", "newer_group", "newer_pairwise", "newer_pairwise_group"]

_legacy.warn(__name__)
