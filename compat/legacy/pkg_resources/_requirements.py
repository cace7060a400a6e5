"""Versions, requirements and markers."""

from __future__ import annotations

from pkg_resources._errors import RequirementParseError
from pyext import _packaging
from pyext._engine import config, older_formats, standards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class LegacyVersion(_packaging.Ordered):
    """A version outside PEP 440. It comes before every version inside it."""

    epoch = -1
    release = pre = post = dev = local = None
    is_prerelease = is_postrelease = is_devrelease = False

    def __init__(self, version: str) -> None:
        self.public = self.base_version = version
        self._key = older_formats.version_key(version)

    def _cmp(self, other: Any) -> Any:
        if isinstance(other, LegacyVersion):
            return (self._key > other._key) - (self._key < other._key)
        return -1 if hasattr(other, "epoch") else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._key))

    def __str__(self) -> str:
        return self.public

    def __repr__(self) -> str:
        return f"<LegacyVersion({self.public!r})>"


def parse_version(v: str) -> Any:
    try:
        return _packaging.Version(v)
    except ValueError:
        return LegacyVersion(v)


def safe_name(name: str) -> str:
    return standards.collapse_name(name, ".", "-")


def safe_version(version: str) -> str:
    try:
        return standards.normal_version(version)
    except ValueError:
        return safe_name(version.replace(" ", "."))


def safe_extra(extra: str) -> str:
    return standards.collapse_name(extra, ".-", "_").lower()


def to_filename(name: str) -> str:
    return "_".join(name.split("-"))


def yield_lines(strs: Any) -> Iterator[str]:
    return iter(standards.content_lines("\n".join(_packaging.nested_texts(strs))))


def split_sections(s: Any) -> Iterator[tuple[str | None, list[str]]]:
    """Give the name and the lines of each `[section]`; lines before the first come under None."""
    return iter(older_formats.split_sections("\n".join(_packaging.nested_texts(s))))


def evaluate_marker(text: str, extra: str | None = None) -> bool:
    try:
        return _packaging.Marker(text).evaluate({"extra": extra})
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def invalid_marker(text: str) -> SyntaxError | bool:
    """Return the error that `text` has as a marker, or False."""
    try:
        evaluate_marker(text)
    except SyntaxError as error:
        return error
    return False


class Requirement(_packaging.Requirement):
    def __init__(self, requirement_string: str) -> None:
        try:
            (accepted,) = config.accept_requirements("pkg_resources", [requirement_string])
        except ValueError as error:
            raise RequirementParseError(str(error)) from None
        super().__init__(accepted)
        self.unsafe_name = self.name
        self.project_name = safe_name(self.name)
        self.key = self.project_name.lower()
        self.extras = tuple(sorted(map(safe_extra, self.extras)))
        self.specs = [(clause.operator, clause.version) for clause in self.specifier]

    @staticmethod
    def parse(s: Any) -> Requirement:
        return Requirement("\n".join(_packaging.nested_texts(s)))

    def _identity(self) -> Any:
        return self.key, self.extras, self.specifier, self.url, self.marker

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Requirement) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __contains__(self, item: Any) -> bool:
        """Take a distribution, or a version as a string or an object."""
        if not hasattr(item, "key"):
            return item in self.specifier
        is_same_project = standards.canonical_name(item.key) == standards.canonical_name(self.key)
        return is_same_project and item.version in self.specifier

    def __repr__(self) -> str:
        return f"Requirement.parse({str(self)!r})"


def parse_requirements(strs: Any) -> Iterator[Requirement]:
    for line in standards.requirement_lines(_packaging.nested_texts(strs)):
        yield Requirement(line)
