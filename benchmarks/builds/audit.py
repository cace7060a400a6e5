"""What an audit costs beside the build that it watches."""

import functools

from builds import tables
from builds.measure import (
    BDIST_WHEEL,
    Figure,
    case,
    medians,
    published,
    pyext,
    setuptools,
    slowdown,
)


def full(name: str, runs: int) -> list[Figure]:
    project = published(name)
    build, audit = pyext(project, "--sandbox", *BDIST_WHEEL), pyext(project, "audit", ".")
    times = medians(build, audit, runs=runs, warm_up=runs > 3)
    return [slowdown(tables.OVERHEAD, f"{name}, audit", "`pyext --sandbox`", times, 1.3)]


@case("audit", "six-metadata-audit")
def metadata_only() -> list[Figure]:
    project = published("six")
    version = setuptools(project, "setup.py", "--version")
    times = medians(version, pyext(project, "audit", "--metadata-only", "."), runs=61)
    return [
        slowdown(
            tables.OVERHEAD, "six, audit `--metadata-only`", "setuptools' `--version`", times, 0.5
        )
    ]


case("audit", "six-audit")(functools.partial(full, "six", runs=21))
case("audit", "sympy-audit")(functools.partial(full, "sympy", runs=5))
case("audit", "Brotli-audit")(functools.partial(full, "Brotli", runs=3))
