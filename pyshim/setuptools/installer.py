"""`setup_requires`. `--isolated` installs them; otherwise those that are missing are named."""

from __future__ import annotations

import sys

import distutils.core
from pyext import _attempt
from pyext._engine import installed, standards
from setuptools import _keywords, _plugins, _reqs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _check_setup_requires(attrs: dict[str, Any]) -> None:
    """Gather `setup_requires` ahead of the real Distribution, whose keywords may need them."""

    # Derived now, because a PEP 517 backend rebinds the base to overrule fetch_build_eggs.
    class Preview(distutils.core.Distribution):
        def finalize_options(self) -> None:
            """Run no plug-in: it may be one of the missing requirements."""

    dist: Any = Preview({k: attrs[k] for k in ("setup_requires", "dependency_links") if k in attrs})
    dist.set_defaults._disable()
    dist._pyext_apply_ini_files(None, ignore_option_errors=True)
    if dist.setup_requires:
        _keywords.check_requirements(dist, "setup_requires", dist.setup_requires)
        dist.fetch_build_eggs(dist.setup_requires)


def _require(requires: Any, asker: str) -> None:
    needed = [str(req) for req in _reqs.parse(requires) if not req.marker or req.marker.evaluate()]
    if _attempt.is_isolated():
        _attempt.require(needed)
    elif needed and installed.unmet(needed, _plugins.search_path()):
        _lacking(needed, asker)


def _lacking(needed: list[str], asker: str) -> None:
    installed.require(needed, _plugins.search_path(), sys.executable, asker)


def _fetch_build_eggs(dist: Any, requires: Any) -> list[Any]:
    _require(requires, "setup_requires")
    return []


def fetch_build_egg(dist: Any, req: Any) -> Any:
    """Return the installed distribution that meets `req`, whatever its marker says."""
    from importlib.metadata import distribution

    wanted = strip_marker(req)
    _fetch_build_eggs(dist, [wanted])
    return distribution(wanted.name)


def strip_marker(req: Any) -> Any:
    from packaging.requirements import Requirement

    name, extras, specifier, url, _ = standards.requirement_fields(str(req))
    return Requirement(f"{name}[{','.join(extras)}]{f'@ {url}' if url else specifier}")
