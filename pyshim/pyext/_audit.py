"""Runs a project's build for `pyext audit`, in the sandbox, with the engine's hooks in place."""

from __future__ import annotations

import os
import sys

from pyext import _attempt, _backend, _hook
from pyext._engine import audit, sdists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_METADATA = ("name", "version", "description", "license", "author", "url")
_OPTIONS = (
    "python_requires", "install_requires", "setup_requires", "extras_require", "dependency_links",
    "namespace_packages",
)  # fmt: skip


def main(tree: str, script: str, output: str, goal: str) -> None:
    """`goal` is "wheel" or "metadata". Unless `script` is given, the project's backend decides."""
    audit.connect(tree, _describe)
    _hook.Serving.is_on = True
    try:
        try:
            system, requirements = _read(script)
        finally:
            audit.start()
        _require(requirements)
        if system:
            _call_backend(system, output, goal)
        else:
            _run_script(script or "setup.py", output, goal)
    except BaseException as error:
        audit.tell_failure(error)
        if not isinstance(error, SystemExit) or bool(error.code):
            _attempt.note_exception(error)
        raise
    finally:
        if dist := getattr(sys.modules.get("distutils.core"), "_setup_distribution", None):
            _describe(dist)
            _tell_deprecations(dist)
            if goal == "metadata" and dist.have_run.get("egg_info"):
                audit.tell_metadata(str(dist.command_obj["egg_info"].egg_info))
        audit.tell("has_cython", "yes" if "Cython" in sys.modules else None)
        audit.finish()


def _require(requirements: list[str]) -> None:
    """Without `--isolated`, the build shows what it can with what is installed."""
    if requirements and _attempt.is_isolated():
        from setuptools import installer

        installer._require(requirements, "the build")


def _read(script: str) -> tuple[sdists.BuildSystem | None, list[str]]:
    """Read the project before any of it runs. There is no backend if a script is to be run."""
    has_script = audit.read_project(script or "setup.py")
    system = sdists.read_build_system()
    audit.read_backend(system.backend, system.backend_path, system.requirements, sys.path)
    is_script = script or (has_script and _backend.is_own(system))
    return None if is_script else system, system.requirements


def _run_script(script: str, output: str, goal: str) -> None:
    words = ["bdist_wheel", "--dist-dir", output] if goal == "wheel" else ["egg_info"]
    sys.argv[:] = script, *words
    sys.path.insert(0, os.getcwd())
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = os.path.abspath(script)
    with open(script, "rb") as source:
        code = compile(source.read(), module.__file__, "exec", dont_inherit=True)
    exec(code, vars(module))


def _call_backend(system: sdists.BuildSystem, output: str, goal: str) -> None:
    backend = _backend.load(system.backend, system.backend_path)
    # A frontend calls this hook first. pyext's own would only run the script once more.
    if not _backend.is_own(system):
        _require(_backend.call(backend, "get_requires_for_build_wheel", ""))
    if goal == "wheel":
        backend.build_wheel(output)
    elif prepare := getattr(backend, "prepare_metadata_for_build_wheel", None):
        audit.tell_metadata(os.path.join(output, prepare(output)))
    else:
        # Such a backend tells its metadata only by compiling. An sdist has it in PKG-INFO.
        audit.tell_metadata(os.getcwd())


def _describe(dist: Any) -> None:
    for field in _METADATA:
        audit.tell(field, getattr(dist.metadata, field, None))
    for option in _OPTIONS:
        audit.tell(option, getattr(dist, option, None))
    audit.tell_commands(dist.cmdclass)
    files = getattr(dist.command_obj.get("egg_info"), "filelist", None)
    audit.tell("sdist", getattr(files, "files", None))
    if audit.tell_extensions(dist.ext_modules):
        _describe_toolchain()


def _tell_deprecations(dist: Any) -> None:
    """Those of setuptools of which pyext does not warn: each one's name, and how it is spelled."""
    if any(str(each).startswith("License :: ") for each in dist.metadata.classifiers or ()):
        audit.tell("deprecated", ["a licence classifier", "License :: "])
    for command in "bdist_wheel", "wheel":
        _, value = dist.command_options.get(command, {}).get("universal", ("", ""))
        if str(value).strip().lower() in ("1", "y", "yes", "t", "true", "on"):
            audit.tell("deprecated", ["bdist_wheel.universal", "universal"])
    build_py = dist.command_obj.get("build_py")
    is_asked = build_py and getattr(dist, "include_package_data", False)
    if is_asked and not hasattr(build_py, "get_data_files_without_manifest"):
        audit.tell("deprecated", ["a build_py that is not setuptools'", "build_py"])


def _describe_toolchain() -> None:
    from distutils.sysconfig import get_config_vars

    audit.tell("python_compile", get_config_vars("CFLAGS"))
    audit.tell("python_link", get_config_vars("LDSHARED", "LDCXXSHARED"))
    for name in ("CFLAGS", "CXXFLAGS"):
        audit.tell(name, os.environ.get(name))
