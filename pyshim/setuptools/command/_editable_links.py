"""The files through which an editable wheel leads to the source tree."""

from __future__ import annotations

import os

from pyext._engine import backend
from setuptools import _normalization, namespaces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def layout_of(dist: Any) -> dict[str, Any]:
    prefix = f"{dist.ext_package}." if dist.ext_package else ""
    extensions = [prefix + ext.name.replace("/", ".") for ext in dist.ext_modules or ()]
    return {
        "root": dist.src_root or os.curdir,
        "package_dir": dist.package_dir,
        "packages": [package.replace("/", ".") for package in dist.packages or ()],
        "modules": [*(dist.py_modules or ()), *extensions],
    }


def write_pth(staging: str, name: str, lines: list[str]) -> None:
    file = os.path.join(staging, f"__editable__.{name}.pth")
    with open(file, "w", encoding=namespaces.PTH_ENCODING) as pth:
        pth.writelines(f"{line}\n" for line in lines)


def write_finder(staging: str, name: str, layout: dict[str, Any]) -> None:
    module = _normalization.safe_identifier(f"__editable__.{name}.finder")
    with open(os.path.join(os.path.dirname(__file__), "_editable_finder.py"), "rb") as template:
        source = template.read()
    with open(os.path.join(staging, f"{module}.py"), "wb") as finder:
        finder.write(
            source + f"\n\nMAPPING.update({backend.import_locations(layout)!a})\n".encode()
        )
    write_pth(staging, name, [f"import {module}; {module}.install()"])


class NamespaceInstaller(namespaces.DevelopInstaller):
    def __init__(self, dist: Any, staging: str, name: str) -> None:
        folder = os.path.join(dist.src_root or "", (dist.package_dir or {}).get("", ""))
        self.distribution, self.outputs = dist, []
        self.egg_path = os.path.realpath(folder)
        self.egg_link = os.path.join(staging, f"{name}.egg-link")
