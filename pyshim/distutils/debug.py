"""DISTUTILS_DEBUG: when set, options are dumped and errors keep their tracebacks."""

import os

DEBUG = os.environ.get("DISTUTILS_DEBUG")
