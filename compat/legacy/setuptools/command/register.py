"""setuptools' name for distutils' register command."""

from pyext import _legacy

with _legacy.Superseding(__name__):
    from distutils.command.register import register as register
