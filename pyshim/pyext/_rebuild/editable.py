"""The editable_wheel command's part in an install that rebuilds on import."""

from __future__ import annotations

import os
import re

from pyext import _finder, _process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Settings that last for one run, and would only be in the way of a later one.
_PASSING_SETTINGS = re.compile(r"-*(pyext\.)?(explain|trace|portable.paths)$")

#: For each project's folder: the config settings, and the variables before its script ran.
_starts: dict[str, tuple[dict[str, list[str]], dict[str, str]]] = {}


def note_start(config: dict[str, list[str]]) -> None:
    _starts.setdefault(os.getcwd(), (config, dict(os.environ)))


def build(name: str, dist: Any, staging: str) -> tuple[list[str], dict[str, str]]:
    """Builds the project, and adds the hook and the first record to the wheel in `staging`.

    Gives the outputs, and their places in the source tree.
    """
    import sysconfig

    from pyext._engine import backend, sdists
    from pyext._rebuild import environment, hook, tracing, variables
    from setuptools import _normalization, _reqs

    root = os.getcwd()
    config, given = _starts.get(root) or ({}, _process.variables_at_activation or {})
    # The traced Python is part of this attempt.
    own = {name: value for name, value in os.environ.items() if name.startswith("PYEXT_")}
    # A debugger finds the sources by their real paths.
    job = {"root": root, "config": config | {"portable-paths": ["0"]}, "staging": staging}
    built = tracing.build(job, given | own)

    result = built.result
    record = f"rebuild.{sysconfig.get_config_var('SOABI')}.inputs"
    record = os.path.join(result["build_folder"], record)
    # A shell takes all variables at once, so which of them a program uses cannot be seen.
    used = [*result["variables"], *(given if built.has_run_a_program else ())]
    project = {
        "name": name,
        "root": root,
        "names": sorted({*result["compiled"], *_outermost(result["names"])}),
        "record": record,
        "config": {k: v for k, v in config.items() if not _PASSING_SETTINGS.match(k)},
        "pyext": _lasting_pyext(record.removesuffix(".inputs") + ".pyext"),
        "requirements": tracing.other_requirements(sdists.read_build_system()),
        "setup_requires": [*_reqs.parse_strings(dist.setup_requires or ())],
        "environment": environment.keep(record) if backend.is_isolated_by_frontend() else "",
        **variables.keep(record, used, given),
    }
    module = _normalization.safe_identifier(f"__editable__.{name}.rebuild")
    with open(os.path.join(_process.PACKAGE, "_rebuild", "hook.py"), encoding="utf-8") as source:
        code = f"{source.read()}\n\nPROJECT = {project!a}\n"
    for file, content in (
        (f"{module}.py", code),
        (f"__editable__.{name}.rebuild.pth", f"import {module} as m; m.install(m.PROJECT)\n"),
    ):
        with open(os.path.join(staging, file), "w", encoding="utf-8") as written:
            written.write(content)
    os.makedirs(result["build_folder"], exist_ok=True)
    entries = built.entries(hook)
    for path in (os.path.join(staging, f"{module}.inputs"), record):
        hook.write_record(path, entries)
    return result["outputs"], result["places"]


def _lasting_pyext(prefix: str) -> str:
    """Gives this package's folder, or that of a copy in `prefix` if the front end removes it."""
    import shutil

    from pyext._engine import backend

    shutil.rmtree(prefix, ignore_errors=True)
    launcher = backend.launcher()
    if not (launcher and backend.frontend_folder_of(_process.PACKAGE)):
        return _process.PACKAGE
    shutil.copytree(_process.PACKAGE, package := os.path.join(prefix, "lib", "pyext"))
    # The libraries that pyext depends on are installed beside it.
    for entry in os.scandir(os.path.dirname(_process.PACKAGE)):
        if entry.name in _finder.COMPANIONS or "__mypyc." in entry.name:
            copy: Any = shutil.copytree if entry.is_dir() else shutil.copy
            copy(entry.path, os.path.join(prefix, "lib", entry.name))
    os.mkdir(os.path.join(prefix, "bin"))
    shutil.copy(launcher[0], os.path.join(prefix, "bin"))
    return package


def _outermost(names: list[str]) -> list[str]:
    return [name for name in names if name.rpartition(".")[0] not in names]
