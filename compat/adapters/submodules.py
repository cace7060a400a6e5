"""Submodules that scripts use without importing them, as in `import importlib; importlib.util`.

That works under setuptools because it has imported them itself. pyext imports them on first use.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_LOADED_BY_SETUPTOOLS = {
    "collections": "abc",
    "email": "base64mime charset encoders errors feedparser generator header headerregistry "
    "iterators message parser quoprimime utils",
    "http": "client",
    "importlib": "abc machinery metadata readers resources util",
    "packaging": "licenses markers requirements specifiers tags utils version",
    "urllib": "error parse request response",
}


def adapt(package: ModuleType) -> None:
    prefix = package.__name__

    def get(name: str) -> ModuleType:
        if "setuptools" not in sys.modules or name not in _LOADED_BY_SETUPTOOLS[prefix].split():
            raise AttributeError(f"module {prefix!r} has no attribute {name!r}")
        __import__(f"{prefix}.{name}")
        return sys.modules[f"{prefix}.{name}"]

    vars(package).setdefault("__getattr__", get)
