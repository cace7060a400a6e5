"""The version of setuptools whose behaviour pyext gives."""

from setuptools import __version__ as __version__
