"""The two builds that are all pyext's own time. Their instructions show what the clock cannot."""

import dataclasses
import re

from builds import tables
from builds.measure import Contender, Figure, case, generated, medians, pyext, setuptools, speedup
from builds.warm import beside_ccache

CHILDREN = "--trace-children=yes", "--trace-children-skip=*gcc*"
TINY = {
    "setup.py": "from setuptools import setup\nsetup(name='tiny', version='1', packages=['tiny'])",
    "tiny/__init__.py": "",
}
SMALL_SOURCES = {
    "setup.py": """
        from setuptools import Extension, setup
        sources = [f"s{n}.c" for n in range(30)]
        setup(name="small", version="1", ext_modules=[Extension("small", sources)])
    """,
    **{
        f"s{n}.c": f"#include <Python.h>\nPyObject* f{n}(void) {{ return PyLong_FromLong({n}); }}\n"
        for n in range(30)
    },
}


def instructions(name: str, contender: Contender) -> Figure:
    """Of all its processes. The first run fills whatever cache it keeps."""
    counter = "valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"
    counted = dataclasses.replace(contender, argv=(*counter, *CHILDREN, *contender.argv))
    counted.env = contender.env | {"PYTHONHASHSEED": 0}
    for _ in range(2):
        counted.seconds()
    log = (contender.project.scratch / "log").read_text()
    count = sum(int(each.replace(",", "")) for each in re.findall(r"refs:\s+([\d,]+)", log))
    return Figure(tables.INSTRUCTIONS, name, "", "", "", f"{count / 1e6:.1f} million", "", True)


@case("fixed-cost")
def tiny() -> list[Figure]:
    project, name = generated("tiny", TINY), "A tiny pure project"
    times = medians(setuptools(project), pyext(project), runs=41)
    return [
        speedup(tables.COLD, name, "setuptools", times, 7.5),
        instructions(name, pyext(project)),
    ]


@case("fixed-cost")
def small_sources_warm() -> list[Figure]:
    project = generated("small-sources", SMALL_SOURCES)
    (figure,) = beside_ccache("30 small C sources", project, 8)
    return [figure, instructions(figure.build, pyext(project, warm=True))]
