"""`Configuration`, which describes a package with paths relative to its own folder."""

from __future__ import annotations

import glob
import os
import runpy
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

_LISTS = ("packages", "py_modules", "ext_modules", "libraries", "data_files", "scripts", "headers")
_PATH_OPTIONS = ("include_dirs", "library_dirs", "depends", "extra_objects", "module_dirs")
find_executable = shutil.which


def get_numpy_include_dirs() -> list[str]:
    return [import_module("numpy").get_include()]


def get_info(name: str, dirs: object = None) -> dict[str, list[Any]]:
    """How to link with a library that numpy ships, such as npymath."""
    folder = os.path.join(os.path.dirname(get_numpy_include_dirs()[0]), "lib")
    paths = {"include_dirs": get_numpy_include_dirs(), "library_dirs": [folder]}
    return {**paths, "libraries": [name, "m"], "define_macros": []}


def exec_command(command: Any, **options: object) -> tuple[int, str]:
    done = subprocess.run(
        command, shell=isinstance(command, str), text=True, stdout=-1, stderr=subprocess.STDOUT
    )
    return done.returncode, done.stdout.rstrip("\n")


def is_string(value: object) -> bool:
    return isinstance(value, str)


def is_sequence(value: object) -> bool:
    return isinstance(value, (list, tuple))


def dot_join(*names: str | None) -> str:
    return ".".join(filter(None, names))


def dict_append(target: dict[str, Any], **more: Any) -> None:
    for key, value in more.items():
        is_list = is_sequence(value) and key in target
        target[key] = [*target[key], *value] if is_list else value


def _flat(items: Any) -> Iterator[Any]:
    for item in items if is_sequence(items) else [items]:
        yield from _flat(item) if is_sequence(item) else [item]


