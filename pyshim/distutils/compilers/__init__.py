"""Compiler objects, under the names that setuptools 84 gives them."""
