"""`Distribution`, and the search for those in a folder."""

from __future__ import annotations

import os
import sys

from pkg_resources._entry_point import EntryPoint
from pkg_resources._errors import UnknownExtra
from pkg_resources._providers import FileMetadata, PathMetadata, empty_provider
from pkg_resources._requirements import (
    Requirement,
    parse_version,
    safe_extra,
    safe_name,
    safe_version,
    split_sections,
    to_filename,
)
from pyext._engine import installed, standards
from pyext._packaging import Ordered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

DEVELOP_DIST, CHECKOUT_DIST, SOURCE_DIST, BINARY_DIST, EGG_DIST = range(-1, 4)
_THIS_PYTHON = "{}.{}".format(*sys.version_info)


class Distribution(Ordered):
    """A project's release at one location. It also has its metadata provider's methods."""

    PKG_INFO = "PKG-INFO"

    def __init__(
        self,
        location: str | None = None,
        metadata: Any = None,
        project_name: str | None = None,
        version: str | None = None,
        py_version: str | None = _THIS_PYTHON,
        platform: str | None = None,
        precedence: int = EGG_DIST,
    ) -> None:
        self.project_name = safe_name(project_name or "Unknown")
        self.key = self.project_name.lower()
        self.location, self.py_version = location, py_version
        self.platform, self.precedence = platform, precedence
        self._provider = metadata or empty_provider
        self._version = None if version is None else safe_version(version)

    @classmethod
    def from_location(
        cls, location: str, basename: str, metadata: Any = None, **kw: Any
    ) -> Distribution:
        stem, suffix = os.path.splitext(basename)
        name, version, *_ = *stem.split("-"), None
        kind = DistInfoDistribution if suffix.lower() == ".dist-info" else cls
        return kind(location, metadata, name, version, **kw)

    @classmethod
    def from_filename(cls, filename: str, metadata: Any = None, **kw: Any) -> Distribution:
        return cls.from_location(
            os.path.realpath(filename), os.path.basename(filename), metadata, **kw
        )

    def _field(self, attribute: str) -> list[str]:
        return standards.parse_core_metadata(self._text_of(self.PKG_INFO)).get(attribute, [])

    def _text_of(self, name: str) -> str:
        return self._provider.get_metadata(name) if self._provider.has_metadata(name) else ""

    def has_version(self) -> bool:
        self._version = self._version or next(map(safe_version, self._field("version")), None)
        return self._version is not None

    @property
    def version(self) -> Any:
        if not self.has_version():
            raise ValueError(f"the metadata of {self.project_name} has no version")
        return self._version

    @property
    def parsed_version(self) -> Any:
        return parse_version(self.version)

    @property
    def extras(self) -> list[str]:
        headers = (header or "" for header, _ in split_sections(self._text_of("requires.txt")))
        names = (*self._field("extras_require"), *(header.partition(":")[0] for header in headers))
        return list(dict.fromkeys(safe_extra(name) for name in names if name))

    def requires(self, extras: Iterable[str] = ()) -> list[Requirement]:
        """Return what this needs here, with the given extras."""
        wanted = ["", *extras]
        known = {standards.safe_extra(extra) for extra in ("", *self.extras)}
        if unknown := [extra for extra in wanted if standards.safe_extra(extra) not in known]:
            raise UnknownExtra(f"{self} has no extra {unknown[0]!r}")
        listed = standards.requires_txt_as_requires_dist(self._text_of("requires.txt"))
        declared = [Requirement(line) for line in listed or self._field("install_requires")]
        needed = [requirement for requirement in declared if applies(requirement, wanted)]
        # In requires.txt a marker belongs to the section, not to the requirement.
        return [Requirement(str(need).partition("; ")[0]) for need in needed] if listed else needed

    def egg_name(self) -> str:
        parts = to_filename(self.project_name), to_filename(self.version)
        return "-".join(
            filter(None, (*parts, f"py{self.py_version or _THIS_PYTHON}", self.platform))
        )

    def as_requirement(self) -> Requirement:
        comparison = "==" if self.parsed_version.release else "==="
        return Requirement(f"{self.project_name}{comparison}{self.version}")

    def activate(self, path: list[str] | None = None, replace: bool = False) -> None:
        entries = sys.path if path is None else path
        if self.location and self.location not in entries:
            entries.insert(0 if replace else len(entries), self.location)

    def get_entry_map(self, group: str | None = None) -> dict[str, Any]:
        groups = EntryPoint.parse_map(self._text_of("entry_points.txt"), self)
        return groups if group is None else groups.get(group, {})

    def get_entry_info(self, group: str, name: str) -> EntryPoint | None:
        return self.get_entry_map(group).get(name)

    def load_entry_point(self, group: str, name: str) -> Any:
        if entry := self.get_entry_info(group, name):
            return entry.load()
        raise ImportError(f"{self} has no entry point {name!r} in {group!r}")

    def _sort_key(self) -> Any:
        return self.parsed_version, self.precedence, self.key, self.location or ""

    def _cmp(self, other: Any) -> Any:
        if not isinstance(other, Distribution):
            return NotImplemented
        return (self._sort_key() > other._sort_key()) - (self._sort_key() < other._sort_key())

    def __hash__(self) -> int:
        return hash((self.key, self.location))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._provider, name)

    def __str__(self) -> str:
        return f"{self.project_name} {self.version if self.has_version() else '[unknown version]'}"

    def __repr__(self) -> str:
        return f"{self} ({self.location})" if self.location else str(self)


class DistInfoDistribution(Distribution):
    PKG_INFO = "METADATA"


def applies(requirement: Requirement, extras: Iterable[str]) -> bool:
    marker = requirement.marker
    return not marker or any(marker.evaluate({"extra": extra}) for extra in extras)


def find_distributions(path_item: str, only: bool = False) -> Iterator[Distribution]:
    location = os.path.realpath(path_item)
    for path in installed.metadata_paths(location):
        provider = PathMetadata(location, path) if os.path.isdir(path) else FileMetadata(path)
        basename = os.path.basename(location if path.endswith("EGG-INFO") else path)
        yield Distribution.from_location(location, basename, provider, precedence=DEVELOP_DIST)
