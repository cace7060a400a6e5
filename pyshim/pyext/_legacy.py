"""Warnings for what setuptools has dropped and pyext still accepts."""

from __future__ import annotations

import sys

from pyext._engine import legacy

# What setuptools 84 still accepts, unless SETUPTOOLS_ENFORCE_DEPRECATION is set.
_DUE_DATES = {
    "setup.cfg key": (2026, 3, 3),
    "setuptools.command.easy_install": (2025, 10, 31),
    "setuptools.command.test": (2024, 11, 15),
}

_reported: set[tuple[str, str]] = set()
_silencers: list[Superseding] = []


def warn(name: str, detail: str = "", place: tuple[str, int] | None = None) -> None:
    """Warn, once, of a use of the row `name` in the engine's table of legacy APIs.

    `detail` names the particular item. `place` is its file and line, by default the script's.
    """
    from setuptools.warnings import SetuptoolsDeprecationWarning

    if (name, detail) not in _reported and not _silencers:
        _reported.add((name, detail))
        sys.audit("pyext.legacy", name, detail, place)
        SetuptoolsDeprecationWarning._show(
            legacy.message(name, detail), place, _DUE_DATES.get(name)
        )


class Superseding:
    """Warns of `name`, and keeps quiet about the legacy modules that are imported to provide it."""

    def __init__(self, name: str) -> None:
        warn(name)

    def __enter__(self) -> None:
        _silencers.append(self)

    def __exit__(self, *exception: object) -> None:
        _silencers.remove(self)


class DryRunDefault:
    """The value of a `dry_run` attribute that nobody has set: false, with a warning."""

    def __get__(self, instance: object, owner: type) -> int:
        if instance is not None:
            warn("dry_run")
        return 0
