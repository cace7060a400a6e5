"""Libraries that a module needs, and that its link has left out."""

from __future__ import annotations

from typing import Any

from pyext.repairs import after_import


def add_cxx_runtime(module: str) -> None:
    def patch(commands: Any) -> None:
        get_libraries = commands.build_ext.get_libraries

        def with_runtime(command: Any, ext: Any) -> Any:
            is_meant = command.get_ext_fullname(ext.name).replace("/", ".") == module
            return [*get_libraries(command, ext), *["stdc++"] * is_meant]

        commands.build_ext.get_libraries = with_runtime

    after_import("distutils.command.build_ext", patch)
