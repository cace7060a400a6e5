"""The test command: builds in place, then runs `test_suite` with unittest."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import pkgutil
import sys
import unittest
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from distutils.errors import DistutilsError, DistutilsOptionError
from pyext import _legacy
from setuptools import Command

_legacy.warn(__name__)


class ScanningLoader(unittest.TestLoader):
    """Loads every module of a package, whatever its name, and each `additional_tests()`."""

    def __init__(self) -> None:
        super().__init__()
        self._loaded: set[str] = set()

    def loadTestsFromModule(self, module: Any, *args: Any, **kwargs: Any) -> unittest.TestSuite:
        suite = self.suiteClass([])
        if module.__name__ not in self._loaded:
            self._loaded.add(module.__name__)
            suite.addTest(super().loadTestsFromModule(module))
            if hasattr(module, "additional_tests"):
                suite.addTest(module.additional_tests())
            for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
                if child.name != "__main__":
                    suite.addTest(self.loadTestsFromName(f"{module.__name__}.{child.name}"))
        return suite


def _instantiate(reference: str | None) -> Any:
    return pkgutil.resolve_name(reference)() if reference else None


class test(Command):
    description = "build in place and run the unittest suite"

    user_options = [
        ("test-module=", "m", "module whose `test_suite` is run"),
        ("test-suite=", "s", "dotted name of the module, class or test to run"),
        ("test-runner=", "r", "runner to use, as module:Class"),
    ]

    def initialize_options(self) -> None:
        self.test_module: Any = None
        self.test_suite: Any = None
        self.test_loader: Any = None
        self.test_runner: Any = None

    def finalize_options(self) -> None:
        if self.test_module and self.test_suite:
            raise DistutilsOptionError("give either --test-module or --test-suite")
        if self.test_module:
            self.test_suite = f"{self.test_module}.test_suite"
        for option in ("test_suite", "test_loader", "test_runner"):
            if getattr(self, option) is None:
                setattr(self, option, getattr(self.distribution, option, None))
        self.test_loader = self.test_loader or f"{__name__}:ScanningLoader"

    @functools.cached_property
    def test_args(self) -> list[str]:
        """unittest's arguments. Subclasses assign their own."""
        verbosity = ["--verbose"] if self.verbose else []
        return [*verbosity, self.test_suite] if self.test_suite else ["discover", *verbosity]

    def run(self) -> None:
        self.install_dists(self.distribution)
        with self.project_on_sys_path():
            self.run_tests()

    def run_tests(self) -> None:
        program = unittest.main(
            module=None,
            argv=["unittest", *self.test_args],
            testLoader=_instantiate(self.test_loader),
            testRunner=_instantiate(self.test_runner),
            exit=False,
        )
        if not program.result.wasSuccessful():
            raise DistutilsError("the tests failed")

    @staticmethod
    def install_dists(dist: Any) -> list[Any]:
        """Check that what the tests need is installed; nothing is fetched."""
        dist.fetch_build_eggs(dist.install_requires or [])
        dist.fetch_build_eggs(dist.tests_require or [])
        return []

    def _pyext_build(self) -> str:
        """Build what the tests import, and return the folder that has it."""
        if self.distribution.use_2to3:
            self.run_command("build")
            return str(self.get_finalized_command("build").build_lib)
        self.run_command("egg_info")
        self.reinitialize_command("build_ext", inplace=True)
        self.run_command("build_ext")
        return str(self.get_finalized_command("egg_info").egg_base)

    @contextlib.contextmanager
    def project_on_sys_path(self, include_dists: Iterable[Any] = ()) -> Iterator[None]:
        folder, outer_path = os.path.abspath(self._pyext_build()), list(sys.path)
        sys.path.insert(0, folder)
        importlib.invalidate_caches()
        try:
            with self.paths_on_pythonpath([folder]):
                yield
        finally:
            sys.path[:] = outer_path

    def with_project_on_sys_path(self, func: Callable[[], object]) -> None:
        self.project_on_sys_path()(func)()

    @staticmethod
    @contextlib.contextmanager
    def paths_on_pythonpath(paths: Iterable[str]) -> Iterator[None]:
        outer = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join([*paths, outer] if outer else paths)
        try:
            yield
        finally:
            del os.environ["PYTHONPATH"]
            if outer is not None:
                os.environ["PYTHONPATH"] = outer
