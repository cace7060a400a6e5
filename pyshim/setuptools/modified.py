"""Comparing the modification times of files."""

from distutils._modified import newer, newer_group, newer_pairwise, newer_pairwise_group

__all__ = ["newer", "newer_group", "newer_pairwise", "newer_pairwise_group"]
