"""What old scripts want of pip: to read their requirements files, and to install packages."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from pyext._engine import installed, repairs, standards
from pyext.repairs import after_import, new_module
from pyext.repairs import restore as restore_names

# Options of `pip install` that change neither what is installed nor where it comes from.
_IDLE_OPTIONS = re.compile(
    r"-[qvU]+|--(quiet|verbose|upgrade|user|no-cache(-dir)?|disable-pip-version-check|no-input"
    r"|no-warn-script-location|prefer-binary|break-system-packages)"
)


class InstallRequirement:
    def __init__(self, line: str, comes_from: str | None = None) -> None:
        from pkg_resources import Requirement

        self.requirement, self.comes_from = line, comes_from
        self.editable = self.is_editable = line.startswith(("-e", "--editable"))
        line = line.partition(" ")[2].strip() if self.editable else line
        is_link = re.match(r"[\w+]+://|[./]", line)
        self.url = self.link = line if is_link else None
        named = re.search(r"[#&]egg=([^&]+)", line)
        wanted, _, marker = ((named[1] if named else "") if is_link else line).partition(";")
        self.req: Any = Requirement.parse(wanted) if wanted else None
        self.markers = marker.strip() or None
        self.name = self.req and self.req.name
        self.specifier = self.req and self.req.specifier
        self.extras = self.req.extras if self.req else ()

    @classmethod
    def from_line(cls, line: str, comes_from: str | None = None) -> InstallRequirement:
        return cls(line, comes_from)

    def match_markers(self, *extras: object) -> bool:
        from pkg_resources import evaluate_marker

        return not self.markers or bool(evaluate_marker(self.markers))

    def __str__(self) -> str:
        return str(self.req or self.url)


def parse_requirements(
    filename: str, *arguments: object, **options: object
) -> Iterator[InstallRequirement]:
    with open(filename, encoding="utf-8-sig") as file:
        lines = file.read().replace("\\\n", " ").splitlines()
    for line in filter(None, (re.sub(r"(^|\s)#.*", "", each).strip() for each in lines)):
        if included := re.match(r"(?:-r|--requirement)[= ]*(.+)", line):
            yield from parse_requirements(os.path.join(os.path.dirname(filename), included[1]))
        elif not line.startswith("-") or line.startswith(("-e", "--editable")):
            yield InstallRequirement(line.partition(" --")[0].strip(), f"-r {filename}")


class PipSession:
    def __init__(self, *arguments: object, **options: object) -> None:
        pass


def _main(arguments: list[str]) -> int:
    import subprocess

    return subprocess.call([sys.executable, "-m", "pip", *arguments])


def _installed_distributions(*arguments: object, **options: object) -> list[Any]:
    import pkg_resources

    return list(pkg_resources.working_set)


def _add_old_modules(pip: Any) -> None:
    names = {"parse_requirements": parse_requirements, "InstallRequirement": InstallRequirement}
    for name in "pip.req", "pip.req.req_file", "pip.req.req_install":
        new_module(name, **names)
    new_module("pip.download", PipSession=PipSession)
    restore_names(pip, main=_main, get_installed_distributions=_installed_distributions)


def _add_to_internals(internals: Any) -> None:
    new_module("pip._internal.download", PipSession=PipSession)
    restore_names(internals, main=_main)


def restore() -> None:
    if importlib.util.find_spec("pip") is None:
        new_module("pip", __version__="9.0.3")
    after_import("pip", _add_old_modules)
    after_import("pip._internal", _add_to_internals)
    for name in "pip._internal.req", "pip._internal.req.req_file":
        after_import(name, lambda module: setattr(module, "parse_requirements", parse_requirements))
    after_import(
        "pip._internal.utils.misc",
        lambda module: restore_names(module, get_installed_distributions=_installed_distributions),
    )


def _asked_of_child() -> list[str] | None:
    """If this process is `python -m pip install` for packages from the usual index: which."""
    found = re.search(r"\0-m\0?pip\0(.*)", "\0".join(sys.orig_argv), re.DOTALL)
    words = iter(
        [w for w in found[1].split("\0") if not _IDLE_OPTIONS.fullmatch(w)] if found else ()
    )
    if next(words, None) != "install":
        return None
    asked: list[InstallRequirement] = []
    try:
        for word in words:
            is_file = word in ("-r", "--requirement")
            asked += parse_requirements(next(words, "")) if is_file else [InstallRequirement(word)]
    except (OSError, ValueError):
        return None
    if any(each.link or not each.req or os.path.isfile(each.requirement) for each in asked):
        return None
    lines = [str(each) for each in asked if each.match_markers()]
    return None if any(standards.requirement_fields(each)[3] for each in lines) else lines


def note_child() -> None:
    """This process has found no pip. If it was to install something, a repair can."""
    if (asked := _asked_of_child()) is not None:
        unmet = installed.unmet(installed.to_install(asked), sys.path)
        for requirement in unmet:
            repairs.suggest("requirement", requirement)
        if not unmet:
            repairs.suggest("pip-child", "")


def answer_child() -> None:
    """End this process with success if it is to install only what is there."""
    asked = _asked_of_child()
    if asked is not None and not installed.unmet(installed.to_install(asked), sys.path):
        os._exit(0)
