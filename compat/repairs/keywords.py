"""What older releases of setuptools accepted in a project's description."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from pyext._engine import config
from pyext.repairs import after_import


def _wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **named: wrapper(original, *arguments, **named))


def _is_accepted(accept: Callable[..., Any], value: object) -> bool:
    try:
        accept("", value, warn=False)
    except ValueError:
        return False
    return True


def _change_setup_cfg(changes: dict[str, Callable[[str], str]]) -> None:
    """The engine reads that file's values itself. `changes` is keyed by section or by key."""

    def parse(original: Any, dist: Any, sections: Any, *rest: Any, **more: Any) -> Any:
        for section, options in sections.items():
            for key, (source, value) in list(options.items()):
                change = changes.get(section) or changes.get(key)
                if change and not str(value).strip().startswith(("attr:", "file:")):
                    options[key] = source, change(value)
        return original(dist, sections, *rest, **more)

    after_import("setuptools.config.setupcfg", lambda it: _wrap(it, "parse_configuration", parse))


def valid_version(text: str) -> str:
    """`v2.5.0-4-g1a2b3c4` gives `2.5.0+4.g1a2b3c4`."""
    found = re.match(r"(?is)\D*?(\d+(?:\.\d+)*(?:[._-]?(?:a|b|rc)\d+)?)(.*)", text)
    release, rest = found.groups() if found else ("0", text)
    local = ".".join(re.findall("[A-Za-z0-9]+", rest))
    return f"{release}+{local}" if local else release


def accept_any_version() -> None:
    strict = config.accept_version

    def accepted(version: str) -> str:
        return version if _is_accepted(strict, version) else valid_version(version)

    _wrap(config, "accept_version", lambda it, key, text, **more: it(key, accepted(text), **more))
    _change_setup_cfg({"version": accepted})


def _valid_clause(comparison: str, version: str) -> str:
    """The old parser put a version that it could not read below every other."""
    release = re.match(r"v?(\d+(\.\d+)*)", version)
    if not release:
        return ""
    if comparison in ("", "=", "=="):
        return f"=={release[1]}.*" if version != release[0] or not comparison else f"=={version}"
    if comparison == "!=":
        return ""
    comparison = {"~=": ">=", ">": ">=", "=>": ">=", "=<": "<="}.get(comparison, comparison)
    return comparison + release[1]


def accept_old_specifiers() -> None:
    strict_specifiers, strict_requirements = config.accept_specifiers, config.accept_requirements

    def specifiers(text: str) -> str:
        clauses = re.findall(r"([<>=!~]*)\s*([^\s,<>=!~()'\"]+)", text)
        valid = (
            "".join(each)
            if _is_accepted(strict_specifiers, "".join(each))
            else _valid_clause(*each)
            for each in clauses
        )
        return ",".join(filter(None, valid))

    def requirement(line: str) -> str:
        found = re.match(r"\s*([\w.-]+\s*(?:\[.*?\])?)([^;#]*)(.*)", line)
        if not found or _is_accepted(strict_requirements, [line]):
            return line
        return found[1] + specifiers(found[2]) + found[3]

    def requirements(text: str) -> str:
        return "\n".join(map(requirement, text.split("\n")))

    def in_order(original: Any, dist: Any, key: str, value: Any) -> None:
        if isinstance(value, set):
            setattr(dist, key, value := sorted(value))
        original(dist, key, value)

    def sort_sets(keywords: Any) -> None:
        for key in "install_requires", "setup_requires":
            check = keywords.KEYWORDS[key]
            keywords.KEYWORDS[key] = lambda *given, check=check: in_order(check, *given)

    _wrap(
        config, "accept_specifiers", lambda it, key, text, **more: it(key, specifiers(text), **more)
    )
    _wrap(
        config,
        "accept_requirements",
        lambda it, key, texts, **more: it(key, list(map(requirements, texts)), **more),
    )
    after_import("setuptools._keywords", sort_sets)
    lists = dict.fromkeys(
        ("install_requires", "setup_requires", "options.extras_require"), requirements
    )
    _change_setup_cfg({**lists, "python_requires": specifiers})


def discover_nothing() -> None:
    def patch(discovery: Any) -> None:
        discovery.ConfigDiscovery._discover_flat_layout = lambda self: None

    after_import("setuptools.discovery", patch)


def accept_absolute_paths() -> None:
    def inside(paths: list[str]) -> list[str]:
        relative = (os.path.relpath(each) if os.path.isabs(each) else each for each in paths)
        return [each for each in relative if not each.startswith("../")]

    def patch(module: Any) -> None:
        command = module.build_py
        _wrap(command, "_filter_build_files", lambda it, *given: inside(list(it(*given))))
        _wrap(command, "get_package_dir", lambda it, *given: _relative_folder(it(*given)))

    after_import("setuptools.command.build_py", patch)


def _relative_folder(folder: str) -> str:
    relative = os.path.relpath(folder) if os.path.isabs(folder) else folder
    return "" if relative == os.curdir and folder != relative else relative


def ignore_project_table() -> None:
    def without_toml(original: Any, dist: Any, filenames: Any) -> Any:
        return original(dist, filenames)[0], []

    after_import(
        "setuptools.dist",
        lambda it: _wrap(it.Distribution, "_get_project_config_files", without_toml),
    )


def expose_builtins() -> None:
    import builtins

    after_import("pyext.build_meta", lambda it: it._SCRIPT_GLOBALS.update(__builtins__=builtins))
