"""The base class of commands that talked to a package index."""

from distutils.command._retired import RetiredCommand, options
from pyext import _legacy

_legacy.warn(__name__)


class PyPIRCCommand(RetiredCommand):
    DEFAULT_REPOSITORY = "pypi"
    DEFAULT_REALM = "pypi"
    retired_as = __name__
    user_options = options("repository=/r", "show-response")
