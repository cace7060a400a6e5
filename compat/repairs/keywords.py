"""What older releases of setuptools accepted in a project's description."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from pyext._engine import checks, config, repairs
from pyext.repairs import after_import

# As they are before any repair wraps them.
_strict_version, _strict_specifiers = config.accept_version, config.accept_specifiers
_strict_requirements = config.accept_requirements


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


def _valid_version(text: str) -> str:
    """`v2.5.0-4-g1a2b3c4` gives `2.5.0+4.g1a2b3c4`. Text without a release stays invalid."""
    found = re.fullmatch(
        r"(?is)\s*(?:[a-z]+[-_ ])?v?(\d+(?:(?:\.\d+)+|\b)"
        r"(?:[._-]?(?:alpha|beta|preview|pre|dev|rc|a|b|c)\d*(?![a-z\d]))?)(.*)",
        text,
    )
    if not found or _is_accepted(_strict_version, text):
        return text
    return "+".join(filter(None, (found[1], ".".join(re.findall("[A-Za-z0-9]+", found[2])))))


def accept_any_version() -> None:
    def accepted(version: str) -> str:
        if _is_accepted(_strict_version, version):
            return version
        return _valid_version(checks.sdist_record().version or version)

    _wrap(config, "accept_version", lambda it, key, text, **more: it(key, accepted(text), **more))
    _change_setup_cfg({"version": accepted})


def _valid_clause(clause: str) -> str:
    """What the old parser made of it, where PEP 440 can say that. Else it stays, and is refused.

    That parser compared versions piece by piece. A word came before any number, and `*` or a word
    up to "final" came before the release itself.
    """
    clause = re.sub(r"^([<>!~])==", r"\1=", clause.replace("=>", ">=").replace("=<", "<="))
    found = re.fullmatch(r"([<>]=?|!=)\s*(?:v?(\d+(?:\.\d+)*)(\.?\*|[a-z])|[a-z]+)", clause)
    if not found or _is_accepted(_strict_specifiers, clause):
        return clause
    comparison, release, rest = found.groups()
    if not release:
        return clause if comparison.startswith("<") else ""
    if comparison == "!=":
        return f"!={release}.*" if "*" in rest else ""
    if rest > "final":
        return (">" if comparison.startswith(">") else "<=") + release
    return (">=" if comparison.startswith(">") else "<") + release


def accept_old_specifiers() -> None:
    def specifiers(text: str) -> str:
        if _is_accepted(_strict_specifiers, text):
            return text
        return ",".join(filter(None, (_valid_clause(each.strip()) for each in text.split(","))))

    def requirement(line: str) -> str:
        if _is_accepted(_strict_requirements, [line]):
            return line
        if link := re.fullmatch(
            r"\s*(?:-e\s+)?([\w+]+://\S+#egg=([A-Za-z]\w*(?:-[A-Za-z]\w*)*))", line
        ):
            return f"{link[2]} @ {link[1]}"
        found = re.match(r"\s*([\w.-]+\s*(?:\[.*?\])?)\s*\(?([<>=!~][^;#)]*)\)?(.*)", line)
        return f"{found[1]}{specifiers(found[2])} {found[3]}".strip() if found else line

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


def _pyproject(dist: Any) -> dict[str, Any]:
    file = os.path.join(dist.src_root or "", "pyproject.toml")
    return config.read_toml(file) if os.path.isfile(file) else {}


def _ships_no_modules(dist: Any, folders: list[str], modules: list[str]) -> bool:
    """Whether a project that records nothing was plainly written before there was discovery."""
    if "project" in _pyproject(dist) or dist.entry_points:
        return False
    sources = modules + [file for each in folders for file in repairs.project_files(each, [".py"])]
    has_package = any(os.path.isfile(os.path.join(each, "__init__.py")) for each in folders)
    return not sources or (not has_package and bool(dist.scripts or dist.data_files))


def discover_as_recorded() -> None:
    def discover(original: Any, self: Any) -> None:
        from setuptools import discovery

        packages = discovery.FlatLayoutPackageFinder.find(self._root_dir)
        modules = discovery.FlatLayoutModuleFinder.find(self._root_dir)
        tops = discovery.remove_nested_packages(packages)
        folders = [os.path.join(self._root_dir, each) for each in tops]
        if (recorded := checks.sdist_record().top_level) is not None:
            self.dist.packages = [each for each in packages if each.partition(".")[0] in recorded]
            self.dist.py_modules = [each for each in modules if each in recorded]
        elif not _ships_no_modules(self.dist, folders, modules):
            original(self)

    after_import(
        "setuptools.discovery",
        lambda it: _wrap(it.ConfigDiscovery, "_discover_flat_layout", discover),
    )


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


def _names_in(requirements: Any) -> set[str]:
    names = (re.split(r"[^\w.-]", str(each).strip())[0] for each in requirements or ())
    return {re.sub(r"[-_.]+", "-", each).lower() for each in names}


def _says_as_much(dist: Any, document: dict[str, Any]) -> bool:
    """Whether setup() and setup.cfg have all in pyproject.toml that decides what is installed."""
    table, extras = document.get("project"), dist.extras_require or {}
    if not isinstance(table, dict) or "setuptools" in document.get("tool", {}):
        return False
    name, version = dist.metadata.name, dist.metadata.version
    groups = dict(table.get("entry-points", {}))
    groups |= {"console_scripts": table.get("scripts"), "gui_scripts": table.get("gui-scripts")}
    return bool(
        name
        and _names_in([name]) == _names_in([table.get("name", name)])
        and ("version" not in table or version)
        and _names_in(table.get("dependencies")) <= _names_in(dist.install_requires)
        and _names_in(table.get("optional-dependencies")) <= _names_in(extras)
        and all(each in str(dist.entry_points) for some in groups.values() for each in some or ())
    )


def ignore_project_table() -> None:
    def apply(original: Any, dist: Any, file: Any, *rest: Any) -> Any:
        return dist if _says_as_much(dist, config.read_toml(file)) else original(dist, file, *rest)

    after_import(
        "setuptools.config.pyprojecttoml", lambda it: _wrap(it, "apply_configuration", apply)
    )


def accept_licence_classifiers() -> None:
    def finalize(original: Any, dist: Any) -> None:
        classifiers, dist.metadata.classifiers = dist.metadata.classifiers, []
        try:
            original(dist)
        finally:
            dist.metadata.classifiers = classifiers

    after_import(
        "setuptools.dist",
        lambda it: _wrap(it.Distribution, "_finalize_license_expression", finalize),
    )


def expose_builtins() -> None:
    import builtins

    after_import("pyext.build_meta", lambda it: it._SCRIPT_GLOBALS.update(__builtins__=builtins))
