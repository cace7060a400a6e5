"""Requirement lists as scripts write them: a string of lines, or nested iterables of such."""

from __future__ import annotations

from pyext._engine import config, standards
from pyext._packaging import Requirement, nested_texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


def parse_strings(strs: Any) -> Iterator[str]:
    return iter(standards.requirement_lines(nested_texts(strs)))


def parse_req(text: str) -> Requirement:
    (accepted,) = config.accept_requirements("requirement", [text])
    return Requirement(accepted)


def parse(strs: Any, parser: Callable[[str], Any] = parse_req) -> Iterator[Any]:
    return (parser(line) for line in parse_strings(strs))


def as_texts(holder: Any) -> tuple[list[str], list[tuple[str, list[str]]]]:
    """Return the `install_requires` and `extras_require` of `holder` as the engine takes them."""
    extras = getattr(holder, "extras_require", None) or {}
    pairs = [(key, nested_texts(value or ())) for key, value in extras.items()]
    return nested_texts(getattr(holder, "install_requires", None) or ()), pairs
