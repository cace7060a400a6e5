"""Clean builds of the corpus's rows. Each is timed once, for all the tables that show it."""

import dataclasses
import functools
import shutil
import statistics
from pathlib import Path

from builds.measure import BDIST_WHEEL, published, pyext, setuptools
from harness import Project

SHORT_SECONDS, SHORT_ROUNDS = 8, 3
#: Valgrind cannot run the AVX-512 that `-march=native` may bring.
WITHOUT_NATIVE_CODE = {"HNSWLIB_NO_NATIVE": 1}


@dataclasses.dataclass
class Timed:
    project: Project
    theirs: float
    ours: float
    fast: float
    wheels: list[Path]
    """In the same order."""
    is_compiled: bool


@functools.cache
def timed(name: str) -> Timed:
    project = published(name)
    project.env |= WITHOUT_NATIVE_CODE
    builds = setuptools(project), pyext(project), pyext(project, "--fast", *BDIST_WHEEL)
    wheels = [project.scratch / f"{number}.whl" for number in range(len(builds))]
    times = []
    for build, wheel in zip(builds, wheels, strict=True):
        times.append([build.seconds()])
        shutil.copy(project.wheel(), wheel)
    for _ in range(SHORT_ROUNDS - 1 if times[0][0] < SHORT_SECONDS else 0):
        for build, own in zip(builds, times, strict=True):
            own.append(build.seconds())
    theirs, ours, fast = map(statistics.median, times)
    return Timed(project, theirs, ours, fast, wheels, not project.wheel().name.endswith("-any.whl"))
