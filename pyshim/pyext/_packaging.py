"""The engine's versions, specifiers, markers and requirements, shaped like those of `packaging`.

Importing that library takes longer than building a small wheel.
"""

from __future__ import annotations

import os
import sys

from pyext._engine import standards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any


def nested_texts(value: Any) -> list[str]:
    """Flatten a string, or iterables of strings nested to any depth."""
    if isinstance(value, (str, Requirement)):
        return [str(value)]
    return [text for item in value for text in nested_texts(item)]


class Ordered:
    """Derives the comparisons from `_cmp`, which gives a number or NotImplemented."""

    def _cmp(self, other: Any) -> Any:
        raise NotImplementedError

    def _compares_as(self, other: Any, *signs: int) -> Any:
        order = self._cmp(other)
        return order if order is NotImplemented else (order > 0) - (order < 0) in signs

    def __eq__(self, other: object) -> Any:
        return self._compares_as(other, 0)

    def __lt__(self, other: Any) -> Any:
        return self._compares_as(other, -1)

    def __le__(self, other: Any) -> Any:
        return self._compares_as(other, -1, 0)

    def __gt__(self, other: Any) -> Any:
        return self._compares_as(other, 1)

    def __ge__(self, other: Any) -> Any:
        return self._compares_as(other, 0, 1)


class Version(Ordered):
    """A PEP 440 version. It also compares with `packaging.version.Version`."""

    _text: str
    _key: str
    base_version: str
    epoch: int
    release: tuple[int, ...]
    pre: tuple[str, int] | None
    post: int | None
    dev: int | None

    def __init__(self, version: str) -> None:
        vars(self).update(standards.version_fields(version))
        self.public, _, label = self._text.partition("+")
        self.local = label or None
        self.major, self.minor, self.micro = (*self.release, 0, 0)[:3]
        self.is_devrelease = self.dev is not None
        self.is_postrelease = self.post is not None
        self.is_prerelease = self.is_devrelease or self.pre is not None

    def _cmp(self, other: Any) -> Any:
        if getattr(other, "release", None) is None or not hasattr(other, "epoch"):
            return NotImplemented
        return standards.compare_versions(self._text, str(other))

    def __hash__(self) -> int:
        return hash(self._key)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Version({self._text!r})>"


def _is_a(value: object, *class_names: str) -> bool:
    """By name, so that any copy of `packaging` counts."""
    return any(base.__name__ in class_names for base in type(value).__mro__)


class _Text:
    """A value that its normal text stands for."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}({str(self)!r})>"


def _clause_key(operator: str, version: str) -> tuple[str, str]:
    """Trailing zeros matter only where the number of parts does."""
    if operator == "===" or version.endswith(".*"):
        return operator, version
    parsed = Version(version)
    return operator, parsed._text if operator == "~=" else parsed._key


class SpecifierSet(_Text):
    """Version specifiers. Iterating gives a set for each, which has `operator` and `version`."""

    def __init__(self, specifiers: str = "") -> None:
        self._clauses = standards.specifier_clauses(specifiers)
        if len(self._clauses) == 1:
            self.operator, self.version = self._clauses[0]

    def _key(self) -> frozenset[tuple[str, str]]:
        return frozenset(_clause_key(*clause) for clause in self._clauses)

    def __eq__(self, other: object) -> bool:
        if not _is_a(other, "str", "Specifier", "SpecifierSet"):
            return NotImplemented
        try:
            return self._key() == SpecifierSet(str(other))._key()
        except ValueError:
            return False

    def __hash__(self) -> int:
        return hash(self._key())

    def contains(self, item: object, prereleases: bool | None = None) -> bool:
        if prereleases is False and Version(str(item)).is_prerelease:
            return False
        return standards.specifiers_contain(str(self), str(item))

    __contains__ = contains

    def filter(self, iterable: Iterable[Any], prereleases: bool | None = None) -> Iterator[Any]:
        return (item for item in iterable if self.contains(item, prereleases))

    def __and__(self, other: object) -> SpecifierSet:
        return SpecifierSet(f"{self},{other}")

    __rand__ = __and__

    def __iter__(self) -> Iterator[SpecifierSet]:
        return (SpecifierSet("".join(clause)) for clause in self._clauses)

    def __len__(self) -> int:
        return len(self._clauses)

    def __str__(self) -> str:
        return ",".join(map("".join, self._clauses))


def default_environment() -> dict[str, str]:
    """Return the values of PEP 508's marker variables for this interpreter."""
    system = os.uname()
    major, minor, micro, level, serial = sys.implementation.version
    suffix = "" if level == "final" else f"{level[0]}{serial}"
    return {
        "implementation_name": sys.implementation.name,
        "implementation_version": f"{major}.{minor}.{micro}{suffix}",
        "os_name": os.name,
        "platform_machine": system.machine,
        "platform_python_implementation": "CPython",
        "platform_release": system.release,
        "platform_system": system.sysname,
        "platform_version": system.version,
        "python_full_version": sys.version.split()[0],
        "python_version": f"{major}.{minor}",
        "sys_platform": sys.platform,
    }


class Marker(_Text):
    def __init__(self, marker: str) -> None:
        self._text = standards.normal_marker(marker)

    def evaluate(self, environment: Mapping[str, str | None] | None = None) -> bool:
        given = {name: value or "" for name, value in (environment or {}).items()}
        return standards.evaluate_marker(self._text, default_environment() | given)

    def __eq__(self, other: object) -> bool:
        return self._text == str(other) if _is_a(other, "Marker") else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text


class Requirement(_Text):
    def __init__(self, requirement_string: str) -> None:
        self.name, extras, specifier, url, marker = standards.requirement_fields(requirement_string)
        self.extras: Any = extras
        self.specifier = SpecifierSet(specifier)
        self.url = url or None
        self.marker = Marker(marker) if marker else None

    def __eq__(self, other: object) -> bool:
        return _parts(self) == _parts(other) if _is_a(other, "Requirement") else NotImplemented

    def __hash__(self) -> int:
        return hash(_parts(self))

    def __str__(self) -> str:
        # Scripts edit the attributes, most often to drop the marker.
        source = f"@ {self.url} " if self.url else self.specifier
        marker = f"; {self.marker}" if self.marker else ""
        return standards.normal_requirement(f"{self.name}[{','.join(self.extras)}]{source}{marker}")


def _parts(requirement: Any) -> tuple[Any, ...]:
    name, extras = standards.canonical_name(requirement.name), frozenset(requirement.extras)
    return name, extras, requirement.specifier, requirement.url, requirement.marker
