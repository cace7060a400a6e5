"""Runs projects under pyext and under the real setuptools, and compares what they make."""

from harness.compare import (
    Build,
    Comparison,
    compare,
    compare_builds,
    read_wheel,
    wheel_differences,
)
from harness.environment import (
    BUILD_DIR,
    DEV_HOME,
    FIXTURES,
    ROOT,
    TOOLS,
    bare_python,
    layer,
)
from harness.installation import LIBRARY, PREFIX, PYEXT
from harness.project import Project, Result

__all__ = [
    "BUILD_DIR",
    "DEV_HOME",
    "FIXTURES",
    "LIBRARY",
    "PREFIX",
    "PYEXT",
    "ROOT",
    "TOOLS",
    "Build",
    "Comparison",
    "Project",
    "Result",
    "bare_python",
    "compare",
    "compare_builds",
    "layer",
    "read_wheel",
    "wheel_differences",
]
