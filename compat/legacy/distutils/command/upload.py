"""The upload command, which twine replaced."""

from distutils.command._retired import RetiredCommand, options
from pyext import _legacy

_legacy.warn(__name__)


class upload(RetiredCommand):
    retired_as = __name__
    user_options = options("repository=/r", "show-response", "sign/s", "identity=/i")
