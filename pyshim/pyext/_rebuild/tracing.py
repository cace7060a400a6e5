"""Runs the editable install's build in a Python of its own, under the cache's tracer."""

from __future__ import annotations

import os
import sys

from pyext import _finder, _process
from pyext._engine import attempt, backend, sdists, temporary
from pyext._rebuild.marks import watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from pyext._rebuild import inputs


def build(job: dict[str, Any], given: Mapping[str, str]) -> inputs.Build:
    """`job` has the project's `root` and `config` settings. Exits if the build fails.

    With `staging`, the scripts and headers for the wheel go to that folder.
    """
    import ast

    from pyext._rebuild import hook, inputs

    own = {hook.REBUILDING: job["root"], "PYEXT_REBUILD": "1", "PYEXT_PORTABLE_PATHS": "0"}
    with temporary.Folder() as folder:
        words = ascii({**job, "pyext": _process.PACKAGE, "requirements": [], "traced": folder})
        argv = [sys.executable, "-c", hook.START, words]
        status, accesses, is_complete = backend.run_traced(argv, {**given, **own}, job["root"])
        if status:
            sys.exit(status if status > 0 else f"error: the build was ended by signal {-status}")
        try:
            with open(os.path.join(folder, "result"), encoding="ascii") as file:
                result = ast.literal_eval(file.read())
        except FileNotFoundError:
            sys.exit("error: the project's backend has not run the editable_wheel command")
    return inputs.Build(job["root"], result, accesses, is_complete)


class Current:
    """In the traced Python."""

    job: dict[str, Any] | None = None
    variables_read: set[str]


def main(job: dict[str, Any]) -> None:
    sys.argv = ["setup.py"]
    _finder.activate()
    from pyext import _backend
    from pyext._rebuild import variables
    from setuptools import installer

    Current.job, Current.variables_read = job, variables.note_reads()
    system = sdists.read_build_system()
    if "staging" not in job:  # Or else the front end has seen to them.
        installer._require(other_requirements(system), "pyproject.toml")
    config = {
        key: values[0] if len(values) == 1 and not key.endswith("-option") else values
        for key, values in job["config"].items()
    }
    watched.is_on = False
    with watched(True):
        _backend.load(system.backend, system.backend_path).build_editable(job["traced"], config)


def other_requirements(system: Any) -> list[str]:
    """Those that pyext does not meet itself."""
    import re

    own = re.compile(r"(pyext[-_.]build|setuptools|wheel)(?![\w.-])", re.IGNORECASE)
    return [requirement for requirement in system.requirements if not own.match(requirement)]


def report(command: Any, outputs: list[str], places: dict[str, str]) -> None:
    """`command` has built the project. `places` says where its outputs are in the source tree."""
    from setuptools.command._editable_links import layout_of

    assert Current.job
    dist = command.distribution
    extensions = dist.ext_modules or ()
    modules = [path for path in map(os.fspath, places.values()) if path.endswith(".so")]
    for extension in extensions:
        modules.append(command.get_finalized_command("build_ext").get_ext_fullpath(extension.name))
    layout = layout_of(dist)
    result = {
        "outputs": [*map(os.fspath, outputs)],
        "places": {os.fspath(built): os.fspath(place) for built, place in places.items()},
        "modules": sorted({*map(os.path.abspath, modules)}),
        "declared": [os.path.abspath(p) for e in extensions for p in (*e.sources, *e.depends)],
        "names": [*layout["packages"], *layout["modules"]],
        "compiled": layout["modules"][len(dist.py_modules or ()) :],
        "build_folder": os.path.abspath(command.get_finalized_command("build").build_base),
        "journal": attempt.inputs(),
        "variables": sorted(Current.variables_read),
        "environment": sys.prefix if sys.prefix != sys.base_prefix else "",
        "python_folders": [sys.base_prefix, *(p for p in sys.path if isinstance(p, str))],
    }
    with open(os.path.join(Current.job["traced"], "result"), "w", encoding="ascii") as file:
        file.write(ascii(result))
