"""The base of commands that scripts may still import and subclass, but that cannot run."""

from __future__ import annotations

from distutils.core import Command
from distutils.errors import DistutilsError
from pyext._engine import legacy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def options(*spellings: str) -> list[Any]:
    """Return `user_options` rows for spellings such as "sign/s" or "identity=/i"."""
    split = (spelling.partition("/") for spelling in spellings)
    return [(name, letter or None, "has no effect") for name, _, letter in split]


class RetiredCommand(Command):
    description = "no longer available"
    boolean_options: list[str] = []
    negative_opt: dict[str, str] = {}
    #: Its row in the table of legacy APIs.
    retired_as = ""

    def initialize_options(self) -> None:
        for row in self.user_options:
            setattr(self, row[0].rstrip("=").replace("-", "_"), None)

    def finalize_options(self) -> None:
        pass

    def run(self) -> None:
        raise DistutilsError(legacy.message(self.retired_as, ""))
