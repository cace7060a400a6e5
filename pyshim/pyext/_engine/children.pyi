from collections.abc import Mapping, Sequence

def prepare(
    argv: Sequence[str], env: Mapping[str, str] | None, directory: str | None, is_job: bool, /
) -> tuple[list[str] | None, dict[str, str] | None]:
    """Gives a build tool the cache and the cores, and Python the hook. None means no change."""

def cmake_variables(parallel: int | None, /) -> dict[str, str]: ...
