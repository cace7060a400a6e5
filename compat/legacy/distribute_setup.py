"""The same as `ez_setup`, for projects that chose the distribute fork."""

from pyext import _legacy

with _legacy.Superseding(__name__):
    from ez_setup import DEFAULT_VERSION as DEFAULT_VERSION
    from ez_setup import use_setuptools as use_setuptools
