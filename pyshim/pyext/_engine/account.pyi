def add(folder: str, package: str, has_built: bool, has_failed: bool, seconds: float, /) -> None:
    """Adds an entry to the account of `pyext run`, with the work and notes since the last."""

def note(note: str, /) -> None: ...
