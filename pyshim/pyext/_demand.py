"""Below `pyext run`: takes over another backend if it turns out to be setuptools inside."""

from __future__ import annotations

import os
import sys

from pyext import _process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class DemandFinder:
    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "setuptools.build_meta" and not (name == "setuptools" and _is_for_backend()):
            return None
        from pyext import _finder

        sys.meta_path.remove(cls)
        _join_run()
        _finder.activate()
        return _finder.ShimFinder.find_spec(name)


def _is_for_backend() -> bool:
    """A plug-in of hatchling, say, may use setuptools later without building with it."""
    from pyext._engine import sdists

    parts = sdists.installed_backend().partition(":")[0].split(".")
    modules = (sys.modules.get(".".join(parts[: end + 1])) for end in range(len(parts)))
    specs = (getattr(module, "__spec__", None) for module in modules)
    return parts == [""] or any(getattr(each, "_initializing", 0) for each in specs)


def _set_list(name: str, entries: list[str]) -> None:
    os.environ[name] = ":".join(entries)
    if not entries:
        del os.environ[name]


def _join_run() -> None:
    """The run's library has done its work, and must not reach the compilers."""
    from pyext._engine import driver

    driver.join_outer_run()
    libraries = os.environ.get("LD_PRELOAD", "").split(":")
    _set_list("LD_PRELOAD", [each for each in libraries if each and "/libpyext_run." not in each])


def wait_for_setuptools(own_folder: str) -> None:
    entries = os.environ.get("PYTHONPATH", "").split(":")
    # In the sandbox, no library of the run takes over a setup script that the backend starts.
    for_children = [_process.STARTUP] if _process.BUILD_VARIABLE in os.environ else []
    _set_list("PYTHONPATH", for_children + [entry for entry in entries if entry != own_folder])
    sys.meta_path.insert(0, DemandFinder)
