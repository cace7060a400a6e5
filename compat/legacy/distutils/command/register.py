"""The register command, which package indexes no longer accept."""

from distutils.command._retired import RetiredCommand, options
from pyext import _legacy

_legacy.warn(__name__)


class register(RetiredCommand):
    retired_as = __name__
    user_options = options("repository=/r", "show-response", "list-classifiers", "strict")
