"""The editable_wheel command, behind PEP 660's `build_editable`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from distutils import dir_util
from distutils.command import _install_options as rows
from pyext._engine import backend, temporary, wheels
from pyext._rebuild import tracing
from pyext._rebuild.marks import watched
from setuptools import Command, errors
from setuptools.command import _editable_links as links
from setuptools.command._editable_links import (
    EditableStrategy,
    _LinkTree,
    _StaticPth,
    _TopLevelFinder,
)
from setuptools.command._editable_links import _empty_dir as _empty_dir
from setuptools.command._editable_links import _encode_pth as _encode_pth
from setuptools.command.build_py import build_py

_MODES = ("lenient", "strict", "compat", "finder")


class LinksNotSupported(errors.FileError):
    """For code that catches it."""


class editable_wheel(Command):
    description = "make a wheel that leads to the source tree (for PEP 660 hooks)"
    user_options = [
        rows.DIST_DIR,
        ("dist-info-dir=", "I", "ship this .dist-info folder instead of making one"),
        ("mode=", None, "lenient (the default), strict, compat or finder"),
    ]

    def initialize_options(self) -> None:
        self.dist_dir: Any = None
        self.dist_info_dir: Any = None
        self.project_dir: Any = None
        self.mode: Any = None

    def finalize_options(self) -> None:
        self.project_dir = self.distribution.src_root or os.curdir
        self.package_dir = self.distribution.package_dir or {}
        self.dist_dir = Path(self.dist_dir or os.path.join(self.project_dir, "dist"))
        if self.mode and self.mode.lower() not in _MODES:
            raise errors.OptionError(
                f"editable-mode is one of {', '.join(_MODES)}, not {self.mode!r}"
            )

    def run(self) -> None:
        os.makedirs(self.dist_dir, exist_ok=True)
        # The metadata and the list of outputs take in every file, and have no effect on modules.
        with watched(False):
            self._ensure_dist_info()
            bdist_wheel = self.reinitialize_command("bdist_wheel")
            bdist_wheel.ensure_finalized()
            bdist_wheel.write_wheelfile(self.dist_info_dir)
            self._create_wheel_file(bdist_wheel)

    def _ensure_dist_info(self) -> None:
        if self.dist_info_dir is None:
            dist_info = self.reinitialize_command("dist_info", output_dir=self.dist_dir)
            dist_info.ensure_finalized()
            dist_info.run()
            self.dist_info_dir = dist_info.dist_info_dir

    def _create_wheel_file(self, bdist_wheel: Any) -> Path:
        name, tag = self.get_finalized_command("dist_info").name, "-".join(bdist_wheel.get_tag())
        wheel = Path(self.dist_dir, f"{name}-0.editable-{tag}.whl")
        with temporary.Folder() as staging, temporary.Folder() as scratch:
            dir_util.copy_tree(self.dist_info_dir, Path(staging, Path(self.dist_info_dir).name))
            links.NamespaceInstaller(self.distribution, staging, name).install_namespaces()
            # Unlike a temporary folder, a lasting one lets the next install reuse compiles and
            # CMake's work. It is not build/lib, whose files end up in ordinary wheels.
            build_lib = os.path.join(self.get_finalized_command("build").build_base, "editable")
            # Other processes may be importing through the links that a strategy would renew.
            if job := tracing.Current.job:
                unpacked = job.get("staging", staging)
                tracing.report(self, *self._run_build_commands(name, unpacked, build_lib, scratch))
                wheels.write(wheel, staging, False)
                return wheel
            if backend.rebuilds_on_import() and self.distribution.has_ext_modules():
                from pyext._rebuild import editable

                outputs = editable.build(name, self.distribution, staging)
            else:
                outputs = self._run_build_commands(name, staging, build_lib, scratch)
            strategy = self._select_strategy(name, tag, build_lib)
            with strategy:
                strategy(links.StagedWheel(staging), *outputs)
                wheels.write(wheel, staging, False)
        return wheel

    def _run_build_commands(
        self, dist_name: str, unpacked_wheel: str, build_lib: str, tmp_dir: str
    ) -> tuple[list[str], dict[str, str]]:
        with watched(True):
            self._configure_build(dist_name, unpacked_wheel, build_lib, tmp_dir)
            self._run_build_subcommands()
        for kind in ("headers", "scripts", "data"):
            self._run_install(kind)
        return self._collect_build_outputs()

    def _configure_build(
        self, name: str, unpacked_wheel: str, build_lib: str, tmp_dir: str
    ) -> None:
        fresh = self.reinitialize_command
        fresh("egg_info", True, egg_base=tmp_dir, ignore_egg_info_in_manifest=True)
        build, install = fresh("build", True), fresh("install", True)
        for kind in ("lib", "purelib", "platlib"):
            setattr(build, f"build_{kind}", build_lib)
            setattr(install, f"install_{kind}", unpacked_wheel)
        for kind in ("headers", "scripts", "data"):
            setattr(install, f"install_{kind}", os.path.join(unpacked_wheel, f"{name}.data", kind))
        build.build_scripts = install.install_scripts
        command = self.distribution.get_command_obj
        command("build_scripts").executable = "python"
        command("install_scripts").no_ep = True
        command("build_py").compile = False
        beside = Path(self.dist_info_dir).parent.glob("*.egg-info")
        command("build_py").existing_egg_info_dir = next(map(str, beside), None)
        self._set_editable_mode()
        build.ensure_finalized()
        install.ensure_finalized()

    def _set_editable_mode(self) -> None:
        command = self.distribution.get_command_obj
        for step in map(command, command("build").get_sub_commands()):
            for switch in [s for s in ("editable_mode", "inplace") if hasattr(step, s)][:1]:
                setattr(step, switch, True)

    def _run_build_subcommands(self) -> None:
        for name in self.get_finalized_command("build").get_sub_commands():
            is_custom = (
                name == "build_py" and type(self.get_finalized_command(name)) is not build_py
            )
            try:
                self.run_command(name)
            except Exception as error:
                # Many expect files in build_lib, where an editable install puts none.
                if not is_custom:
                    raise
                self.warn(f"going on without the script's build_py, which failed: {error!r}")

    def _run_install(self, category: str) -> None:
        # There is no `has_data` unless a script adds it, so, as in setuptools, data_files stay out.
        if getattr(self.distribution, f"has_{category}", bool)():
            self.run_command(f"install_{category}")

    def _collect_build_outputs(self) -> tuple[list[str], dict[str, str]]:
        outputs: list[str] = []
        sources: dict[str, str] = {}
        for name in self.get_finalized_command("build").get_sub_commands():
            step = self.get_finalized_command(name)
            outputs += getattr(step, "get_outputs", list)() or ()
            sources |= getattr(step, "get_output_mapping", dict)() or {}
        return outputs, sources

    def _select_strategy(self, name: str, tag: str, build_lib: Any) -> EditableStrategy:
        dist, mode = self.distribution, (self.mode or "lenient").lower()
        if mode == "strict":
            tree = Path(self.project_dir, "build", f"__editable__.{name}-{tag}")
            return _LinkTree(dist, name, tree, build_lib)
        if mode == "compat":
            return _StaticPth(dist, name, [Path(self.project_dir, self.package_dir.get("", "."))])
        has_one_root = mode == "lenient" and list(self.package_dir) == [""]
        if has_one_root and (folders := backend.import_folders(links.layout_of(dist))):
            return _StaticPth(dist, name, [*map(Path, folders)])
        finder = _TopLevelFinder(dist, name)
        finder.prefers_paths = mode != "finder"
        return finder
