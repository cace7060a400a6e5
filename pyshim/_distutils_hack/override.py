"""Importing this asks for setuptools' own distutils, which a script has already."""
