from collections.abc import Sequence

def is_allowed(project: str, /) -> bool: ...
def begin(project: str, abi: str, retry: str, /) -> None:
    """Starts an attempt, which this process owns. `retry` is from the last one's verdict."""

def state() -> str:
    """The value of PYEXT_ATTEMPT, by which children join it."""

def applied() -> list[tuple[str, str]]: ...
def hidden() -> list[str]: ...
def note(kind: str, subject: str, text: str, /) -> None:
    """`kind` is "exception", "cython", "missing" or the name of a repair to suggest."""

def conclude_at_exit(argv: Sequence[str], directory: str, /) -> None: ...
