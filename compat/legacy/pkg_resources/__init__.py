"""`pkg_resources` as build scripts use it: versions, requirements, what is installed, resources.

It reads folders only, never zipped eggs, and installs and activates nothing.
"""

from __future__ import annotations

import sys

from pkg_resources._distribution import (
    BINARY_DIST,
    CHECKOUT_DIST,
    DEVELOP_DIST,
    EGG_DIST,
    SOURCE_DIST,
    DistInfoDistribution,
    Distribution,
    find_distributions,
)
from pkg_resources._entry_point import EntryPoint
from pkg_resources._errors import (
    DistributionNotFound,
    ExtractionError,
    PEP440Warning,
    PkgResourcesDeprecationWarning,
    RequirementParseError,
    ResolutionError,
    UnknownExtra,
    VersionConflict,
)
from pkg_resources._providers import (
    DefaultProvider,
    EmptyProvider,
    FileMetadata,
    NullProvider,
    PathMetadata,
    empty_provider,
)
from pkg_resources._requirements import (
    Requirement,
    evaluate_marker,
    invalid_marker,
    parse_requirements,
    parse_version,
    safe_extra,
    safe_name,
    safe_version,
    split_sections,
    to_filename,
    yield_lines,
)
from pkg_resources._resources import (
    ResourceManager,
    compatible_platforms,
    declare_namespace,
    ensure_directory,
    fixup_namespace_packages,
    get_build_platform,
    get_provider,
    normalize_path,
)
from pkg_resources._working_set import (
    Environment,
    WorkingSet,
    get_distribution,
    get_entry_info,
    get_entry_map,
    load_entry_point,
    working_set,
)
from pyext import _legacy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BINARY_DIST", "CHECKOUT_DIST", "DEVELOP_DIST", "EGG_DIST", "PY_MAJOR", "SOURCE_DIST",
    "AvailableDistributions", "ContextualVersionConflict", "DefaultProvider",
    "DistInfoDistribution", "Distribution", "DistributionNotFound", "EmptyProvider", "EntryPoint",
    "Environment", "ExtractionError", "FileMetadata", "NullProvider", "PEP440Warning",
    "PathMetadata", "PkgResourcesDeprecationWarning", "Requirement", "RequirementParseError",
    "ResolutionError", "ResourceManager", "UnknownExtra", "VersionConflict", "WorkingSet",
    "add_activation_listener", "cleanup_resources", "compatible_platforms", "declare_namespace",
    "empty_provider", "ensure_directory", "evaluate_marker", "find_distributions",
    "fixup_namespace_packages", "get_build_platform", "get_distribution", "get_entry_info",
    "get_entry_map", "get_platform", "get_provider", "get_supported_platform", "invalid_marker",
    "iter_entry_points", "load_entry_point", "normalize_path", "parse_requirements",
    "parse_version", "require", "resource_exists", "resource_filename", "resource_isdir",
    "resource_listdir", "resource_stream", "resource_string", "safe_extra", "safe_name",
    "safe_version", "set_extraction_path", "split_sections", "to_filename", "working_set",
    "yield_lines",
]  # fmt: skip

_legacy.warn(__name__)

PY_MAJOR = f"{sys.version_info.major}.{sys.version_info.minor}"
AvailableDistributions = Environment
ContextualVersionConflict = VersionConflict
get_platform = get_supported_platform = get_build_platform

add_activation_listener = working_set.subscribe
iter_entry_points = working_set.iter_entry_points
require = working_set.require

_manager = ResourceManager()
cleanup_resources = _manager.cleanup_resources
resource_exists = _manager.resource_exists
resource_filename = _manager.resource_filename
resource_isdir = _manager.resource_isdir
resource_listdir = _manager.resource_listdir
resource_stream = _manager.resource_stream
resource_string = _manager.resource_string
set_extraction_path = _manager.set_extraction_path


def __getattr__(name: str) -> Any:
    from pyext._lazy import lazy_attributes

    if name == "packaging":
        return __import__("pkg_resources.extern", fromlist=[name]).packaging
    return lazy_attributes(__name__)(name)
