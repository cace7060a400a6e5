"""The version classes from before PEP 440. Subclasses replace their patterns, so they use `re`."""

from __future__ import annotations

import re
from contextlib import nullcontext

from pyext._packaging import Ordered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def suppress_known_deprecation() -> nullcontext[list[Any]]:
    """These classes give no warning here, so there is none to suppress."""
    return nullcontext([])


def _order(left: Any, right: Any) -> int:
    return 0 if left == right else -1 if left < right else 1


class Version(Ordered):
    """The base for a class with `parse`, `__str__` and `_cmp`."""

    parse: Any

    def __init__(self, vstring: str | None = None) -> None:
        if vstring:
            self.parse(vstring)

    def __repr__(self) -> str:
        return f"{type(self).__name__} ('{self}')"


class StrictVersion(Version):
    """Two or three numbers, and perhaps a pre-release: "1.2", "1.2.3b4"."""

    version_re = re.compile(r"([0-9]+)\.([0-9]+)(\.([0-9]+))?([ab]([0-9]+))?$")

    def parse(self, vstring: str) -> None:
        parts = self.version_re.match(vstring)
        if parts is None:
            raise ValueError(
                f"invalid version number {vstring!r}: expected one like 1.2 or 1.2.3b4"
            )
        self.version = int(parts[1]), int(parts[2]), int(parts[4] or 0)
        self.prerelease = (parts[5][0], int(parts[6])) if parts[5] else None

    def __str__(self) -> str:
        numbers = self.version if self.version[2] else self.version[:2]
        return ".".join(map(str, numbers)) + "".join(map(str, self.prerelease or ()))

    def _sort_key(self) -> Any:
        return self.version, self.prerelease is None, self.prerelease

    def _cmp(self, other: Any) -> Any:
        other = StrictVersion(other) if isinstance(other, str) else other
        if not isinstance(other, StrictVersion):
            return NotImplemented
        return _order(self._sort_key(), other._sort_key())


class LooseVersion(Version):
    """Any text, compared as its runs of digits and of letters."""

    component_re = re.compile(r"(\d+|[a-z]+|\.)")

    def parse(self, vstring: str) -> None:
        pieces = [piece for piece in self.component_re.split(vstring) if piece not in ("", ".")]
        self.vstring = vstring
        self.version = [int(piece) if piece.isdecimal() else piece for piece in pieces]

    def __str__(self) -> str:
        return self.vstring

    def _cmp(self, other: Any) -> Any:
        other = LooseVersion(other) if isinstance(other, str) else other
        if not isinstance(other, LooseVersion):
            return NotImplemented
        return _order(self.version, other.version)
