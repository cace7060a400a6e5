"""The bdist_wheel command."""

from __future__ import annotations

import os
import sys

from distutils import dir_util, util
from distutils._log import say_written
from distutils.command import _install_options as rows
from distutils.command import _staging
from pyext import _checks, _engine
from pyext._engine import wheels
from setuptools import Command, __version__
from setuptools._normalization import safer_name
from setuptools.command import _wheel_shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PY_LIMITED_API_PATTERN = r"cp3\d"
ZIP_STORED, ZIP_DEFLATED = 0, 8
setuptools_major_version = int(__version__.partition(".")[0])
_GENERATOR = f"pyext ({_engine.version})"
safe_version = wheels.lenient_version


def _interpreter(with_abi: bool = False) -> dict[str, Any]:
    facts = {"minor": sys.version_info.minor, "abiflags": sys.abiflags}
    if with_abi:  # A pure wheel does not pay for loading sysconfig.
        import sysconfig

        facts |= {"soabi": sysconfig.get_config_var("SOABI"), "platform": util.get_platform()}
    return facts | {"is_32_bit": sys.maxsize < 2**32}


def safer_version(version: str) -> str:
    return safe_version(version).replace("-", "_")


def python_tag() -> str:
    return "py3"


def get_platform(archive_root: str | None) -> str:
    return wheels.platform_tag(util.get_platform(), _interpreter()["is_32_bit"])


def get_abi_tag() -> str:
    return wheels.abi_tag(_interpreter(with_abi=True))


def get_flag(var: str, fallback: bool, expected: bool = True, warn: bool = True) -> bool:
    import sysconfig

    found = sysconfig.get_config_var(var)
    return fallback if found is None else found == expected


