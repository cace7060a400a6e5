"""The files through which an editable wheel leads to the source tree."""

from __future__ import annotations

import io
import os
from pathlib import Path

from distutils import dir_util, file_util, log
from distutils._hooks import stock
from pyext._attempt import original
from pyext._engine import backend
from setuptools import _normalization, namespaces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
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


def _encode_pth(content: str) -> bytes:
    with io.TextIOWrapper(encoded := io.BytesIO(), namespaces.PTH_ENCODING) as text:
        print(content, end="", file=text, flush=True)
        return encoded.getvalue()


def _pth_member(name: str, lines: Iterable[object]) -> tuple[str, bytes]:
    return f"__editable__.{name}.pth", _encode_pth("".join(f"{line}\n" for line in lines))


def _empty_dir(dir_: Any) -> Any:
    if os.path.isdir(dir_):
        dir_util.remove_tree(dir_)
    os.makedirs(dir_)
    return dir_


class StagedWheel:
    """The writing half of a `WheelFile`, for a folder that is archived afterwards."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def writestr(self, member: Any, data: str | bytes, compress_type: object = None) -> None:
        target = self._place(getattr(member, "filename", member))
        with open(target, "wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)

    def write(self, filename: Any, arcname: Any = None, compress_type: object = None) -> None:
        file_util.copy_file(filename, self._place(arcname or filename))

    def write_files(self, base_dir: Any) -> None:
        dir_util.copy_tree(base_dir, self._folder)

    def _place(self, name: Any) -> str:
        # Read as if the folder were the root, so that no name leads out of it.
        target = self._folder + os.path.normpath(os.path.join("/", name))
        os.makedirs(os.path.dirname(target), exist_ok=True)
        return target


class EditableStrategy:
    """Adds the members that lead to the sources, when called with `(wheel, files, mapping)`.

    Scripts import, wrap and subclass the strategies, so these have setuptools' private names.
    """

    def __init__(self, dist: Any, name: str) -> None:
        self.dist, self.name = dist, name

    def __call__(self, wheel: Any, files: list[str], mapping: dict[str, str]) -> None:
        raise NotImplementedError

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


class _StaticPth(EditableStrategy):
    def __init__(self, dist: Any, name: str, path_entries: list[Any]) -> None:
        EditableStrategy.__init__(self, dist, name)
        self.path_entries = path_entries

    def __call__(self, wheel: Any, files: list[str], mapping: dict[str, str]) -> None:
        wheel.writestr(
            *_pth_member(
                self.name, (original(os.path.realpath(entry)) for entry in self.path_entries)
            )
        )


class _LinkTree(_StaticPth):
    def __init__(self, dist: Any, name: str, auxiliary_dir: Any, build_lib: Any) -> None:
        self.auxiliary_dir, self.build_lib = Path(auxiliary_dir), Path(build_lib)
        _StaticPth.__init__(self, dist, name, [self.auxiliary_dir])

    def __call__(self, wheel: Any, files: list[str], mapping: dict[str, str]) -> None:
        tree = os.path.realpath(self.auxiliary_dir)
        backend.make_link_tree(tree, str(self.build_lib), files, mapping)
        log.info("the install links to the sources through %s, which must stay", tree)
        _StaticPth.__call__(self, wheel, files, mapping)


class _TopLevelFinder(EditableStrategy):
    """An import hook; but plain paths where the layout allows, which type checkers can follow."""

    prefers_paths = True

    def __call__(self, wheel: Any, files: list[str], mapping: dict[str, str]) -> None:
        for member in self.get_implementation():
            wheel.writestr(*member)

    def template_vars(self) -> tuple[str, str, dict[str, str], dict[str, list[str]]]:
        """Return the hook's module, its title, where each name is, and no namespaces."""
        title = f"__editable__.{self.name}.finder"
        found = backend.import_locations(layout_of(self.dist))
        locations = {name: original(place) for name, place in found.items()}
        return _normalization.safe_identifier(title), title, locations, {}

    def get_implementation(self) -> Iterator[tuple[str, bytes]]:
        is_free = self.prefers_paths and stock(self, "template_vars")
        if is_free and (folders := backend.import_folders(layout_of(self.dist))):
            yield _pth_member(self.name, map(original, folders))
            return
        module, _, locations, _ = self.template_vars()
        source = Path(__file__).with_name("_editable_finder.py").read_bytes()
        yield f"{module}.py", source + f"\n\nMAPPING.update({locations!a})\n".encode()
        yield _pth_member(self.name, [f"import {module}; {module}.install()"])


class NamespaceInstaller(namespaces.DevelopInstaller):
    def __init__(self, dist: Any, staging: str, name: str) -> None:
        folder = os.path.join(dist.src_root or "", (dist.package_dir or {}).get("", ""))
        self.distribution, self.outputs = dist, []
        self.egg_path = original(os.path.realpath(folder))
        self.egg_link = os.path.join(staging, f"{name}.egg-link")
