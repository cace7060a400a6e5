"""The bdist_wininst command, which made Windows installers before wheels."""

from distutils.command._retired import RetiredCommand, options
from pyext import _legacy

_legacy.warn(__name__)


class bdist_wininst(RetiredCommand):
    retired_as = __name__
    user_options = options(
        "bdist-dir=",
        "plat-name=/p",
        "keep-temp/k",
        "target-version=",
        "no-target-compile/c",
        "no-target-optimize/o",
        "dist-dir=/d",
        "bitmap=/b",
        "title=/t",
        "skip-build",
        "install-script=",
        "pre-install-script=",
        "user-access-control=",
    )