class bdist_wheel(Command):
    description = "make a wheel"
    supported_compressions = {"stored": ZIP_STORED, "deflated": ZIP_DEFLATED}
    user_options = [
        ("bdist-dir=", "b", rows.STAGING_HELP),
        rows.PLAT_NAME,
        rows.KEEP_TEMP,
        rows.DIST_DIR,
        rows.SKIP_BUILD,
        rows.RELATIVE,
        *rows.OWNERSHIP,
        ("universal", None, "tag a pure wheel py2.py3"),
        ("compression=", None, "deflated (the default) or stored"),
        ("python-tag=", None, "the Python tag of a pure wheel (default: py3)"),
        ("build-number=", None, "a build tag, starting with a digit"),
        ("py-limited-api=", None, "tag the wheel abi3, from this Python on, such as cp310"),
        ("dist-info-dir=", None, "ship this .dist-info folder instead of making one"),
    ]
    boolean_options = ["keep-temp", "skip-build", "relative", "universal"]
    _ensure_relative = staticmethod(dir_util.ensure_relative)

    def initialize_options(self) -> None:
        self.bdist_dir: Any = None
        self.dist_dir: Any = None
        self.egginfo_dir: Any = None
        self.root_is_pure: Any = None
        self.py_limited_api: Any = False
        self.compression: str | int = "deflated"
        self.plat_name = self.plat_tag = self.dist_info_dir = self.build_number = None
        self.owner = self.group = None
        self.keep_temp = self.skip_build = self.relative = self.universal = False
        self.data_dir, self.format, self.python_tag = "", "zip", python_tag()
        self.plat_name_supplied = False

    def finalize_options(self) -> None:
        dist = self.distribution
        _staging.choose_folder(self, "wheel")
        if self.dist_info_dir is None:
            self.get_finalized_command("egg_info")  # It puts its tags on the version.
        self.data_dir = f"{self.wheel_dist_name}.data"
        self.plat_name_supplied = bool(self.plat_name)
        shared = ((name, name) for name in ("dist_dir", "plat_name", "skip_build"))
        self.set_undefined_options("bdist", *shared)
        self.root_is_pure = not (dist.has_ext_modules() or dist.has_c_libraries())
        self._validate_py_limited_api()
        self._pyext_apply_old_options()

    def _validate_py_limited_api(self) -> None:
        if self.py_limited_api:
            wheels.check_limited_api(str(self.py_limited_api), _interpreter())

    def _pyext_apply_old_options(self) -> None:
        _, universal = self.distribution.get_option_dict("wheel").get("universal", ("", ""))
        if str(universal).strip().lower() in ("1", "true", "yes"):
            self.universal = True

    def _pyext_stem(self) -> str:
        # Scripts replace these two functions to keep a spelling.
        dist = self.distribution
        return f"{safer_name(dist.get_name())}-{safer_version(str(dist.get_version()))}"

    @property
    def wheel_dist_name(self) -> str:
        if self.build_number is None:
            return self._pyext_stem()
        wheels.check_build_number(str(self.build_number))
        return f"{self._pyext_stem()}-{self.build_number}"

    @property
    def license_paths(self) -> Any:
        return self.distribution.metadata.license_files or ()

    def get_tag(self) -> tuple[str, str, str]:
        names = "root_is_pure", "universal", "python_tag", "plat_name", "plat_name_supplied"
        request = {name: getattr(self, name) or False for name in names}
        request |= {"plat_name": self.plat_name, "py_limited_api": self.py_limited_api or None}
        python, abi, platform = wheels.choose_tag(request, _interpreter(not self.root_is_pure))
        is_fixed = self.root_is_pure or self.py_limited_api
        return python, abi if is_fixed else str(get_abi_tag()).lower(), platform

    def run(self) -> None:
        self._pyext_build_for_wheel()
        path = self._pyext_archive_in_place() or self._pyext_stage_and_archive()
        say_written(path)
        made = "bdist_wheel", "{}.{}".format(*sys.version_info), path
        getattr(self.distribution, "dist_files", []).append(made)

    def _pyext_build_for_wheel(self) -> None:
        dist = self.distribution
        scripts = self.reinitialize_command("build_scripts")
        scripts.executable, scripts.force = "python", True  # Installers rewrite `#!python`.
        # Creating build_ext imports Cython, if that is installed.
        mentioned = (*dist.cmdclass, *dist.command_obj, *dist.command_options)
        if dist.has_ext_modules() or "build_ext" in mentioned:
            self.reinitialize_command("build_ext").inplace = False
        if not self.skip_build:
            self.run_command("build")

    def _pyext_archive_in_place(self) -> str | None:
        if sources := _wheel_shortcut.sources(self):
            path, is_stored = self._pyext_wheel_path(), self._zip_compression() == ZIP_STORED
            os.makedirs(self.dist_dir, exist_ok=True)
            if wheels.write_direct(path, sources, is_stored, _checks.facts(self.distribution)):
                self.distribution.command_obj = _wheel_shortcut.CommandsAfterwards(self)
                return path
        return None

    def _pyext_stage_and_archive(self) -> str:
        _staging.begin(self)
        install = self._pyext_configure_install()
        self.run_command("install")
        path = self._pyext_wheel_path()
        self._pyext_stage_dist_info()
        root = _staging.archive_root(self, install)
        _checks.check_staged(self.distribution, root)
        self._pyext_write_archive(path, root)
        _staging.finish(self)
        return path

    def _pyext_wheel_path(self) -> str:
        return os.path.join(
            self.dist_dir, "-".join((self.wheel_dist_name, *self.get_tag())) + ".whl"
        )

    def _pyext_dist_info_name(self) -> str:
        return f"{self._pyext_stem()}.dist-info"

    def _pyext_folder_for(self, kind: str) -> str:
        """Return where in the wheel the files of one of install's destinations go."""
        at_top = "purelib" if self.root_is_pure else "platlib"
        return "" if kind == at_top else os.path.join(self.data_dir, kind)

    def _pyext_configure_install(self) -> Any:
        install = _staging.prepare_install(self)
        install.compile = False
        self.reinitialize_command("install_scripts").no_ep = True  # Installers write those.
        for kind in ("purelib", "platlib", "headers", "scripts", "data"):
            setattr(install, f"install_{kind}", self._pyext_folder_for(kind))
        return install

    def _pyext_stage_dist_info(self) -> None:
        self.set_undefined_options("install_egg_info", ("target", "egginfo_dir"))
        folder = os.path.join(self.bdist_dir, self._pyext_dist_info_name())
        if self.dist_info_dir:
            dir_util.copy_tree(self.dist_info_dir, folder)
            dir_util.remove_tree(self.egginfo_dir)
        else:
            self.egg2dist(self.egginfo_dir, folder)
        self.write_wheelfile(folder)

    def egg2dist(self, egginfo_path: str, distinfo_path: str) -> None:
        wheels.egg_info_to_dist_info(egginfo_path, distinfo_path, list(self.license_paths))

    def _pyext_description(self, generator: str = _GENERATOR) -> str:
        build = None if self.build_number is None else str(self.build_number)
        return wheels.describe(generator, str(self.root_is_pure), build, self.get_tag())

    def write_wheelfile(self, wheelfile_base: str, generator: str = _GENERATOR) -> None:
        text = self._pyext_description(generator)
        with open(os.path.join(wheelfile_base, "WHEEL"), "wb") as file:
            file.write(text.encode())

    def _pyext_write_archive(self, path: str, staging: str) -> None:
        compression = self._zip_compression()
        os.makedirs(self.dist_dir, exist_ok=True)
        if wheel_file := _wheel_shortcut.patched_wheel_file():
            from setuptools.command import _wheel_file

            _wheel_file.write(wheel_file, path, staging, compression)
        else:
            wheels.write(path, staging, compression == ZIP_STORED)

    def _zip_compression(self) -> int:
        for name, method in self.supported_compressions.items():
            if self.compression in (name, method):
                return method
        raise ValueError(f"--compression must be stored or deflated, not {self.compression!r}")
