"""The distributions on a search path, and whether they meet requirements."""

from __future__ import annotations

import sys

from pkg_resources._distribution import Distribution, applies, find_distributions
from pkg_resources._errors import DistributionNotFound, VersionConflict
from pkg_resources._requirements import Requirement, parse_requirements
from pyext._engine.standards import canonical_name
from pyext._process import SHIM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any


class WorkingSet:
    """The first distribution of each project on a search path."""

    def __init__(self, entries: Iterable[str] | None = None) -> None:
        self.entries: list[str] = []
        self.by_key: dict[str, Distribution] = {}
        self.callbacks: list[Callable[[Distribution], object]] = []
        self._by_name: dict[str, Distribution] = {}
        if entries is None:
            for own in find_distributions(SHIM):
                self.add(own, insert=False)
        for entry in sys.path if entries is None else entries:
            self.add_entry(entry)

    def add_entry(self, entry: str) -> None:
        self.entries.append(entry)
        for dist in find_distributions(entry):
            self.add(dist, insert=False)

    def add(
        self, dist: Any, entry: str | None = None, insert: bool = True, replace: bool = False
    ) -> None:
        if insert:
            dist.activate(self.entries, replace)
        if replace or canonical_name(dist.key) not in self._by_name:
            self.by_key[dist.key] = self._by_name[canonical_name(dist.key)] = dist
            for callback in self.callbacks:
                callback(dist)

    def subscribe(self, callback: Callable[[Distribution], object], existing: bool = True) -> None:
        self.callbacks.append(callback)
        for dist in self if existing else ():
            callback(dist)

    def __iter__(self) -> Iterator[Distribution]:
        return iter(list(self._by_name.values()))

    def __contains__(self, dist: Distribution) -> bool:
        return self.by_key.get(dist.key) == dist

    def find(self, req: Requirement) -> Distribution | None:
        """Return the project's distribution, or None. The wrong version is a VersionConflict."""
        found = self._by_name.get(canonical_name(req.key))
        if found is None or found in req:
            return found
        raise VersionConflict(found, req)

    def iter_entry_points(self, group: str, name: str | None = None) -> Iterator[Any]:
        for dist in self:
            yield from (ep for ep in dist.get_entry_map(group).values() if name in (None, ep.name))

    def resolve(
        self, requirements: Iterable[Requirement], *args: Any, extras: Any = None, **kwargs: Any
    ) -> list[Distribution]:
        """Return the distributions that `requirements` need, directly or through one another."""
        needs: dict[Requirement, list[str]]
        needs = {need: [] for need in requirements if applies(need, ["", *(extras or ())])}
        queue, found = list(needs), []
        for need in queue:
            dist = self.find(need)
            if dist is None:
                raise DistributionNotFound(need, needs[need])
            found.append(dist)
            further = [other for other in dist.requires(need.extras) if other not in needs]
            needs.update({other: [dist.project_name] for other in further})
            queue += further
        return list(dict.fromkeys(found))

    def require(self, *requirements: Any) -> list[Distribution]:
        return self.resolve(parse_requirements(requirements))


class Environment:
    """Every distribution on a search path, by project and newest first."""

    def __init__(self, search_path: Iterable[str] | None = None, *args: Any, **kwargs: Any) -> None:
        self._by_key: dict[str, list[Distribution]] = {}
        self.scan(search_path)

    def scan(self, search_path: Iterable[str] | None = None) -> None:
        for entry in (SHIM, *sys.path) if search_path is None else search_path:
            for dist in find_distributions(entry):
                self.add(dist)

    def add(self, dist: Distribution) -> None:
        if dist.has_version():
            self._by_key[dist.key] = sorted({*self[dist.key], dist}, reverse=True)

    def best_match(self, req: Requirement, working_set: WorkingSet, *args: Any) -> Any:
        return working_set.find(req) or next((dist for dist in self[req.key] if dist in req), None)

    def __getitem__(self, project_name: str) -> list[Distribution]:
        return self._by_key.get(project_name.lower(), [])

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_key)


working_set = WorkingSet()


def get_distribution(dist: Any) -> Distribution:
    """Take a requirement, as a string or an object, or a distribution."""
    if isinstance(dist, Distribution):
        return dist
    requirement = Requirement.parse(dist)
    if found := working_set.find(requirement):
        return found
    raise DistributionNotFound(requirement)


def get_entry_map(dist: Any, group: str | None = None) -> dict[str, Any]:
    return get_distribution(dist).get_entry_map(group)


def get_entry_info(dist: Any, group: str, name: str) -> Any:
    return get_entry_map(dist, group).get(name)


def load_entry_point(dist: Any, group: str, name: str) -> Any:
    return get_distribution(dist).load_entry_point(group, name)
