"""setuptools' name for distutils' upload command."""

from pyext import _legacy

with _legacy.Superseding(__name__):
    from distutils.command.upload import upload as upload
