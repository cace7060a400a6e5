"""Private names of setuptools and wheel that old scripts use, and that later releases lack."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from pyext.repairs import after_import, new_module


def _script_args(dist: Any, executable: Any = None, wininst: bool = False) -> Iterator[Any]:
    from setuptools._scripts import ScriptWriter

    return ScriptWriter.get_args(dist, ScriptWriter.get_header("", executable))


def _named(module: str, name: str) -> Callable[[], Any]:
    return lambda: getattr(import_module(module), name)


def _platform_tag(*ignored: object) -> str:
    import sysconfig

    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


def _tags_module() -> dict[str, Any]:
    version = f"{sys.version_info[0]}{sys.version_info[1]}"
    return {
        "get_abbr_impl": lambda: "cp",
        "get_impl_ver": lambda: version,
        "get_abi_tag": lambda: f"cp{version}{sys.abiflags}",
        "get_platform": _platform_tag,
    }


def _sandbox_module() -> dict[str, Any]:
    def run_setup(script: str, arguments: list[str]) -> None:
        import os
        import subprocess

        folder, name = os.path.split(os.path.abspath(script))
        subprocess.run([sys.executable, name, *arguments], cwd=folder, check=True)

    return {"run_setup": run_setup, "DirectorySandbox": type("DirectorySandbox", (), {})}


def _package_index_module() -> dict[str, Any]:
    def refuse(index: object, *arguments: object, **options: object) -> None:
        raise RuntimeError("pyext's PackageIndex downloads nothing; use build-system.requires")

    downloads = dict.fromkeys(("download", "fetch", "fetch_distribution", "obtain"), refuse)
    members = {"__init__": lambda *arguments, **options: None, **downloads}
    return {"PackageIndex": type("PackageIndex", (), members)}


def _six_module() -> dict[str, Any]:
    texts = {"text_type": str, "binary_type": bytes, "string_types": (str,)}
    return {"PY2": False, "PY3": True, "iteritems": lambda mapping: iter(mapping.items()), **texts}


def _windows_compiler_module() -> dict[str, Any]:
    return {"MSVCCompiler": type("MSVCCompiler", (), {}), "get_build_version": lambda: None}


def _retired_command(name: str) -> Callable[[], dict[str, Any]]:
    return lambda: {name: type(name, (_named("distutils.cmd", "Command")(),), {})}


_EASY = "setuptools.command.easy_install"
_WRITER = "setuptools._scripts"
# For each name: the release that removed it, and what makes its value.
_ATTRIBUTES: dict[str, tuple[str, Callable[[], Any]]] = {
    f"{_EASY}.get_script_args": ("setuptools 68", lambda: _script_args),
    f"{_EASY}.chmod": ("setuptools 80", _named("os", "chmod")),
    f"{_EASY}.CommandSpec": ("setuptools 80", _named(_WRITER, "CommandSpec")),
    f"{_EASY}.WindowsScriptWriter": ("setuptools 80", _named(_WRITER, "ScriptWriter")),
    f"{_EASY}.is_64bit": ("setuptools 80", lambda: lambda: sys.maxsize > 2**32),
    f"{_EASY}.rmtree": ("setuptools 80", _named("shutil", "rmtree")),
    "ScriptWriter.get_script_args": ("setuptools 68", lambda: staticmethod(_script_args)),
    "ScriptWriter.get_script_header": ("setuptools 68", _named(_EASY, "get_script_header")),
    "setuptools.dist._get_unpatched": (
        "setuptools 68", _named("setuptools.monkey", "get_unpatched"),
    ),
    "setuptools.dist.check_test_suite": ("setuptools 72", lambda: lambda *arguments: None),
    "setuptools.command.build_py.Mixin2to3": (
        "setuptools 58", _named("distutils._2to3", "Mixin2to3"),
    ),
    "setuptools.command.egg_info.get_pkg_info_revision": ("setuptools 68", lambda: lambda: 0),
    "setuptools.command.sdist.READMES": ("setuptools 36", lambda: ("README", "README.rst")),
    "setuptools.command.sdist.finders": ("setuptools 10", list),
    "wheel.bdist_wheel.get_platform": ("wheel 0.46", lambda: _platform_tag),
}  # fmt: skip
_MODULES: dict[str, tuple[str, Callable[[], dict[str, Any]]]] = {
    "setuptools.pep425tags": ("setuptools 42", _tags_module),
    "wheel.pep425tags": ("wheel 0.35", _tags_module),
    "setuptools.package_index": ("setuptools 80", _package_index_module),
    "setuptools.sandbox": ("setuptools 80", _sandbox_module),
    "setuptools.extern.six": ("setuptools 50", _six_module),
    "pkg_resources.extern.six": ("setuptools 50", _six_module),
    "pkg_resources.py2_warn": ("setuptools 49", dict),
    "setuptools.py27compat": ("setuptools 50", dict),
    "setuptools.py31compat": ("setuptools 50", dict),
    "setuptools.py33compat": ("setuptools 50", dict),
    "setuptools.ssl_support": ("setuptools 57", dict),
    "distutils.msvc9compiler": ("setuptools 74", _windows_compiler_module),
    "distutils.command.bdist_msi": ("setuptools 65", _retired_command("bdist_msi")),
}


def removal_of(name: str) -> str:
    return (_ATTRIBUTES.get(name) or _MODULES.get(name) or [""])[0]


def restore(name: str) -> None:
    owner, _, last = name.rpartition(".")
    if name in _MODULES:
        after_import(owner, lambda parent: new_module(name, **_MODULES[name][1]()))
    elif owner == "ScriptWriter":
        after_import(_EASY, lambda easy: setattr(easy.ScriptWriter, last, _ATTRIBUTES[name][1]()))
    else:
        after_import(owner, lambda module: setattr(module, last, _ATTRIBUTES[name][1]()))
