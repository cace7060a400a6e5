"""setuptools' commands; each is the class of the same name in the module of that name."""

from pyext._lazy import lazy_attributes

__getattr__ = lazy_attributes(__name__)
