"""The develop command, which builds in the script's own process, as it did before setuptools 80."""

from __future__ import annotations

import os
import sys

from distutils.errors import DistutilsExecError
from pyext._attempt import original
from pyext._engine import backend, installed, installs
from setuptools import Command, _normalization, _plugins, _reqs, namespaces
from setuptools.warnings import SetuptoolsDeprecationWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DevelopDeprecationWarning(SetuptoolsDeprecationWarning):
    pass


class develop(namespaces.DevelopInstaller, Command):
    description = "install the project so that edits to its sources take effect"
    user_options = [
        ("install-dir=", "d", "install into this folder"),
        ("script-dir=", "s", "install the scripts into this folder"),
        ("exclude-scripts", "x", "install no scripts"),
        ("no-deps", "N", "leave the project's requirements alone"),
        ("user", None, "install for this user only"),
        ("prefix=", None, "install below this folder, laid out like /usr"),
        ("index-url=", "i", "fetch requirements from this index"),
        ("find-links=", "f", "also look for requirements here"),
        ("upgrade", "U", "upgrade the requirements"),
        ("uninstall", "u", "undo an earlier develop"),
        ("egg-path=", None, "the project's path, as seen from the install folder"),
        ("editable", "e", "accepted for old callers; changes nothing"),
        ("build-directory=", "b", "accepted for old callers; changes nothing"),
        ("multi-version", "m", "accepted for old callers; changes nothing"),
        ("always-unzip", "Z", "accepted for old callers; changes nothing"),
    ]
    boolean_options = [
        "exclude-scripts", "no-deps", "user", "upgrade", "uninstall", "editable", "multi-version",
        "always-unzip",
    ]  # fmt: skip
    install_dir: Any = None
    script_dir: Any = None
    egg_path: Any = None
    prefix = index_url = find_links = build_directory = None
    exclude_scripts = no_deps = user = upgrade = uninstall = False
    editable = multi_version = always_unzip = False

    def initialize_options(self) -> None:
        """The defaults are class attributes, since subclasses often do not call this."""

    def finalize_options(self) -> None:
        pass

    def ensure_finalized(self) -> None:
        """Subclasses often do not call `finalize_options` either."""
        if not self.finalized:
            self._pyext_locate()
        super().ensure_finalized()

    def _pyext_locate(self) -> None:
        self._pyext_places = {"--target": self.install_dir, "--prefix": self.prefix}
        # Not the script's own install command, whose options may need more.
        from distutils.command.install import install

        scheme: Any = install(self.distribution)
        scheme.user, scheme.prefix = self.user, self.prefix
        scheme.finalize_options()
        self.script_dir = self.script_dir or self.install_dir or scheme.install_scripts
        self.install_dir = os.path.abspath(self.install_dir or scheme.install_lib)
        egg_info = self.get_finalized_command("egg_info")
        self.egg_base = egg_info.egg_base
        self.egg_path = self.egg_path or original(os.path.abspath(self.egg_base))
        self.setup_path = os.path.relpath(os.curdir, self.egg_base)
        name = _normalization.safe_name(egg_info.egg_name)
        self.egg_link = os.path.join(self.install_dir, f"{name}.egg-link")

    def run(self) -> None:
        if self.uninstall:
            self.uninstall_link()
            self.uninstall_namespaces()
        else:
            self.install_for_development()

    def install_for_development(self) -> None:
        if backend.rebuilds_on_import() and self.distribution.has_ext_modules():
            raise DistutilsExecError(
                "develop cannot rebuild on import: run `pyext run --rebuild pip install -e .`, "
                "or set PYEXT_REBUILD=0"
            )
        self.run_command("egg_info")
        self.reinitialize_command("build_ext", inplace=True)
        self.run_command("build_ext")
        self._pyext_remove_other_installs()
        installs.link_project(self.egg_link, self.egg_path, self.setup_path)
        self.install_namespaces()
        if not self.exclude_scripts:
            self._pyext_install_scripts()
        if not self.no_deps:
            self._pyext_install_requirements()

    def uninstall_link(self) -> None:
        installs.unlink_project(self.egg_link, self.egg_path)

    def _pyext_install_scripts(self) -> None:
        for script in self.distribution.scripts or ():
            source = original(os.path.abspath(script))
            target = os.path.join(self.script_dir, os.path.basename(script))
            with open(source, "rb") as file:
                content = file.read()
            if b"python" in content.partition(b"\n")[0] or script.endswith(".py"):
                runner = f"import runpy\nrunpy.run_path({source!a}, run_name='__main__')\n"
                content = (installs.script_header([sys.executable]) + runner).encode()
            installs.write_script(target, content)
        from setuptools.command.install_scripts import install_scripts

        writer = install_scripts(self.distribution)
        writer.install_dir, writer.outfiles = self.script_dir, []
        writer._install_ep_scripts()

    def _pyext_remove_other_installs(self) -> None:
        """One in the install folder would come first on `sys.path`."""
        name = _normalization.safer_name(self.distribution.get_name())
        for path in installed.metadata_paths(self.install_dir):
            is_same = _normalization.safer_name(os.path.basename(path).partition("-")[0]) == name
            if is_same and self.install_dir in sys.path:
                self._pyext_pip("uninstall", "--yes", name)

    def _pyext_install_requirements(self) -> None:
        declared = _reqs.parse(self.distribution.install_requires or ())
        needed = [str(each) for each in declared if not each.marker or each.marker.evaluate()]
        options = {"--index-url": self.index_url, "--find-links": self.find_links}
        words = [f"{key}={value}" for key, value in (options | self._pyext_places).items() if value]
        words += [*["--user"] * self.user, *["--upgrade"] * self.upgrade]
        if needed and (self.upgrade or installed.unmet(needed, _plugins.search_path())):
            self._pyext_pip("install", *words, "--", *needed)

    def _pyext_pip(self, *words: str) -> None:
        import subprocess
        from importlib.util import find_spec

        if find_spec("pip") is None:
            raise DistutilsExecError(
                f"develop needs pip to {words[0]} {words[-1]}: run {sys.executable} -m ensurepip"
            )
        # Run elsewhere, pip does not mistake the project's egg-info for what is installed.
        folder = os.sep if words[0] == "uninstall" else None
        if status := subprocess.call([sys.executable, "-m", "pip", *words], cwd=folder):
            raise DistutilsExecError(f"pip ended with status {status}")
