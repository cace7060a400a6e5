"""Sets a distribution's attributes from a pyproject.toml whose directives are resolved."""

from __future__ import annotations

import os

from pyext._engine import config as engine
from setuptools import _static
from setuptools.config._applying import WorkingDirectory, assign
from setuptools.warnings import SetuptoolsWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _typeshed import StrPath

# The metadata attributes that can hold each field of [project].
_METADATA_OF = {
    "description": ["description"],
    "readme": ["long_description"],
    "requires-python": ["python_requires"],
    "license": ["license_expression", "license"],
    "authors": ["author", "author_email"],
    "maintainers": ["maintainer", "maintainer_email"],
    "keywords": ["keywords"],
    "classifiers": ["classifiers"],
    "urls": ["project_urls"],
}
_SCRIPT_GROUPS = {"scripts": "console_scripts", "gui-scripts": "gui_scripts"}
# The metadata has copies of these, which `_finalize_requires` makes.
_REQUIREMENTS = {"dependencies": "install_requires", "optional-dependencies": "extras_require"}
_STATIC_LISTS = ("obsoletes", "platforms", "provides")


def apply(dist: Any, config: dict[str, Any], filename: StrPath) -> Any:
    if not config:
        return dist
    root = os.path.dirname(filename) or os.curdir
    tools = config.get("tool", {})
    _apply_project(dist, config.get("project", {}), root)
    _apply_tool(dist, tools.get("setuptools", {}))
    _apply_command_options(dist, tools.get("distutils", {}), str(filename))
    with WorkingDirectory(root):
        for step in ("requires", "license_expression", "license_files"):
            getattr(dist, f"_finalize_{step}")()
    return dist


def json_compatible_key(key: str) -> str:
    return key.replace("-", "_").lower()


def fields_outside(dist: Any) -> dict[str, Any]:
    """Return, for each field of [project], what `setup()` or setup.cfg gave, or None."""
    fields = {field: getattr(dist, name, None) for field, name in _REQUIREMENTS.items()}
    for field, names in _METADATA_OF.items():
        values = (getattr(dist.metadata, name, None) for name in names)
        fields[field] = next((value for value in values if value is not None), None)
    if fields["requires-python"] is None:
        fields["requires-python"] = getattr(dist, "python_requires", None)
    groups = dict(dist.entry_points) if hasattr(dist.entry_points, "items") else {}
    fields |= {field: groups.pop(group, None) for field, group in _SCRIPT_GROUPS.items()}
    return fields | {"entry-points": groups}


def _set(dist: Any, attribute: str, value: Any) -> None:
    is_metadata = hasattr(dist.metadata, attribute) and attribute not in _REQUIREMENTS.values()
    if is_metadata:
        assign(dist.metadata, attribute, value)
    else:
        setattr(dist, attribute, value)


def _apply_project(dist: Any, project: dict[str, Any], root: str) -> None:
    if not project:
        return
    given = [field for field, value in fields_outside(dist).items() if value]
    attributes = engine.project_attributes(project, given, root, dist._referenced_files)
    _warn_of_replaced(dist, attributes)
    if attributes.get("python_requires") is not None:
        attributes["python_requires"] = _static.SpecifierSet(attributes["python_requires"])
    elif "python_requires" in attributes:
        vars(dist.metadata).pop("python_requires", None)
    for attribute, value in attributes.items():
        _set(dist, attribute, value)


def _warn_of_replaced(dist: Any, attributes: dict[str, Any]) -> None:
    replaced = {
        f: name
        for f, name in _REQUIREMENTS.items()
        if name in attributes and getattr(dist, name, None)
    }
    if attributes.get("license_expression") is not None and dist.metadata.license:
        replaced["license"] = "license"
    for field, name in replaced.items():
        SetuptoolsWarning.emit(f"{name} is overwritten by project.{field} of pyproject.toml")


def _apply_tool(dist: Any, tool: dict[str, Any]) -> None:
    for key, value in tool.items():
        attribute = "scripts" if key == "script-files" else json_compatible_key(key)
        if attribute == "ext_modules":
            value = [*(dist.ext_modules or ()), *map(_extension, value)]
        _set(dist, attribute, value)
        if attribute in _STATIC_LISTS:
            setattr(dist.metadata, attribute, _static.List(getattr(dist.metadata, attribute)))


def _extension(table: dict[str, Any]) -> Any:
    from setuptools.extension import Extension

    options = {json_compatible_key(key): value for key, value in table.items()}
    options["define_macros"] = [tuple(macro) for macro in table.get("define-macros", ())]
    return Extension(**options)


def _apply_command_options(dist: Any, commands: dict[str, Any], origin: str) -> None:
    for command, options in commands.items():
        stored = dist.command_options.setdefault(json_compatible_key(command), {})
        stored.update({json_compatible_key(key): (origin, options[key]) for key in options})
