from collections.abc import Sequence
from typing import Any

def start_early(argv: Sequence[str], /) -> None:
    """Guesses the compiles of sources edited since the last run of this script and arguments."""

def with_finalizers(objects: list[Any], /) -> list[Any]: ...
