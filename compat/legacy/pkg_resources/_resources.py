"""The files inside packages, namespace packages, and paths."""

from __future__ import annotations

import os
import sys

from pkg_resources._providers import DefaultProvider
from pkg_resources._requirements import Requirement
from pkg_resources._working_set import get_distribution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_namespaces: list[str] = []


def get_provider(moduleOrReq: Any) -> Any:
    """Return the provider of a module's folder, or of a requirement's distribution."""
    if isinstance(moduleOrReq, Requirement):
        return get_distribution(moduleOrReq)
    return DefaultProvider(_module(moduleOrReq))


def _module(name: str) -> Any:
    return sys.modules.get(name) or __import__(name, fromlist=["__name__"])


class ResourceManager:
    """Resources are plain files, so nothing is ever extracted."""

    extraction_path: str | None = None

    def resource_exists(self, package_or_requirement: Any, resource_name: str) -> Any:
        return get_provider(package_or_requirement).has_resource(resource_name)

    def resource_isdir(self, package_or_requirement: Any, resource_name: str) -> Any:
        return os.path.isdir(self.resource_filename(package_or_requirement, resource_name))

    def resource_listdir(self, package_or_requirement: Any, resource_name: str) -> Any:
        return os.listdir(self.resource_filename(package_or_requirement, resource_name))

    def resource_filename(self, package_or_requirement: Any, resource_name: str) -> Any:
        return get_provider(package_or_requirement).get_resource_filename(self, resource_name)

    def resource_stream(self, package_or_requirement: Any, resource_name: str) -> Any:
        return open(self.resource_filename(package_or_requirement, resource_name), "rb")

    def resource_string(self, package_or_requirement: Any, resource_name: str) -> Any:
        return get_provider(package_or_requirement).get_resource_string(self, resource_name)

    def set_extraction_path(self, path: str) -> None:
        self.extraction_path = path

    def cleanup_resources(self, force: bool = False) -> list[str]:
        """Return the extracted files that could not be removed."""
        return []


def declare_namespace(packageName: str) -> None:
    """Let the package, and those above it, take modules from every folder of that name."""
    from pkgutil import extend_path

    parent = packageName.rpartition(".")[0]
    if parent:
        declare_namespace(parent)
    package = _module(packageName)
    package.__path__ = extend_path(list(package.__path__), packageName)
    if packageName not in _namespaces:
        _namespaces.append(packageName)


def fixup_namespace_packages(path_item: str, parent: str | None = None) -> None:
    """Extend the declared namespaces after `path_item` has joined `sys.path`."""
    for name in _namespaces:
        declare_namespace(name)


def normalize_path(filename: Any) -> Any:
    return os.path.realpath(filename)


def ensure_directory(path: str) -> None:
    """Create the folder that `path` is to be in."""
    os.makedirs(os.path.dirname(path), exist_ok=True)


def get_build_platform() -> str:
    import sysconfig

    return sysconfig.get_platform()


def compatible_platforms(provided: str | None, required: str | None) -> bool:
    return None in (provided, required) or provided == required
