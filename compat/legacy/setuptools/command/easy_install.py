"""The easy_install command, which pip replaced, and the script writer that pbr takes from it."""

from __future__ import annotations

import os
import sys

from distutils.command._retired import RetiredCommand, options
from pyext import _legacy
from setuptools import setup
from setuptools._scripts import ScriptWriter as ScriptWriter

_legacy.warn(__name__)

sys_executable = os.path.normpath(sys.executable)


def get_script_header(
    script_text: str, executable: str | None = None, wininst: bool = False
) -> str:
    return ScriptWriter.get_header(script_text, executable)


def main(argv: list[str] | None = None, **attrs: object) -> None:
    setup(script_args=["easy_install", *(argv or ())], py_modules=[], **attrs)


class easy_install(RetiredCommand):
    retired_as = __name__
    command_consumes_arguments = True
    user_options = options(
        "prefix=", "zip-ok/z", "multi-version/m", "upgrade/U", "install-dir=/d", "script-dir=/s",
        "exclude-scripts/x", "always-copy/a", "index-url=/i", "find-links=/f", "build-directory=/b",
        "optimize=/O", "record=", "always-unzip/Z", "site-dirs=/S", "editable/e", "no-deps/N",
        "allow-hosts=/H", "local-snapshots-ok/l", "no-find-links", "user",
    )  # fmt: skip

    def initialize_options(self) -> None:
        super().initialize_options()
        self.args = None
