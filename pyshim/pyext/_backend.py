"""Calls any PEP 517 backend, on the project in the current folder."""

from __future__ import annotations

import os
import sys

from pyext import _attempt, _hook, _process
from pyext._engine import attempt, sdists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Config = dict[str, Any] | None


def is_own(system: sdists.BuildSystem) -> bool:
    return system.backend.startswith(("setuptools.", "pyext.")) and not system.backend_path


def load(name: str, backend_path: list[str]) -> Any:
    sys.path[:0] = backend_path
    module, _, attributes = (part.strip() for part in name.partition(":"))
    try:
        __import__(module)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        sys.exit(f"error: pyproject.toml: the build backend {name!r} is not installed")
    backend = sys.modules[module]
    for attribute in filter(None, attributes.split(".")):
        backend = getattr(backend, attribute)
    return backend


def call(backend: Any, hook: str, folder: str, config: Config = None) -> Any:
    """With what a front end does for a backend that lacks the hook."""
    if hook.startswith("get_requires_"):
        return getattr(backend, hook, lambda config: [])(config)
    if hook.startswith("prepare_metadata_") and not hasattr(backend, hook):
        return _metadata_from_wheel(backend, folder, config)
    return getattr(backend, hook)(folder, config)


def _metadata_from_wheel(backend: Any, folder: str, config: Config) -> str:
    import tempfile
    import zipfile

    with tempfile.TemporaryDirectory() as scratch:
        name = backend.build_wheel(scratch, config)
        with zipfile.ZipFile(os.path.join(scratch, name)) as wheel:
            members = [each for each in wheel.namelist() if each.endswith(".dist-info/METADATA")]
            wheel.extract(top := min(members, key=lambda member: member.count("/")), folder)
    return os.path.dirname(top)


def build(kind: str, folder: str, config: Config) -> Any:
    """Make one "sdist" or "wheel" with the project's backend, and return its name."""
    from setuptools import installer

    require = installer._require if attempt.checks_requirements() else lambda *given: None
    system = sdists.read_build_system()
    require(system.requirements, "pyproject.toml")
    backend = load(system.backend, system.backend_path)
    # pyext's setup() checks its own requirements, which saves running the script twice.
    if not is_own(system):
        require(call(backend, f"get_requires_for_build_{kind}", "", config), system.backend)
    os.makedirs(folder, exist_ok=True)
    return call(backend, f"build_{kind}", folder, config)


def as_config(values: dict[str, list[str]]) -> Config:
    """A key that is repeated gets a list, as from pip and build."""
    return {key: each if each[1:] else each[0] for key, each in values.items()} or None


def _literal(config: str) -> Any:
    if config == "{}":  # Importing `ast` is a tenth of a small hook.
        return {}
    import ast

    return ast.literal_eval(config)


def main(kind: str = "") -> None:
    """An attempt's own Python: it builds one `kind` of archive, or else calls the goal's hook."""
    if not _attempt.Current.record:  # The import hook is still waiting for setuptools.
        _attempt.enter(os.environ[_process.BUILD_VARIABLE])
    words, settings, folder, name, import_path = attempt.goal()
    if kind:
        values: dict[str, list[str]] = {}
        for key, _, value in (setting.partition("=") for setting in settings):
            values.setdefault(key, []).append(value)
        _hook.carry_out(f"build_{kind}", lambda: build(kind, folder, as_config(values)))
        return
    # The front end may have arranged it in ways that a new interpreter would not repeat.
    sys.path[:] = import_path or sys.path
    backend_path = [] if import_path else sdists.read_build_system().backend_path
    hook, config = words[0], _literal(words[1])
    _hook.carry_out(hook, lambda: call(load(name, backend_path), hook, folder, config))
