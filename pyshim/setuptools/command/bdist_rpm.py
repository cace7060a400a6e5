"""setuptools' name for distutils' bdist_rpm command."""

from distutils.command.bdist_rpm import bdist_rpm as bdist_rpm
