"""The exceptions and warnings of `pkg_resources`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class ResolutionError(Exception):
    pass


class VersionConflict(ResolutionError):
    def __init__(self, dist: Any = None, req: Any = None, required_by: Iterable[str] = ()) -> None:
        super().__init__(dist, req)
        self.dist, self.req, self.required_by = dist, req, required_by

    def report(self) -> str:
        return f"{self.dist} is installed, which does not satisfy {self.req}"

    __str__ = report


class DistributionNotFound(ResolutionError):
    def __init__(self, req: Any = None, requirers: Iterable[str] | None = None) -> None:
        super().__init__(req, requirers)
        self.req, self.requirers = req, requirers

    def report(self) -> str:
        needed_by = ", ".join(self.requirers or ()) or "the script"
        return f"'{self.req}' is not installed, and {needed_by} needs it"

    __str__ = report


class UnknownExtra(ResolutionError):
    pass


class RequirementParseError(ValueError):
    pass


class ExtractionError(RuntimeError):
    pass


class PEP440Warning(RuntimeWarning):
    pass


class PkgResourcesDeprecationWarning(Warning):
    pass
