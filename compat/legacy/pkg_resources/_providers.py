"""Access to the files of a package and to those of a distribution's metadata."""

from __future__ import annotations

import os

from pkg_resources._requirements import yield_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO


class NullProvider:
    """Resources are below `module_path`, and metadata files below `egg_info`."""

    module_path = ""
    egg_info: str | None = None

    def __init__(self, module: Any) -> None:
        file = getattr(module, "__file__", None)
        self.module_path = (
            os.path.dirname(file) if file else [*getattr(module, "__path__", ()), ""][0]
        )

    def _resource(self, name: str) -> str:
        return os.path.join(self.module_path, *name.split("/")) if name else self.module_path

    def _metadata_file(self, name: str) -> str:
        return os.path.join(self.egg_info, name) if self.egg_info else ""

    def get_resource_filename(self, manager: object, resource_name: str) -> str:
        return self._resource(resource_name)

    def get_resource_stream(self, manager: object, resource_name: str) -> BinaryIO:
        return open(self._resource(resource_name), "rb")

    def get_resource_string(self, manager: object, resource_name: str) -> bytes:
        with self.get_resource_stream(manager, resource_name) as stream:
            return stream.read()

    def has_resource(self, resource_name: str) -> bool:
        return os.path.exists(self._resource(resource_name))

    def resource_isdir(self, resource_name: str) -> bool:
        return os.path.isdir(self._resource(resource_name))

    def resource_listdir(self, resource_name: str) -> list[str]:
        return os.listdir(self._resource(resource_name))

    def has_metadata(self, name: str) -> bool:
        return os.path.exists(self._metadata_file(name))

    def get_metadata(self, name: str) -> str:
        if not self.egg_info:
            return ""
        with open(self._metadata_file(name), encoding="utf-8", errors="replace") as file:
            return file.read()

    def get_metadata_lines(self, name: str) -> Iterator[str]:
        return yield_lines(self.get_metadata(name))

    def metadata_isdir(self, name: str) -> bool:
        return os.path.isdir(self._metadata_file(name))

    def metadata_listdir(self, name: str) -> list[str]:
        return os.listdir(self._metadata_file(name)) if self.metadata_isdir(name) else []


class DefaultProvider(NullProvider):
    pass


class PathMetadata(DefaultProvider):
    def __init__(self, path: str, egg_info: str | None) -> None:
        self.module_path, self.egg_info = path, egg_info


class EmptyProvider(NullProvider):
    def __init__(self) -> None:
        pass

    def has_resource(self, resource_name: str) -> bool:
        return False


class FileMetadata(EmptyProvider):
    """The `.egg-info` that distutils installs, which is a PKG-INFO by another name."""

    def __init__(self, path: str) -> None:
        self.path = self.egg_info = path

    def _metadata_file(self, name: str) -> str:
        return self.path if name == "PKG-INFO" else ""


empty_provider = EmptyProvider()
