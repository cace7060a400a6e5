"""The upload_docs command, whose service has closed."""

from distutils.command._retired import RetiredCommand, options
from pyext import _legacy

_legacy.warn(__name__)


class upload_docs(RetiredCommand):
    retired_as = __name__
    user_options = options("repository=/r", "show-response", "upload-dir=")
