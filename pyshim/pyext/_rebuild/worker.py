"""The build that an import starts: the editable install's own, of which only the modules stay."""

from __future__ import annotations

import os
import sys

from pyext import _finder, _process
from pyext._rebuild import hook, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def main(project: dict[str, Any]) -> None:
    """The hooks of earlier releases call this too."""
    if "traced" not in project:
        variables.restore(project)
    given = dict(os.environ)
    _finder.activate()
    from pyext._engine import installed, sdists
    from pyext._rebuild import tracing

    if "traced" in project:
        tracing.main(project)
        return
    if project.get("environment"):
        _start_again_in(project["environment"], project, given)
    if project.get("is_isolated"):
        needed = tracing.other_requirements(sdists.read_build_system())
        needed = installed.to_install([*needed, *project.get("setup_requires", ())])
        if unmet := installed.unmet(needed, sys.path):
            _refuse(f"the install has not kept these build requirements: {', '.join(unmet)}")
    _rebuild(project, given)


def _start_again_in(venv: str, project: dict[str, Any], given: dict[str, str]) -> None:
    from pyext._rebuild import environment

    if not environment.is_usable(venv):
        _refuse(f"the install's build environment in {venv} is gone, or cannot be used")
    python = environment.python_of(venv)
    path = os.pathsep.join([os.path.dirname(python), *os.get_exec_path(given)])
    again = ascii({**project, "pyext": _process.PACKAGE, "environment": "", "is_isolated": True})
    own = {"PATH": path, "PYTHONPATH": "", "VIRTUAL_ENV": venv}
    os.execve(python, [python, "-c", hook.START, again], given | own)


def _refuse(why: str) -> None:
    sys.exit(f"error: {why}\nhint: install the project again")


def _rebuild(project: dict[str, Any], given: dict[str, str]) -> None:
    import shutil

    from pyext._engine import temporary
    from pyext._rebuild import tracing

    reader = _installed_hook(project["hook"])
    shipped = os.path.splitext(project["hook"])[0] + ".inputs"
    earlier = hook.read_record(project["record"]) or hook.read_record(shipped) or []
    modules = [path for kind, path, _, _ in earlier if kind == hook.MODULE]
    os.makedirs(build_folder := os.path.dirname(project["record"]), exist_ok=True)
    _remove_copies(modules, os.path.join(build_folder, "editable"))
    # A script may go on after an error. With the old modules away, none can pass for a new one.
    with temporary.Folder(build_folder) as folder:
        present = enumerate(filter(os.path.isfile, modules))
        aside = {path: shutil.move(path, os.path.join(folder, str(n))) for n, path in present}
        try:
            build = tracing.build({key: project[key] for key in ("root", "config")}, given)
            wanted = {*map(os.path.realpath, build.result["modules"])}
            for path in modules:
                is_wanted = build.has_failed or os.path.realpath(path) in wanted
                if is_wanted and not os.path.isfile(path):
                    sys.exit(f"error: {os.path.relpath(path)} could not be built again")
        except BaseException:
            for path, kept in aside.items():
                shutil.move(kept, path)
            raise
    reader.write_record(project["record"], build.entries(reader))


def _installed_hook(file: str) -> Any:
    module = type(sys)("hook")
    with open(file, "rb") as source:
        exec(compile(source.read(), file, "exec"), vars(module))
    return module


def _remove_copies(modules: list[str], build_lib: str) -> None:
    names = {*map(os.path.basename, modules)}
    for folder, _, files in os.walk(build_lib):
        for name in names.intersection(files):
            os.remove(os.path.join(folder, name))
