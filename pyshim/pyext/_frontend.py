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


def main(kind: str, output: str, shown_output: str, note: str, *settings: str) -> None:
    """Build one "sdist" or "wheel" into the folder `output`, and name it in any file `note`."""
    config = _as_config(settings)
    system = sdists.read_build_system()
    installer._require(system.requirements, "pyproject.toml")
    sys.path[:0] = system.backend_path
    backend = _load(system.backend)
    # pyext's setup() checks its own requirements, which saves running the script twice.
    if not system.backend.startswith(_OWN_BACKENDS) and not system.backend_path:
        ask: Any = getattr(backend, f"get_requires_for_build_{kind}", lambda config: [])
        installer._require(ask(config), system.backend)
    os.makedirs(output, exist_ok=True)
    name = getattr(backend, f"build_{kind}")(output, config)
    write_line(f"pyext: wrote {os.path.join(shown_output, name)}")
    if note:
        with open(note, "wb") as file:
            file.write(os.fsencode(os.path.join(output, name)))


def _as_config(settings: tuple[str, ...]) -> dict[str, Any] | None:
    """A key that is repeated gets a list, as from pip and build."""
    values: dict[str, list[str]] = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        values.setdefault(key, []).append(value)
    return {key: each if each[1:] else each[0] for key, each in values.items()} or None


def _load(backend: str) -> Any:
    module, _, attribute = backend.partition(":")
    try:
        return _plugins.EntryPoint("", "", module, attribute).load()
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        sys.exit(f"error: pyproject.toml: the build backend {backend!r} is not installed")
