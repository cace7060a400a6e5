"""Second names for the platform tests in `distutils.util`."""

from distutils.util import get_host_platform, get_platform, is_mingw

__all__ = ["get_host_platform", "get_platform", "is_mingw"]
