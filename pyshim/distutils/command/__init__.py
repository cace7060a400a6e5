"""distutils' commands; each is the class of the same name in the module of that name."""

from pyext._engine import command_line
from pyext._lazy import lazy_attributes

__all__ = list(command_line.distutils_commands())
__getattr__ = lazy_attributes(__name__)
