"""Declarative configuration: setup.cfg and pyproject.toml."""

from setuptools.config.setupcfg import parse_configuration, read_configuration

__all__ = ["parse_configuration", "read_configuration"]
