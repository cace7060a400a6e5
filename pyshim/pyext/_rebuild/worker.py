"""The build that an import starts: the editable install's own, of which only the modules stay."""

from __future__ import annotations

import os
import sys

from pyext import _finder
from pyext._rebuild import hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def main(project: dict[str, Any]) -> None:
    os.environ.update(PYEXT_REBUILD="1", PYEXT_PORTABLE_PATHS="0")
    sys.argv = ["setup.py"]
    _finder.activate()
    from pyext._engine import temporary
    from pyext._rebuild import inputs

    shipped = os.path.splitext(project["hook"])[0] + ".inputs"
    earlier = hook.read_record(project["record"]) or hook.read_record(shipped) or []
    watcher = inputs.watch(project["config"])
    with temporary.Folder() as folder:
        _load_backend().build_editable(folder, _config_settings(project["config"]))
    watcher.finish()

    modules = [path for kind, path, _, _ in earlier if kind == hook.MODULE]
    _refuse_stale_modules(watcher, modules)
    # The script no longer builds these.
    for path in set(modules) - set(watcher.modules):
        if os.path.isfile(path):
            os.remove(path)
    hook.write_record(project["record"], watcher.entries())


def _load_backend() -> Any:
    from pyext import _backend
    from pyext._engine import sdists
    from pyext._rebuild import editable
    from setuptools import installer

    system = sdists.read_build_system()
    installer._require(editable.other_requirements(system), "pyproject.toml")
    return _backend.load(system.backend, system.backend_path)


def _config_settings(config: dict[str, list[str]]) -> dict[str, str | list[str]]:
    return {
        key: values[0] if len(values) == 1 and not key.endswith("-option") else values
        for key, values in config.items()
    }


def _refuse_stale_modules(watcher: Any, modules: list[str]) -> None:
    """A script may go on after an error, as for an optional extension, and leave the old module."""
    linked = {os.path.basename(path) for path in watcher.written}
    for module in modules if watcher.has_failed else ():
        if os.path.basename(module) not in linked:
            sys.exit(f"error: {os.path.relpath(module)} could not be built again")
