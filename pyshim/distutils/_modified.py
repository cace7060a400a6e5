"""Comparing the modification times of files."""

from __future__ import annotations

import os

from distutils.errors import DistutilsFileError
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any


def newer(source: Any, target: Any) -> bool:
    """Whether `target` is missing or older than `source`, which must exist."""
    if os.path.exists(source):
        return files.is_newer(source, target)
    raise DistutilsFileError(f"cannot find {os.path.abspath(source)!r}")


def newer_group(sources: Iterable[Any], target: Any, missing: str = "error") -> bool:
    """Whether `target` is missing or older than a source.

    An absent source raises OSError, unless `missing` is "ignore" or "newer".
    """
    return files.is_any_newer(list(sources), target, missing)


def newer_pairwise(
    sources: Iterable[Any], targets: Iterable[Any], newer: Callable[[Any, Any], bool] = newer
) -> tuple[list[Any], list[Any]]:
    """The sources and the targets of the pairs that are out of date."""
    stale = [pair for pair in zip(sources, targets, strict=True) if newer(*pair)]
    return [source for source, _ in stale], [target for _, target in stale]


def newer_pairwise_group(
    sources: Iterable[Any], targets: Iterable[Any], newer: Callable[[Any, Any], bool] = newer_group
) -> tuple[list[Any], list[Any]]:
    return newer_pairwise(sources, targets, newer)
