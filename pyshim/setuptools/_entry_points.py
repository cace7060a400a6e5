"""The `entry_points` keyword: the text of entry_points.txt, or a mapping of groups to entries."""

from __future__ import annotations

from distutils.errors import DistutilsOptionError
from pyext._engine import standards
from pyext._packaging import nested_texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def sources(value: Any) -> list[tuple[str | None, str]]:
    """Return the keyword's value as the engine takes it."""
    if isinstance(value, str):
        return [(None, value)]
    return [(str(group), "\n".join(nested_texts(lines))) for group, lines in value.items()]


def as_text(value: Any) -> str | None:
    """Check the keyword's value, and return the text of entry_points.txt."""
    if value is None:
        return None
    texts = sources(value)
    try:
        standards.parse_entry_points(texts)
    except ValueError as error:  # A repeated name, which only rendering finds, stays a ValueError.
        raise DistutilsOptionError(str(error)) from None
    return standards.render_entry_points(texts)


def load(eps: Any) -> Any:
    """Return the keyword's value as `importlib.metadata.EntryPoints`."""
    from importlib.metadata import EntryPoint, EntryPoints

    if as_text(eps) is None:
        return None
    entries = standards.parse_entry_points(sources(eps))
    return EntryPoints(EntryPoint(name, value, group) for group, name, value in entries)


def render(eps: Any) -> str | None:
    """Return the text of entry_points.txt for what `load` gave."""
    if eps is None:
        return None
    return standards.render_entry_points([(ep.group, f"{ep.name}={ep.value}") for ep in eps])
