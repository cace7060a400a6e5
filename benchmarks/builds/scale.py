"""Time should follow the size of what is built, and nothing else."""

import dataclasses
import os
import shutil
import zipfile
from pathlib import Path

from builds import tables
from builds.measure import (
    CORES,
    WORK,
    Contender,
    Figure,
    case,
    duration,
    generated,
    medians,
    pyext,
    slowdown,
)
from harness import Project

# On a disk, the time for this many files is mostly the journal's, and varies severalfold.
IN_MEMORY = Path("/dev/shm/pyext-benchmark")
MADE = ("build", "dist", "big.egg-info", "many.egg-info")

PURE_SCRIPT = """
    from setuptools import find_packages, setup
    packages = find_packages(include=["big*"])
    setup(name="big", version="1", packages=packages, include_package_data=True)
"""
NATIVE_SCRIPT = """
    from glob import glob
    from setuptools import Extension, setup
    setup(name="many", version="1", ext_modules=[Extension("many", glob("*.c"))])
"""


def tree(folder: str, count: int) -> dict[str, str]:
    """Packages of a hundred files, half of them data."""
    files = {
        f"{folder}/p{n // 100}/f{n}.{('py', 'txt')[n % 2]}": f"x = {n}\n" for n in range(count)
    }
    return files | {f"{folder}/p{n}/__init__.py": "" for n in range(count // 100)}


def pure(name: str, files: dict[str, str], rules: str = "", place: Path = IN_MEMORY) -> Project:
    manifest = "recursive-include * *.txt\n" + rules
    files = {"setup.py": PURE_SCRIPT, "MANIFEST.in": manifest, "big/__init__.py": "", **files}
    return generated(name, files, place=place)


def from_clean(project: Project) -> Contender:
    """Copying a huge tree afresh would leave the processor's caches colder for that side alone."""

    def clean() -> None:
        for made in (project.cache, *map(project.path.joinpath, MADE)):
            shutil.rmtree(made, ignore_errors=True)

    return dataclasses.replace(pyext(project), prepare=clean)


def growth(label: str, peer: str, projects: list[Project], limit: float, runs: int) -> list[Figure]:
    times = medians(*map(from_clean, projects), runs=runs, warm_up=False)
    for project in projects:
        shutil.rmtree(project.scratch)
    return [slowdown(tables.SCALE, label, peer, times, limit)]


@case("scale")
def files() -> list[Figure]:
    projects = [pure(f"files-{count}", tree("big", count)) for count in (10_000, 100_000)]
    return growth("100,000 files", "pyext on 10,000", projects, 11, runs=3)


@case("scale")
def sources() -> list[Figure]:
    projects = [
        generated(
            f"sources-{count}",
            {"setup.py": NATIVE_SCRIPT} | {f"s{n}.c": f"int s{n};\n" for n in range(count)},
        )
        for count in (200, 2000)
    ]
    return growth("2,000 sources", "pyext on 200", projects, 11, runs=3)


@case("scale")
def pruned() -> list[Figure]:
    kept, rule = tree("big", 1000), "prune node_modules\n"
    projects = [
        pure("plain", kept, rule),
        pure("pruned", kept | tree("node_modules", 100_000), rule),
    ]
    return growth("A pruned folder of 100,000 files", "pyext without it", projects, 1.1, runs=21)


@case("scale")
def huge_member() -> list[Figure]:
    project = pure("huge", {}, place=WORK)
    block = os.urandom(1 << 18).hex().encode()

    def grow() -> None:
        with open(project / "big/huge.txt", "wb") as file:
            file.writelines(block for _ in range(10_000))

    contender = pyext(project)
    contender.prepare = grow
    peak = contender.peak_megabytes()
    contender.prepare = lambda: shutil.rmtree(project / "dist")
    seconds, busy = contender.seconds_and_work()
    with zipfile.ZipFile(project.wheel()) as wheel:
        is_valid = wheel.testzip() is None and wheel.getinfo("big/huge.txt").file_size > 5e9
    shutil.rmtree(project.scratch)
    cells = "", "", f"{peak:.0f} MB", "valid Zip64" if is_valid else "invalid", "under 300 MB"
    cores = f"{busy / seconds:.2f} of {CORES} cores busy", "all cores", busy / seconds > 0.8 * CORES
    return [
        Figure(tables.SCALE, "A 5 GB member, peak memory", *cells, is_valid and peak < 300),
        Figure(
            tables.SCALE,
            "A 5 GB member, rebuilt",
            "its processor time",
            duration(busy),
            duration(seconds),
            *cores,
        ),
    ]
