from collections.abc import Mapping, Sequence
from typing import Any

def begin_hook(config: Mapping[str, Sequence[str]], /) -> dict[str, str]:
    """Reads the hook's settings, and gives the variables that pass them on to its children."""

def rebuilds_on_import() -> bool: ...
def run_traced(
    argv: Sequence[str], variables: Mapping[str, str], directory: str, /
) -> tuple[int, list[tuple[str, int, str, int]], bool]:
    """Gives the status, the accesses, and whether the tracer has seen every program.

    An access is an operation, the program's number, a path, and an opened file's change time.
    """

def launcher() -> list[str]:
    """Its first word is the `pyext` executable. It is empty if that cannot be found."""

def frontend_folder_of(path: str, /) -> str | None: ...
def is_isolated_by_frontend() -> bool: ...
def cache_folder() -> str | None: ...
def translate_config_settings(config: Mapping[str, Sequence[str]], /) -> Any: ...
def import_folders(layout: object, /) -> list[str] | None: ...
def import_locations(layout: object, /) -> dict[str, str]: ...
def make_link_tree(
    tree: str, build_lib: str, outputs: Sequence[str], sources: Mapping[str, str], /
) -> None: ...
