class Plugin:
    name: str
    module: str
    attribute: str

def plugins(search_path: list[str], group: str, /) -> list[Plugin]: ...
def metadata_paths(folder: str, /) -> list[str]: ...
def require(
    requirements: list[str], search_path: list[str], python: str, asker: str, /
) -> None: ...
