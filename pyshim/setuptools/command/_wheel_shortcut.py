"""Archiving files from where they are, when no code could tell that they were not installed."""

from __future__ import annotations

import os
import sys

from distutils import dir_util, file_util
from distutils._hooks import stock
from setuptools import _plugins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INSTALL_COMMANDS = {
    "install", "install_lib", "install_data", "install_headers", "install_scripts",
    "install_egg_info",
}  # fmt: skip
# What bdist_wheel would call on itself while the staging folder exists, or just afterwards.
_WHEEL_STEPS = (
    "run", "run_command", "reinitialize_command", "set_undefined_options", "get_tag", "egg2dist",
    "write_wheelfile", "copy_file", "copy_tree", "mkpath",
)  # fmt: skip
_WHEEL_FILE_STEPS = ("__init__", "write_files", "write", "writestr", "close")


def patched_wheel_file() -> Any:
    """Return the `wheel` library's WheelFile, or its replacement, if a script has changed it."""
    library = sys.modules.get("wheel.wheelfile")
    replacement = vars(sys.modules["setuptools.command.bdist_wheel"]).get("WheelFile")
    used = replacement or getattr(library, "WheelFile", None)
    scopes = (getattr(getattr(used, name, None), "__globals__", {}) for name in _WHEEL_FILE_STEPS)
    return None if all(scope.get("__name__") == "wheel.wheelfile" for scope in scopes) else used


def _has_heard_of_install(dist: Any) -> bool:
    """Whether anything has imported, replaced, configured or created an install command."""
    packages = "distutils.command", "setuptools.command"
    plugins = [entry.name for entry in _plugins.entry_points("distutils.commands")]
    named = {*dist.cmdclass, *dist.command_obj, *dist.command_options, *plugins}
    return (
        not _INSTALL_COMMANDS.isdisjoint(named)
        or any(f"{p}.{name}" in sys.modules for p in packages for name in _INSTALL_COMMANDS)
        or dist.get_command_packages() != ["distutils.command"]
    )


def _is_unobserved(wheel: Any) -> bool:
    dist, egg_info = wheel.distribution, wheel.distribution.get_command_obj("egg_info")
    return (
        not _has_heard_of_install(dist)
        and stock(wheel, *_WHEEL_STEPS)
        and stock(dist, "run_command", "get_command_class", "get_command_obj")
        and stock(dir_util, "copy_tree", "mkpath", "remove_tree")
        and stock(file_util, "copy_file")
        and (dist.have_run.get("egg_info") or stock(egg_info, "run", "find_sources", "write_file"))
        and patched_wheel_file() is None
    )


def _only_copies(wheel: Any) -> bool:
    """Whether the install steps would do nothing but copy what has been built into a new folder."""
    dist = wheel.distribution
    needs = {"build_py": dist.has_pure_modules(), "build_ext": dist.has_ext_modules()}
    needs["build_scripts"] = dist.scripts
    is_built = wheel.skip_build or all(dist.have_run.get(step) for step in needs if needs[step])
    is_special = dist.namespace_packages or dist.extra_path or wheel.keep_temp or wheel.relative
    return is_built and not is_special and not os.path.exists(wheel.bdist_dir)


def sources(wheel: Any) -> dict[str, Any] | None:
    """Return what the install steps would stage, if they can be left out."""
    if not (_is_unobserved(wheel) and _only_copies(wheel)):
        return None
    dist, build = wheel.distribution, wheel.get_finalized_command("build")
    wheel.run_command("egg_info")
    data_files = dist.data_files if dist.has_data_files() else ()
    return {
        "data_dir": wheel.data_dir,
        "dist_info": wheel._pyext_dist_info_name(),
        "lib": build.build_lib if dist.has_pure_modules() or dist.has_ext_modules() else None,
        "lib_place": wheel._pyext_folder_for("platlib" if dist.has_ext_modules() else "purelib"),
        "scripts": build.build_scripts if dist.scripts else None,
        "headers": list(dist.headers or ()),
        "data_files": [_as_group(entry) for entry in data_files],
        "egg_info": wheel.get_finalized_command("egg_info").egg_info,
        "licence_files": list(wheel.license_paths),
        "ready_dist_info": wheel.dist_info_dir,
        "description": wheel._pyext_description(),
    }


class CommandsAfterwards(dict[str, "Any"]):
    """A `command_obj` that makes the skipped commands if the script asks for one after all."""

    def __init__(self, wheel: Any) -> None:
        super().__init__(wheel.distribution.command_obj)
        self._wheel = wheel

    def __missing__(self, name: str) -> Any:
        if name == "build_ext":
            return self._wheel.distribution.get_command_obj(name)
        if name not in _INSTALL_COMMANDS or "install" in self:
            raise KeyError(name)
        install = self._wheel._pyext_configure_install()
        for step in ("install", *install.get_sub_commands()):
            self._wheel.get_finalized_command(step)
        return self[name]


def _as_group(entry: Any) -> tuple[Any, list[Any]]:
    return ("", [entry]) if isinstance(entry, (str, os.PathLike)) else (entry[0], list(entry[1]))
