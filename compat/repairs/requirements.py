"""The undeclared requirements of a build below a frontend, which asks for them only once."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from importlib.machinery import PathFinder

from pyext._engine import repairs, standards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# A script that can say what it is may still need these to compile.
_NEEDED_LATE = {"numpy", "pybind11"}


def use_environments(before: str, after: str) -> None:
    """Those that pyext has made for this attempt. Either may be empty."""
    import glob

    packages = "lib/python{}.{}*/site-packages".format(*sys.version_info)
    for folder, is_first in (before, True), (after, False):
        for found in glob.glob(f"{glob.escape(folder)}/{packages}") if folder else ():
            sys.path.insert(0 if is_first else len(sys.path), found)
            programs = os.environ.get("PATH", os.defpath).split(os.pathsep)
            # The frontend's environment comes first, and has the Python.
            programs.insert(0 if is_first else 1, f"{folder}/tools")
            os.environ["PATH"] = os.pathsep.join(dict.fromkeys(programs))


def _parsed(file: str) -> ast.AST:
    try:
        with open(file, "rb") as source, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source.read())
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])


def _imports(node: ast.AST) -> Iterator[str]:
    """Those that are under no condition, but for that of being the main module."""
    is_condition = isinstance(node, ast.If) and "__name__" not in ast.dump(node.test)
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
    elif not (is_condition or isinstance(node, ast.Try)):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _imports_of_script() -> set[str]:
    """The top-level names, also of the modules beside it that it imports."""
    found: set[str] = set()
    pending = ["setup"]
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            for file in name.replace(".", "/") + ".py", name.replace(".", "/") + "/__init__.py":
                pending += _imports(_parsed(file))
    return {name.partition(".")[0] for name in found}


def spelled_in_script() -> list[str]:
    """What it would have asked for later, in `setup_requires` and through `fetch_build_eggs`."""
    import configparser
    import contextlib

    lists: list[ast.expr] = []
    for node in ast.walk(_parsed("setup.py")):
        if isinstance(node, ast.keyword) and node.arg == "setup_requires":
            lists.append(node.value)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "fetch_build_eggs":
            lists += node.args
    config = configparser.RawConfigParser()
    with contextlib.suppress(configparser.Error, UnicodeError):
        config.read("setup.cfg", encoding="utf-8")
    return standards.content_lines(config.get("options", "setup_requires", fallback="")) + [
        item.value
        for each in lists
        for item in getattr(each, "elts", ())
        if isinstance(item, ast.Constant) and isinstance(item.value, str)
    ]


def spelled_for(module: str) -> list[str]:
    """Its name among those, for a script that imports a requirement before it has asked for it."""
    names = map(_name_of, spelled_in_script())
    return [
        name
        for name in names
        if name.replace("-", "_") == module.lower() and not repairs.provider_of(module)
    ]


def _name_of(requirement: str) -> str:
    import re

    return re.split(r"[^\w.-]", requirement)[0].lower()


def _absent(modules: set[str]) -> list[str]:
    """The distributions for those in the table that can be found neither here nor on the path."""
    known = filter(repairs.provider_of, modules)
    missing = (each for each in known if not PathFinder.find_spec(each, [*sys.path, os.curdir]))
    return sorted(set(map(repairs.provider_of, missing)))


def _needs_cython() -> bool:
    dist = getattr(sys.modules.get("distutils.core"), "_setup_distribution", None)
    if dist is None or "egg_info" not in dist.have_run:
        sources = repairs.project_files(os.curdir, [".c", ".cpp", ".cc", ".cxx"])
    else:
        extensions = [each for each in dist.ext_modules or () if not getattr(each, "optional", 0)]
        sources = [str(source) for each in extensions for source in getattr(each, "sources", ())]
        # Some scripts describe their extensions only when they are to be built.
        sources = sources if dist.ext_modules else repairs.project_files(os.curdir, [".c", ".cpp"])
    for source in sources:
        stem, suffix = os.path.splitext(source)
        translations = [stem + each for each in (".c", ".cpp") if os.path.exists(stem + each)]
        if any(map(repairs.is_stale_cython, translations if suffix == ".pyx" else [source])):
            return True
        if not translations and os.path.exists(stem + ".pyx"):
            return True
    return False


def likely_imported() -> list[str]:
    """The script has failed. At which build tools might it stop further on?"""
    modules = _imports_of_script() | ({"Cython"} if _needs_cython() else set())
    return _absent(modules)


def precautions(declared: list[str]) -> list[str]:
    """The script has run. These stay hidden from it unless its build fails."""
    modules = _imports_of_script() & _NEEDED_LATE
    modules |= {"Cython"} if _needs_cython() else set()
    asked = set(map(_name_of, declared))
    return [name for name in _absent(modules) if name.lower() not in asked]
