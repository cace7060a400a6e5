"""Finds and reads the project's own modules, for `attr:` and `cmdclass`."""

from __future__ import annotations

import _ast
import os
import sys
from _frozen_importlib import module_from_spec
from _frozen_importlib_external import EXTENSION_SUFFIXES, spec_from_file_location

from setuptools.discovery import find_package_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from _typeshed import StrPath


def find_spec(name: str, package_dir: Mapping[str, str] | None, root_dir: StrPath | None) -> Any:
    """Look in the project, without importing the packages above `name`, and then on `sys.path`."""
    stem = find_package_path(name, package_dir or {}, os.path.abspath(root_dir or os.curdir))
    for suffix in (".py", ".pyc", *EXTENSION_SUFFIXES):
        for file in (stem + suffix, os.path.join(stem, "__init__" + suffix)):
            if os.path.isfile(file):
                return spec_from_file_location(name, file)
    import importlib.util

    if spec := importlib.util.find_spec(name):
        return spec
    raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def load(spec: Any) -> Any:
    if spec.name not in sys.modules:
        sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    return sys.modules[spec.name]


def run_for(spec: Any, name: str) -> Any:
    """Return an attribute that the module sets, even if it fails afterwards.

    Under setuptools a package may set its version and then import a dependency that is missing.
    """
    try:
        load(spec)
    except Exception:
        if not hasattr(sys.modules.get(spec.name), name):
            raise
    return getattr(sys.modules[spec.name], name)


def read_literal(file: str, name: str) -> Any:
    """Return the literal first assigned to `name` at the top level of a module, or raise."""
    with open(file, "rb") as source:
        tree: Any = compile(source.read(), file, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    node = next(_assigned_values(tree, name))
    if isinstance(node, _ast.Constant):
        return node.value
    from ast import literal_eval

    return literal_eval(node)


def _assigned_values(tree: Any, name: str) -> Any:
    for statement in tree.body:
        if isinstance(statement, (_ast.Assign, _ast.AnnAssign)) and statement.value:
            targets = (
                statement.targets if isinstance(statement, _ast.Assign) else [statement.target]
            )
            if any(getattr(target, "id", None) == name for target in targets):
                yield statement.value
