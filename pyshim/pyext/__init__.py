"""pyext runs unmodified setup.py scripts against its own setuptools and distutils.

Importing this package changes nothing. The `pyext` command and `pyext.build_meta` activate it.
"""

from __future__ import annotations


def __getattr__(name: str) -> object:
    if name == "__version__":
        from pyext._engine import version

        return version
    raise AttributeError(f"module 'pyext' has no attribute {name!r}")
