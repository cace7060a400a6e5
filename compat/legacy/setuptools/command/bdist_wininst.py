"""setuptools' name for distutils' bdist_wininst command."""

from pyext import _legacy

with _legacy.Superseding(__name__):
    from distutils.command.bdist_wininst import bdist_wininst as bdist_wininst