class Configuration:
    def __init__(
        self,
        package_name: str | None = None,
        parent_name: str | None = None,
        top_path: str | None = None,
        package_path: str | None = None,
        caller_level: int = 1,
        **attrs: Any,
    ) -> None:
        self.name = dot_join(parent_name, package_name)
        script = sys._getframe(caller_level).f_globals.get("__file__", "setup.py")
        self.local_path = os.path.dirname(os.path.relpath(script))
        self.top_path = top_path or self.local_path
        self.package_path = self._below(package_path) if package_path else self.local_path
        # A script at the top describes a package in a folder of that name.
        if not self.package_path and package_name and os.path.isdir(package_name):
            self.package_path = package_name
        self.path_in_package = self.name.replace(".", "/")
        self.extra = dict(attrs)
        self.package_dir: dict[str, str] = self.extra.pop("package_dir", {})
        self.include_dirs: list[str] = self.extra.pop("include_dirs", [])
        self.define_macros: list[Any] = self.extra.pop("define_macros", [])
        self.lists = {key: list(self.extra.pop(key, ())) for key in _LISTS}
        if self.name and os.path.exists(os.path.join(self.package_path, "__init__.py")):
            self.lists["packages"].append(self.name)
            self.package_dir[self.name] = self.package_path

    def __getattr__(self, name: str) -> Any:
        found = {**vars(self).get("extra", {}), **vars(self).get("lists", {})}
        if name not in found:
            raise AttributeError(f"pyext's numpy.distutils has no Configuration.{name}")
        return found[name]

    def _below(self, path: str) -> str:
        joined = os.path.join(self.local_path, path)
        return os.path.normpath(joined) if glob.glob(joined) or not os.path.exists(path) else path

    def paths(self, *patterns: Any, **options: object) -> list[Any]:
        found = []
        for each in _flat(patterns):
            if is_string(each) and glob.has_magic(each):
                found += sorted(glob.glob(self._below(each)))
            else:
                found.append(self._below(each) if is_string(each) else each)
        return found

    def set_options(self, **options: object) -> None:
        """They only chose what was printed, and what was an error."""

    def make_config_py(self, name: str = "__config__") -> None:
        """The module that would list the libraries found. pyext keeps no such list."""
        os.makedirs("build/numpy-config", exist_ok=True)
        with open(file := f"build/numpy-config/{name}.py", "w") as module:
            module.write("def get_info(name):\n    return {}\n\n\ndef show():\n    pass\n")
        self.lists["data_files"].append((self.path_in_package, [file]))

    def add_subpackage(self, name: str, path: str | None = None, standalone: bool = False) -> None:
        folder = self._below(path or name.replace(".", "/"))
        parent = dot_join("" if standalone else self.name, name.rpartition(".")[0])
        script = os.path.join(folder, "setup.py")
        names = runpy.run_path(script, run_name="subpackage") if os.path.isfile(script) else {}
        if describe := names.get("configuration"):
            inner = describe(*(parent, self.top_path)[: describe.__code__.co_argcount])
        else:
            inner = Configuration(name.rpartition(".")[2], parent, None, os.path.abspath(folder))
            inner.package_dir = dict.fromkeys(inner.package_dir, folder)
        for key, value in (inner.todict() if hasattr(inner, "todict") else inner).items():
            if key in _LISTS:
                self.lists[key] += value
            elif key == "package_dir":
                self.package_dir |= value

    def _with_paths(self, options: dict[str, Any]) -> dict[str, Any]:
        extra_info = options.pop("extra_info", None) or []
        options |= {key: self.paths(options[key]) for key in _PATH_OPTIONS if options.get(key)}
        for info in _flat(extra_info):
            dict_append(options, **info)
        dict_append(options, include_dirs=self.include_dirs)
        return options

    def add_extension(self, name: str, sources: Any, **options: Any) -> Any:
        from pyext.repairs.numpy_distutils.core import Extension

        options = self._with_paths(options)
        dict_append(options, define_macros=self.define_macros)
        self.lists["ext_modules"].append(
            Extension(dot_join(self.name, name), self.paths(sources), **options)
        )
        return self.lists["ext_modules"][-1]

    def add_library(self, name: str, sources: Any, **options: Any) -> None:
        self.lists["libraries"].append(
            (name, self._with_paths(options) | {"sources": self.paths(sources)})
        )

    def add_include_dirs(self, *folders: Any) -> None:
        self.include_dirs += self.paths(folders)

    def add_define_macros(self, macros: list[Any]) -> None:
        self.define_macros += macros

    def add_scripts(self, *files: Any) -> None:
        self.lists["scripts"] += self.paths(files)

    def add_headers(self, *files: Any) -> None:
        self.lists["headers"] += self.paths(
            [each if is_string(each) else each[1] for each in files]
        )

    def _add_data(self, file: str, folder: str | None, start: str) -> None:
        inside = os.path.relpath(os.path.dirname(file) or os.curdir, start or os.curdir)
        target = os.path.join(self.path_in_package, folder or "", inside)
        self.lists["data_files"].append((os.path.normpath(target), [file]))

    def add_data_files(self, *entries: Any) -> None:
        for entry in entries:
            is_placed = isinstance(entry, tuple) and len(entry) == 2 and is_string(entry[0])
            folder, patterns = entry if is_placed else (None, entry)
            for file in filter(is_string, self.paths(patterns)):
                self._add_data(
                    file, folder, os.path.dirname(file) if is_placed else self.local_path
                )

    def add_data_dir(self, entry: Any) -> None:
        folder, pattern = (None, entry) if is_string(entry) else entry
        for top in self.paths(pattern):
            for file in sorted(glob.glob(os.path.join(glob.escape(top), "**"), recursive=True)):
                if os.path.isfile(file) and not file.endswith((".pyc", ".o", "~")):
                    self._add_data(file, folder, top if folder else self.local_path)

    def get_version(self, file: str | None = None, variable: str | None = None) -> Any:
        for each in [file] if file else ["__version__.py", "version.py"]:
            if "version" not in self.extra and os.path.isfile(self._below(each)):
                names = runpy.run_path(self._below(each))
                keys = [variable] if variable else ["version", "__version__"]
                if found := [names[key] for key in keys if key in names]:
                    self.extra["version"] = found[0]
        return self.extra.get("version")

    def todict(self) -> dict[str, Any]:
        named = {"name": self.name, "package_dir": self.package_dir}
        named |= {"version": vars(self).get("version", "")}
        return {key: value for key, value in (named | self.lists | self.extra).items() if value}
