from collections.abc import Sequence

from _typeshed import StrPath

def run_hook(
    hook: str,
    argv: Sequence[str],
    import_path: Sequence[str],
    package: str,
    destination: StrPath,
    /,
) -> list[str]: ...
