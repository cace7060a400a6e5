from collections.abc import Callable, Sequence

def call_hook(
    words: Sequence[str],
    output: str,
    backend: str,
    import_path: Sequence[str],
    attempt: Callable[[str, dict[str, str] | None], int],
    /,
) -> tuple[int, int, list[str], bytes]:
    """Gives the status, any signal that asked to stop, the answer, and what a fork has raised."""

def join_outer_run() -> None: ...
def report_refusal(reason: str, /) -> None: ...
def withhold_credentials() -> dict[str, str | None]: ...
