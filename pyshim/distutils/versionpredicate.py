"""PEP 314's values for `requires`, `obsoletes` and `provides`, such as "a.b (>1.0, !=1.5)"."""

from __future__ import annotations

import operator

from distutils.version import StrictVersion
from pyext._engine import older_formats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

compmap = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}


def splitUp(pred: str) -> tuple[str, StrictVersion]:
    """Split "<1.0" into its comparison and its version."""
    comparison, version = older_formats.split_comparison(pred)
    return comparison, StrictVersion(version)


class VersionPredicate:
    def __init__(self, versionPredicateStr: str) -> None:
        self.name, limits = older_formats.split_predicate(
            versionPredicateStr, "module.name (>=1.0, <2.0)"
        )
        self.pred = [] if limits is None else [splitUp(limit) for limit in limits.split(",")]

    def __str__(self) -> str:
        limits = ", ".join(f"{comparison} {version}" for comparison, version in self.pred)
        return f"{self.name} ({limits})" if limits else self.name

    def satisfied_by(self, version: Any) -> bool:
        return all(compmap[comparison](version, limit) for comparison, limit in self.pred)


def split_provision(value: str) -> tuple[str, StrictVersion | None]:
    """Split "a.b (1.0)" into its name and its version, if it has one."""
    name, version = older_formats.split_predicate(value, "module.name (1.0)")
    return name, StrictVersion(version.strip()) if version and version.strip() else None
