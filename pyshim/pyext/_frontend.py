"""The last step of `pyext build`: calls the project's PEP 517 backend in the current folder."""

from __future__ import annotations

import os
import sys

from distutils._log import write_line
from pyext._engine import sdists
from setuptools import _plugins, installer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OWN_BACKENDS = ("setuptools.", "pyext.")


def main(kind: str, output: str, shown_output: str) -> None:
    """Build one "sdist" or "wheel" into the folder `output`."""
    system = sdists.read_build_system()
    installer._require(system.requirements, "pyproject.toml")
    sys.path[:0] = system.backend_path
    backend = _load(system.backend)
    # pyext's setup() checks its own requirements, which saves running the script twice.
    if not system.backend.startswith(_OWN_BACKENDS) and not system.backend_path:
        ask = getattr(backend, f"get_requires_for_build_{kind}", list)
        installer._require(ask(), system.backend)
    os.makedirs(output, exist_ok=True)
    name = getattr(backend, f"build_{kind}")(output)
    write_line(f"pyext: wrote {os.path.join(shown_output, name)}")


def _load(backend: str) -> Any:
    module, _, attribute = backend.partition(":")
    try:
        return _plugins.EntryPoint("", "", module, attribute).load()
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        sys.exit(f"error: pyproject.toml: the build backend {backend!r} is not installed")
