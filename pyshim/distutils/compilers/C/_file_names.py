"""How a compiler object names its files. Scripts edit these tables, on the class or an instance."""

from __future__ import annotations

import os

from pyext._engine import toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_LIBRARY_TYPES = ("static", "shared", "dylib", "xcode_stub")


def _placed(name: Any, suffix: str | None, strip_dir: bool, output_dir: Any) -> str:
    stem: str = os.path.basename(name) if strip_dir else os.fspath(name)
    return os.path.join(output_dir, stem + (suffix or ""))


class FileNames:
    src_extensions: Any = None
    obj_extension: Any = None
    exe_extension: Any = None
    static_lib_extension: Any = None
    static_lib_format: Any = None
    shared_lib_extension: Any = None
    shared_lib_format: Any = None

    language_map: ClassVar[dict[str, str]] = {
        ".c": "c",
        **dict.fromkeys((".cc", ".cpp", ".cxx"), "c++"),
        ".m": "objc",
    }
    language_order: ClassVar[list[str]] = ["c++", "objc", "c"]

    def detect_language(self, sources: Any) -> str | None:
        return toolchain.detect_language(self, sources if isinstance(sources, list) else [sources])

    @property
    def out_extensions(self) -> dict[str, str]:
        return dict.fromkeys(self.src_extensions, self.obj_extension)

    def object_filenames(
        self, source_filenames: Any, strip_dir: bool = False, output_dir: Any = ""
    ) -> list[str]:
        return [self._make_out_path(output_dir or "", strip_dir, name) for name in source_filenames]

    def _make_out_path(self, output_dir: Any, strip_dir: bool, src_name: Any) -> str:
        return self._make_out_path_exts(output_dir, strip_dir, src_name, self.out_extensions)

    @classmethod
    def _make_out_path_exts(
        cls, output_dir: Any, strip_dir: bool, src_name: Any, extensions: Any
    ) -> str:
        return toolchain.object_path(src_name, output_dir, extensions, bool(strip_dir))

    def shared_object_filename(
        self, basename: Any, strip_dir: bool = False, output_dir: Any = ""
    ) -> str:
        return _placed(basename, self.shared_lib_extension, strip_dir, output_dir)

    def executable_filename(
        self, basename: Any, strip_dir: bool = False, output_dir: Any = ""
    ) -> str:
        return _placed(basename, self.exe_extension, strip_dir, output_dir)

    def library_filename(
        self, libname: str, lib_type: str = "static", strip_dir: bool = False, output_dir: Any = ""
    ) -> str:
        if lib_type not in _LIBRARY_TYPES:
            raise ValueError(f"lib_type {lib_type!r} is not one of {', '.join(_LIBRARY_TYPES)}")
        folder, name = os.path.split(libname)
        pattern, suffix = (
            getattr(self, f"{lib_type}_lib_{part}") for part in ("format", "extension")
        )
        return _placed(os.path.join(folder, pattern % (name, suffix)), "", strip_dir, output_dir)
