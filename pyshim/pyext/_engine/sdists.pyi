from _typeshed import StrPath

class BuildSystem:
    requirements: list[str]
    backend: str
    backend_path: list[str]

def write_tar(path: StrPath, folder: StrPath, gzip: bool, user: str, group: str, /) -> None: ...
def write_zip(path: StrPath, folder: StrPath, /) -> None: ...
def read_build_system() -> BuildSystem: ...
def installed_backend() -> str:
    """Its name; empty if it is in the project's tree, or cannot be read."""
