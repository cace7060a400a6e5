from collections.abc import Mapping, Sequence

def prepare(
    argv: Sequence[str], env: Mapping[str, str] | None, directory: str | None, can_inherit: bool, /
) -> tuple[dict[str, str] | None, list[int]]:
    """Gives a build tool the cache and the slots: its variables, and descriptors to inherit."""

def cmake_variables(parallel: int | None, /) -> dict[str, str]: ...
