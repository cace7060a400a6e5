"""The editable_wheel command's part in rebuilding on import."""

from __future__ import annotations

import os
import re
import sys
import sysconfig

from pyext import _process
from pyext._engine import backend, sdists
from pyext._rebuild import hook, inputs
from setuptools import _normalization
from setuptools.command._editable_links import layout_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOOL_VARIABLES = (
    "CC CXX CPP AR ARFLAGS RANLIB LDSHARED LDCXXSHARED CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH "
    "C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH PKG_CONFIG_PATH CMAKE_ARGS CMAKE_GENERATOR "
    "CMAKE_BUILD_TYPE CUDA_HOME TORCH_CUDA_ARCH_LIST NVCC_APPEND_FLAGS NVCC_PREPEND_FLAGS "
    "SETUPTOOLS_EXT_SUFFIX PYEXT_FAST PYEXT_NO_PCH"
)
# These describe the importing process's surroundings, or may be secret.
_NEVER_KEPT = re.compile(
    "(LD_LIBRARY_)?PATH$|HOME$|USER$|PWD$|TMP|TEMP|PYTHON|VIRTUAL_ENV|CONDA_|PIP_|UV_|"
    ".*(TOKEN|SECRET|PASS|KEY|AUTH|CREDENTIAL|PROXY|URL)"
)
# Settings that last for one run, and would only be in the way of a later one.
_PASSING_SETTINGS = re.compile(r"-*(pyext\.)?(explain|trace|portable.paths)$")


def begin() -> inputs.Watcher:
    # A debugger finds the sources by their real paths.
    os.environ.update(backend.begin_hook({"portable-paths": ["0"]}))
    watcher = inputs.watch({})
    watcher.is_paused = False
    return watcher


def note_results(watcher: inputs.Watcher, command: Any, places: dict[str, str]) -> None:
    """`command` has built the project. `places` says where its outputs are in the source tree."""
    watcher.build_folder = os.path.abspath(command.get_finalized_command("build").build_base)
    extensions = command.distribution.ext_modules or ()
    for extension in extensions:
        watcher.add_files([*extension.sources, *extension.depends])
        watcher.has_run_a_build_tool |= not extension.sources
    files = (os.path.abspath(path) for path in places.values() if str(path).endswith(".so"))
    watcher.modules = list(filter(os.path.isfile, files))
    watcher.finish()


def is_rebuilding() -> bool:
    return os.environ.get(hook.REBUILDING) == os.getcwd()


def add_hook(watcher: inputs.Watcher, name: str, dist: Any, staging: str) -> None:
    """Adds the hook, the line that starts it and the first record to the wheel in `staging`."""
    layout = layout_of(dist)
    names = [*layout["packages"], *layout["modules"]]
    compiled = layout["modules"][len(dist.py_modules or ()) :]
    record = f"rebuild.{sysconfig.get_config_var('SOABI')}.inputs"
    project = {
        "name": name,
        "root": watcher.root,
        "names": sorted({*compiled, *_outermost(names)}),
        "record": os.path.join(watcher.build_folder, record),
        "config": {k: v for k, v in watcher.config.items() if not _PASSING_SETTINGS.match(k)},
        "variables": _variables(watcher),
        "pyext": _process.PACKAGE,
        "requirements": other_requirements(sdists.read_build_system()),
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
    entries = watcher.entries()
    for path in (os.path.join(staging, f"{module}.inputs"), project["record"]):
        hook.write_record(path, entries)  # type: ignore[arg-type]


def other_requirements(system: Any) -> list[str]:
    """Those that pyext does not meet itself."""
    own = re.compile(r"(pyext[-_.]build|setuptools|wheel)(?![\w.-])", re.IGNORECASE)
    return [requirement for requirement in system.requirements if not own.match(requirement)]


def _outermost(names: list[str]) -> list[str]:
    return [name for name in names if name.rpartition(".")[0] not in names]


def _variables(watcher: inputs.Watcher) -> dict[str, str | None]:
    """The toolchain's, and those that the project's scripts name. None stands for an unset one."""
    names = set()
    for script in filter(os.path.isfile, watcher.scripts()):
        with open(script, encoding=sys.getfilesystemencoding(), errors="replace") as file:
            names.update(re.findall(r"""["']([A-Z][A-Z0-9_]+)["']""", file.read()))
    kept = [name for name in names if not _NEVER_KEPT.match(name)]
    return {name: watcher.variables.get(name) for name in sorted({*kept, *_TOOL_VARIABLES.split()})}
