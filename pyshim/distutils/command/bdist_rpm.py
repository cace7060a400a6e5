"""The bdist_rpm command, which scripts may import, configure and subclass. pyext makes no RPMs."""

from __future__ import annotations

from distutils.command._retired import RetiredCommand, options
from distutils.errors import DistutilsPlatformError


class bdist_rpm(RetiredCommand):
    description = "not available under pyext"
    user_options = options(
        "bdist-base=", "rpm-base=", "dist-dir=/d", "python=", "fix-python", "spec-only",
        "source-only", "binary-only", "use-bzip2", "distribution-name=", "group=", "release=",
        "serial=", "vendor=", "packager=", "doc-files=", "changelog=", "icon=", "provides=",
        "requires=", "conflicts=", "build-requires=", "obsoletes=", "no-autoreq", "keep-temp/k",
        "prep-script=", "build-script=", "pre-install=", "install-script=", "post-install=",
        "pre-uninstall=", "post-uninstall=", "clean-script=", "verify-script=", "force-arch=",
    )  # fmt: skip

    def run(self) -> None:
        raise DistutilsPlatformError("pyext makes no RPMs; package the wheel from bdist_wheel")
