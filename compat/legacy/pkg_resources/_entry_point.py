"""`EntryPoint`."""

from __future__ import annotations

from pkg_resources._requirements import safe_extra, split_sections, yield_lines
from pyext._engine import standards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class EntryPoint:
    def __init__(
        self,
        name: str,
        module_name: str,
        attrs: Iterable[str] = (),
        extras: Iterable[str] = (),
        dist: Any = None,
    ) -> None:
        self.name, self.module_name, self.dist = name, module_name, dist
        self.attrs, self.extras = tuple(attrs), tuple(extras)

    def __str__(self) -> str:
        target = ":".join(filter(None, (self.module_name, ".".join(self.attrs))))
        return f"{self.name} = {target}" + (f" [{','.join(self.extras)}]" if self.extras else "")

    def __repr__(self) -> str:
        return f"EntryPoint.parse({str(self)!r})"

    def resolve(self) -> Any:
        found = __import__(self.module_name, fromlist=["__name__"])
        for attribute in self.attrs:
            if not hasattr(found, attribute):
                raise ImportError(f"the entry point '{self}' names nothing: no {attribute!r}")
            found = getattr(found, attribute)
        return found

    def require(self, env: object = None, installer: object = None) -> None:
        """Raise unless what the entry point's extras need is installed."""
        from pkg_resources._working_set import working_set

        if self.dist:
            working_set.resolve(self.dist.requires(self.extras), extras=self.extras)

    def load(self, require: bool = True, *args: Any, **kwargs: Any) -> Any:
        if require and self.extras:
            self.require()
        return self.resolve()

    @classmethod
    def parse(cls, src: str, dist: Any = None) -> EntryPoint:
        name, _, value = src.partition("=")
        target = standards.object_reference(value.strip())
        if target is None or not name.strip():
            raise ValueError(f"{src!r} is not of the form 'name = module:object [extras]'")
        module, attribute, extras = target
        attrs = attribute.split(".") if attribute else ()
        return cls(name.strip(), module, attrs, map(safe_extra, extras), dist)

    @classmethod
    def parse_group(cls, group: str, lines: Any, dist: Any = None) -> dict[str, EntryPoint]:
        entries = [cls.parse(line, dist) for line in yield_lines(lines)]
        by_name = {entry.name: entry for entry in entries}
        if len(by_name) < len(entries):
            raise ValueError(f"two entry points in the group {group!r} have the same name")
        return by_name

    @classmethod
    def parse_map(cls, data: Any, dist: Any = None) -> dict[str, dict[str, EntryPoint]]:
        sections: dict[Any, Any] = dict(data if isinstance(data, dict) else split_sections(data))
        if sections.pop(None, None):
            raise ValueError("an entry point comes before any [group] header")
        return {group.strip(): cls.parse_group(group, sections[group], dist) for group in sections}
