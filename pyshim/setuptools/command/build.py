"""setuptools' build command."""

from __future__ import annotations

from distutils.command.build import build as _build

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class build(_build):
    sub_commands: ClassVar[list[tuple[str, Any]]] = list(_build.sub_commands)
