"""`setup(use_2to3=True)` and the keywords that go with it."""

from __future__ import annotations

from typing import Any

import setuptools


def install(dist: Any) -> None:
    """Make the project's build_py, whichever class that is, convert what it copies."""
    base = dist.get_command_class("build_py")

    def run(command: Any) -> None:
        # Imported only now, so that queries and sdists work on a Python without lib2to3.
        from distutils import _2to3

        # Converting twice changes the meaning of print(), so always start from fresh copies.
        command.force = True
        base.run(command)
        modules, fixers = _2to3.built_modules(command), fixer_names(dist)
        _2to3.run_2to3(modules, fixers)
        if getattr(setuptools, "run_2to3_on_doctests", True):
            _2to3.run_2to3(modules + _doctest_files(command), fixers, doctests_only=True)

    dist.cmdclass = {**dist.cmdclass, "build_py": type(base.__name__, (base,), {"run": run})}


def fixer_names(dist: Any) -> list[str]:
    from distutils import _2to3

    packages = [*setuptools.lib2to3_fixer_packages, *(dist.use_2to3_fixers or ())]
    excluded = dist.use_2to3_exclude_fixers or ()
    return [name for name in _2to3.fixers_in(packages) if name not in excluded]


def _doctest_files(command: Any) -> list[str]:
    """Return the built copies of the data files that `convert_2to3_doctests` names."""
    from os.path import abspath, join

    named = set(map(abspath, command.distribution.convert_2to3_doctests or ()))
    return [
        join(built, name)
        for _, source, built, names in (command.data_files if named else ())
        for name in names
        if abspath(join(source, name)) in named
    ]
