"""pyext runs unmodified setup.py scripts against its own setuptools and distutils.

Importing this package changes nothing. The `pyext` command and `pyext.build_meta` activate it.
"""

from __future__ import annotations


def __getattr__(name: str) -> object:
    if name == "__version__":
        from pyext._engine import version

        return version
    if name == "CMakeExtension":
        from pyext._process import variables_at_activation

        if variables_at_activation is None:
            raise ImportError(
                'CMakeExtension needs `pyext setup.py`, or build-backend = "pyext.build_meta"'
            )
        from pyext.adapters.cmake_extension import CMakeExtension

        return CMakeExtension
    raise AttributeError(f"module 'pyext' has no attribute {name!r}")
