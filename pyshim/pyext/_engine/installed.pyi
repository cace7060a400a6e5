class Plugin:
    name: str
    module: str
    attribute: str

def plugins(search_path: list[str], group: str, /) -> list[Plugin]: ...
def require(requirements: list[str], search_path: list[str], python: str, /) -> None: ...
