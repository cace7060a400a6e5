"""setuptools' build command."""

from __future__ import annotations

from distutils.command.build import build as _build
from pyext._lazy import lazy_attributes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class build(_build):
    sub_commands: ClassVar[list[tuple[str, Any]]] = list(_build.sub_commands)


__getattr__ = lazy_attributes(__name__)
