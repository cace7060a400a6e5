"""Gives a script's own `cmake` calls every core and the cache, and repairs trees gone stale."""

from __future__ import annotations

import os

from pyext._engine import cmake, jobs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def variables(environment: Any, parallel: Any = None) -> dict[str, str]:
    """What to add to `environment`. `parallel` is build_ext's option."""
    level = parallel if type(parallel) is int and parallel > 0 else jobs.slots()
    return cmake.variables(dict(environment), level, jobs.launcher()) | jobs.nested_environment()


def environment_for(argv: Any, directory: Any, environment: Any) -> dict[str, str]:
    """Readies the tree that a `cmake` command works in, and returns its environment."""
    given = dict(os.environ if environment is None else environment)
    given.update(variables(given))
    cmake.repair(argv, directory or os.curdir, given)
    return given
