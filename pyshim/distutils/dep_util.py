"""The older name of `setuptools.modified`."""

from distutils._modified import newer, newer_group, newer_pairwise

__all__ = ["newer", "newer_group", "newer_pairwise"]
