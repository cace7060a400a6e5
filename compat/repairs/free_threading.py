"""Builds for one free-threaded Python what a project means for every Python."""

from __future__ import annotations

from typing import Any

from pyext.repairs import after_import


def drop_limited_api() -> None:
    """Renames the results. It is the engine that takes `Py_LIMITED_API` out of the compiles."""
    after_import("setuptools.command.bdist_wheel", _tag_for_this_python)
    after_import("setuptools.command.build_ext", _name_for_this_python)


def _tag_for_this_python(module: Any) -> None:
    own_tag = module.bdist_wheel.get_tag

    def validate(command: Any) -> None:
        command.py_limited_api = False
        # Many scripts override this method to claim abi3.
        scripts_tag = type(command).get_tag

        def get_tag() -> tuple[str, str, str]:
            python, abi, platform = scripts_tag(command)
            if abi == "abi3":
                python, abi, _ = own_tag(command)
            return python, abi, platform

        command.get_tag = get_tag

    module.bdist_wheel._validate_py_limited_api = validate


def _name_for_this_python(module: Any) -> None:
    module.get_abi3_suffix = lambda: None
