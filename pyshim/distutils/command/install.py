"""The install command: chooses the destinations, and runs the install_* steps."""

from __future__ import annotations

import os
import site

from distutils import file_util, log, util
from distutils.command import _install_options as rows
from distutils.command import _install_schemes
from distutils.core import Command
from distutils.errors import DistutilsOptionError, DistutilsPlatformError
from pyext._engine import installs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

HAS_USER_SITE = True
USER_BASE, USER_SITE = site.USER_BASE, site.USER_SITE
INSTALL_SCHEMES = _install_schemes.OF_OTHER_SYSTEMS | installs.schemes()
WINDOWS_SCHEME = INSTALL_SCHEMES["nt"]
SCHEME_KEYS = ("purelib", "platlib", "headers", "scripts", "data")

_FOLDERS = ("lib", *SCHEME_KEYS)
_UNSET = (
    "prefix", "exec_prefix", "home", "root", "install_base", "install_platbase", "install_layout",
    "compile", "optimize", "extra_path", "build_base", "build_lib", "record",
    *(f"install_{name}" for name in _FOLDERS),
)  # fmt: skip


class install(Command):
    description = "copy the built project to where Python finds it"
    user_options = [
        ("prefix=", None, "install below this folder, laid out like /usr"),
        ("exec-prefix=", None, "the same, for compiled files"),
        ("home=", None, "install below this folder, in lib/python and bin"),
        ("install-base=", None, "the value of {base} in the folders given below"),
        ("install-platbase=", None, "the value of {platbase} in them"),
        rows.ROOT,
        ("install-purelib=", None, "where the modules of a pure project go"),
        ("install-platlib=", None, "where the modules of a project with extensions go"),
        ("install-lib=", None, "where modules go in either case"),
        ("install-headers=", None, "where C headers go"),
        ("install-scripts=", None, "where scripts go"),
        ("install-data=", None, "where data files go"),
        *rows.BYTECODE,
        rows.FORCE,
        rows.SKIP_BUILD,
        ("record=", None, "list the installed files in this file"),
        ("user", None, "install for this user only"),
        ("install-layout=", None, "deb for Debian's dist-packages, or unix"),
    ]
    boolean_options = ["compile", "force", "skip-build", "user"]
    negative_opt = {"no-compile": "compile"}
    config_vars: Any = _install_schemes.Variables()

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def initialize_options(self) -> None:
        vars(self).update(dict.fromkeys(_UNSET))
        self.install_userbase, self.install_usersite = USER_BASE, USER_SITE
        self.user = self.force = self.skip_build = False
        self.install_path_file = self.warn_dir = True

    def finalize_options(self) -> None:
        installs.check_options(self)
        self.finalize_unix()
        self._pyext_set_bases({})
        self.expand_basedirs()
        self._pyext_set_bases({"base": self.install_base, "platbase": self.install_platbase})
        self.expand_dirs()
        if self.user:
            self.create_home_path()
        self._pyext_finalize_folders()
        self.set_undefined_options("build", *((name, name) for name in ("build_base", "build_lib")))

    def _pyext_set_bases(self, bases: dict[str, Any]) -> None:
        self._pyext_bases = bases
        if not bases:
            vars(self).pop("config_vars", None)
        elif "config_vars" in vars(self):
            self.config_vars.update(bases)

    def _pyext_finalize_folders(self) -> None:
        if vars(self)["install_lib"] is None:
            is_compiled = self.distribution.has_ext_modules()
            self.install_lib = self.install_platlib if is_compiled else self.install_purelib
        self.convert_paths(*_FOLDERS, "userbase", "usersite")
        self.handle_extra_path()
        self.install_libbase = self.install_lib
        self.install_lib = os.path.join(self.install_libbase, self.extra_dirs)
        if self.root is not None:
            self.change_roots("libbase", *_FOLDERS)
        self.dump_dirs("install's final folders")

    def finalize_unix(self) -> None:
        chosen = installs.choose_bases(self, _install_schemes.interpreter())
        vars(self).update(chosen.options)
        if chosen.scheme:
            self.select_scheme(chosen.scheme)

    def finalize_other(self) -> None:
        raise DistutilsPlatformError("pyext installs on Linux only")

    def select_scheme(self, name: str) -> None:
        """Fill the destinations that are still None with the scheme's templates."""
        unset = [key for key in SCHEME_KEYS if getattr(self, f"install_{key}") is None]
        if unset:
            scheme = _install_schemes.templates(name, INSTALL_SCHEMES, bool(self.root))
            vars(self).update({f"install_{key}": scheme[key] for key in unset})

    def dump_dirs(self, msg: str) -> None:
        self.debug_print(f"{msg}: {[getattr(self, f'install_{name}') for name in _FOLDERS]}")

    def _expand_attrs(self, attrs: Iterable[str]) -> None:
        for name in attrs:
            if (folder := getattr(self, name)) is not None:
                folder = os.path.expanduser(folder)
                is_template = "{" in folder or "$" in folder
                setattr(
                    self, name, util.subst_vars(folder, self.config_vars) if is_template else folder
                )

    def expand_basedirs(self) -> None:
        self._expand_attrs(["install_base", "install_platbase", "root"])

    def expand_dirs(self) -> None:
        self._expand_attrs([f"install_{name}" for name in _FOLDERS])

    def convert_paths(self, *names: str) -> None:
        for option in (f"install_{name}" for name in names):
            if (folder := getattr(self, option)) is not None:
                setattr(self, option, util.convert_path(folder))

    def change_roots(self, *names: str) -> None:
        for option in (f"install_{name}" for name in names):
            if (folder := getattr(self, option)) is not None:
                setattr(self, option, util.change_root(self.root, folder))

    def handle_extra_path(self) -> None:
        """Split `extra_path` into the name of a .pth file and the folder that it adds."""
        given = vars(self)["extra_path"] or self.distribution.extra_path
        self.extra_path = given.split(",") if isinstance(given, str) else given
        self.path_file, self.extra_dirs = None, ""
        if given is not None:
            if len(self.extra_path) not in (1, 2):
                raise DistutilsOptionError(f"'extra_path' takes one or two names, not {given!r}")
            self.path_file = self.extra_path[0]
            self.extra_dirs = util.convert_path(self.extra_path[-1])

    def create_home_path(self) -> None:
        for folder in (self.install_userbase, self.install_usersite):
            if self.user and folder and folder.startswith(os.path.expanduser("~")):
                os.makedirs(folder, 0o700, exist_ok=True)

    def run(self) -> None:
        if not self.skip_build:
            self._pyext_build()
        for step in self.get_sub_commands():
            self.run_command(step)
        if self.path_file:
            self.create_path_file()
        if self.record:
            start = len(self.root or "")
            file_util.write_file(self.record, [file[start:] for file in self.get_outputs()])

    def _pyext_build(self) -> None:
        self.run_command("build")
        built_for = self.distribution.get_command_obj("build").plat_name
        # The bdist commands turn `warn_dir` off, and may well package for another platform.
        if self.warn_dir and built_for != util.get_platform():
            raise DistutilsPlatformError(f"a build for {built_for} cannot be installed here")

    def _pyext_path_file_name(self) -> str:
        return os.path.join(self.install_libbase, f"{self.path_file}.pth")

    def create_path_file(self) -> None:
        if self.install_path_file:
            file_util.write_file(self._pyext_path_file_name(), [self.extra_dirs])
        else:
            log.warn("warning: %s is left out", self._pyext_path_file_name())

    def _pyext_steps(self) -> list[Any]:
        return [self.get_finalized_command(name) for name in self.get_sub_commands()]

    def get_outputs(self) -> list[str]:
        files = list(
            dict.fromkeys(file for step in self._pyext_steps() for file in step.get_outputs())
        )
        if self.path_file and self.install_path_file:
            files.append(self._pyext_path_file_name())
        return files

    def get_inputs(self) -> list[str]:
        return [
            file for step in self._pyext_steps() for file in getattr(step, "get_inputs", list)()
        ]

    def has_lib(self) -> Any:
        return self.distribution.has_pure_modules() or self.distribution.has_ext_modules()

    def has_headers(self) -> Any:
        return self.distribution.has_headers()

    def has_scripts(self) -> Any:
        return self.distribution.has_scripts()

    def has_data(self) -> Any:
        return self.distribution.has_data_files()

    sub_commands = [
        ("install_lib", has_lib), ("install_headers", has_headers),
        ("install_scripts", has_scripts), ("install_data", has_data),
        ("install_egg_info", lambda self: True),
    ]  # fmt: skip
