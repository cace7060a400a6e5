"""Leads a build environment to pyext. The stand-in wheel carries a copy of this file."""

import _imp
import os
import sys


def activate(required: bool = False) -> None:
    with open(os.path.join(os.path.dirname(__file__), "location"), "rb") as location:
        package = os.fsdecode(location.read())
    if os.path.exists(os.path.join(package, "_engine" + _imp.extension_suffixes()[0])):
        _load(package)
    elif required:
        raise ImportError(
            f"this setuptools is pyext's stand-in, but {package} has no engine for Python "
            f"{sys.version.split()[0]}. Unset PIP_BUILD_CONSTRAINT and UV_BUILD_CONSTRAINT, and "
            "use `pyext run`, which lets such a Python build with its own setuptools."
        )


def _load(package: str) -> None:
    from _frozen_importlib import module_from_spec
    from _frozen_importlib_external import spec_from_file_location

    spec = spec_from_file_location("pyext", os.path.join(package, "__init__.py"))
    if spec and spec.loader and "pyext" not in sys.modules:
        sys.modules["pyext"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["pyext"])
    from pyext import _finder

    # Frontends build in folders with random names, which would defeat the cache.
    os.environ.setdefault("PYEXT_PORTABLE_PATHS", "1")
    _finder.activate()
