"""Leads a build environment to pyext. The stand-in wheel carries a copy of this file."""

import os
import sys


def activate(required: bool = False) -> None:
    with open(os.path.join(os.path.dirname(__file__), "location"), "rb") as location:
        startup = os.path.join(os.fsdecode(location.read()), "_startup")
    if not required and startup in os.environ.get("PYTHONPATH", "").split(":"):
        return  # pyext's sitecustomize will do it, once the search path is complete.
    sys.path.insert(0, startup)
    try:
        from pyext import _finder
    except ImportError:
        if not required:
            return
        raise ImportError(
            f"this setuptools is pyext's stand-in, but {os.path.dirname(startup)} has no engine "
            f"for Python {sys.version.split()[0]}. Unset PIP_BUILD_CONSTRAINT and "
            "UV_BUILD_CONSTRAINT, and use `pyext run`, which lets such a Python build with its own "
            "setuptools."
        ) from None
    finally:
        sys.path.remove(startup)

    # Frontends build in folders with random names, which would defeat the cache.
    os.environ.setdefault("PYEXT_PORTABLE_PATHS", "1")
    _finder.activate()
