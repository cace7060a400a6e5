"""`setuptools._vendor.X` is the library X: the target's own, or the one that comes with pyext."""

from __future__ import annotations

from pyext._process import ALIASES

_LIBRARIES = (
    "packaging", "wheel", "tomli", "six", "pyparsing", "ordered_set", "more_itertools", "jaraco",
    "importlib_metadata", "importlib_resources", "zipp", "platformdirs", "typing_extensions",
)  # fmt: skip


def offer_libraries(package: str) -> None:
    ALIASES.update({f"{package}.{name}": name for name in _LIBRARIES})


__path__: list[str] = []
offer_libraries(__name__)
