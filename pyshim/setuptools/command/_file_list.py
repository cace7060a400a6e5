"""setuptools' FileList, which `setuptools.command.egg_info` exports."""

from __future__ import annotations

import distutils.filelist
from distutils._hooks import stock
from pyext._engine import file_lists, files
from setuptools.unicode_utils import normalize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, ClassVar


class _ManifestPattern:
    def __init__(self, pattern: str) -> None:
        self.pattern = normalize(pattern)

    def match(self, path: str) -> bool | None:
        return file_lists.manifest_pattern_matches(self.pattern, normalize(path)) or None

    def search(self, path: str) -> bool | None:
        return any(self.match(path[start:]) for start in range(len(path) + 1)) or None


def translate_pattern(glob: str) -> _ManifestPattern:
    """A pattern of MANIFEST.in as an object with `match` and `search`."""
    return _ManifestPattern(glob)


class FileList(distutils.filelist.FileList):
    """Holds only paths that exist and are valid Unicode. Each rule says if it had an effect."""

    _adds_by_globbing: ClassVar[bool] = True
    _TEMPLATE_STEPS: ClassVar[tuple[str, ...]] = (
        *distutils.filelist.FileList._TEMPLATE_STEPS, "extend", "_safe_path", "include", "exclude",
        "global_include", "global_exclude", "recursive_include", "recursive_exclude", "graft",
        "prune",
    )  # fmt: skip

    def __init__(
        self, warn: object = None, debug_print: object = None, ignore_egg_info_dir: bool = False
    ) -> None:
        super().__init__()
        self.ignore_egg_info_dir = ignore_egg_info_dir

    def _apply(self, action: str, pattern: str, folder: str | None) -> Any:
        method = getattr(self, action.replace("-", "_"))
        return method(folder, pattern) if folder else method(pattern)

    def _add(self, action: str, pattern: str, folder: str = "") -> bool:
        found = file_lists.find(self, action, pattern, folder)
        self.extend(found)
        return bool(found)

    def _drop(self, action: str, pattern: str, folder: str = "") -> bool:
        return self._keep(file_lists.remove(self, self.files, action, pattern, folder))

    def _remove_files(self, predicate: Callable[[str], object]) -> bool:
        return self._keep([name for name in self.files if not predicate(name)])

    def include(self, pattern: str) -> bool:
        return self._add("include", pattern)

    def exclude(self, pattern: str) -> bool:
        return self._drop("exclude", pattern)

    def recursive_include(self, dir: str, pattern: str) -> bool:
        return self._add("recursive-include", pattern, dir)

    def recursive_exclude(self, dir: str, pattern: str) -> bool:
        return self._drop("recursive-exclude", pattern, dir)

    def global_include(self, pattern: str) -> bool:
        if self.allfiles is None:
            self.findall()
        return self._add("global-include", pattern)

    def global_exclude(self, pattern: str) -> bool:
        return self._drop("global-exclude", pattern)

    def graft(self, dir: str) -> bool:
        if stock(distutils.filelist, "findall"):
            return self._add("graft", dir)
        found = [name for top in files.glob(dir) for name in distutils.filelist.findall(top)]
        self.extend(found)
        return bool(found)

    def prune(self, dir: str) -> bool:
        return self._drop("prune", dir)

    def append(self, item: Any) -> None:
        # Lists written on Windows leave a carriage return behind.
        self.files += self._listable([files.convert_path(item).removesuffix("\r")])

    def extend(self, paths: Iterable[str]) -> None:
        self.files += self._listable(paths)

    def _repair(self) -> None:
        """Check `files` again, after someone has edited it directly."""
        self.files = self._listable(self.files)

    def _listable(self, paths: Iterable[str]) -> list[str]:
        if stock(self, "_safe_path"):
            return file_lists.listable(list(paths), bool(self.ignore_egg_info_dir))
        return list(filter(self._safe_path, paths))

    def _safe_path(self, path: str) -> bool:
        return bool(file_lists.listable([path], bool(self.ignore_egg_info_dir)))
