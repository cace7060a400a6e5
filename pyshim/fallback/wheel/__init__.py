"""What build scripts import from `wheel`, for a Python where that library is not installed."""

__version__ = "0.46.3"
