"""The method: contenders take turns, and each figure is the median of its runs."""

import contextlib
import dataclasses
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import corpus
from builds.tables import Table
from harness import DEV_HOME, PYEXT, Project

WORK = DEV_HOME / "benchmark-work"
CORES = len(os.sched_getaffinity(0))
BDIST_WHEEL = ("setup.py", "bdist_wheel")

CASES: dict[str, tuple[str, Callable[[], list["Figure"]]]] = {}


@dataclasses.dataclass
class Figure:
    """One row of the results. Without a table, it is shown only in the terminal."""

    table: Table | None
    build: str
    peer: str
    theirs: str
    ours: str
    result: str
    target: str
    met: bool


@dataclasses.dataclass
class Contender:
    project: Project
    argv: tuple[object, ...]
    prepare: Callable[[], object]
    env: dict[str, object] = dataclasses.field(default_factory=dict)
    oracle: str | None = None

    def start(self) -> tuple[subprocess.Popen[bytes], float]:
        self.prepare()
        os.sync()  # So that no run pays for writing out the tree that `prepare` has just copied.
        variables = self.project.environment(self.env, self.oracle)
        with open(self.project.scratch / "log", "wb") as log:
            started = time.perf_counter()
            child = subprocess.Popen(
                [str(word) for word in self.argv],
                cwd=self.project.path,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return child, started

    def finish(self, child: subprocess.Popen[bytes]) -> None:
        if child.wait() != 0:
            raise SystemExit(f"{self.argv} failed; see {self.project.scratch / 'log'}")

    def seconds(self) -> float:
        child, started = self.start()
        self.finish(child)
        return time.perf_counter() - started

    def seconds_and_work(self) -> tuple[float, float]:
        """The time, and the processor time of the build with all its tools."""
        child, started = self.start()
        before = sum(os.times()[2:4])
        self.finish(child)
        return time.perf_counter() - started, sum(os.times()[2:4]) - before

    def peak_megabytes(self) -> float:
        """The high-water mark of the largest Python or pyext. rusage would count compilers too."""
        child, _ = self.start()
        kilobytes = 0
        while child.poll() is None:
            kilobytes = max([kilobytes, *_peaks_from(child.pid)])
            time.sleep(0.0005)
        self.finish(child)
        return kilobytes / 1024


def _peaks_from(pid: int) -> Iterator[int]:
    """In kilobytes. For an sdist, the script runs two processes below pyext."""
    with contextlib.suppress(OSError):  # It has ended.
        status = Path(f"/proc/{pid}/status").read_text()
        if re.match(r"Name:\s+(python|pyext|keeper)", status):
            yield from map(int, re.findall(r"VmHWM:\s*(\d+)", status))
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                yield from _peaks_from(int(child))


def case(group: str, name: str | None = None) -> Callable[..., None]:
    """Registers a function that returns figures."""

    def register(function: Callable[[], list[Figure]]) -> None:
        CASES[name or function.__name__.replace("_", "-")] = (group, function)

    return register


def published(name: str) -> Project:
    project = corpus.select(name)[0].unpack(WORK / name)
    project.save()
    return project


def generated(
    name: str, files: dict[str, str], layers: tuple[str, ...] = (), place: Path = WORK
) -> Project:
    shutil.rmtree(place / name, ignore_errors=True)
    project = Project(place / name).write(files)
    project.layers = list(layers)
    project.save()
    return project


def setuptools(project: Project, *args: object, **env: object) -> Contender:
    """From a fresh tree."""
    argv = (project.python, *(args or BDIST_WHEEL))
    return Contender(project, argv, project.restore, env, project.oracle)


def pyext(project: Project, *args: object, warm: bool = False) -> Contender:
    """From a fresh tree, and with an empty cache unless `warm`."""

    def prepare() -> None:
        project.restore()
        if not warm:
            shutil.rmtree(project.cache, ignore_errors=True)

    return Contender(project, (PYEXT, *(args or BDIST_WHEEL)), prepare)


def medians(*contenders: Contender, runs: int, warm_up: bool = True) -> list[float]:
    rounds = [[each.seconds() for each in contenders] for _ in range(runs + warm_up)]
    return [statistics.median(column) for column in zip(*rounds[warm_up:], strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.3g} s"


def speedup(
    table: Table | None, build: str, peer: str, times: list[float], target: float | None = None
) -> Figure:
    """`times` is the peer's, then pyext's. A peer that no build can beat has no target."""
    ratio = times[0] / times[1]
    theirs, ours = map(duration, times)
    wanted, met = ("", True) if target is None else (f"{target:g}x", ratio >= target)
    result = f"{ratio:.{2 if ratio < 10 else 0}f}x as fast"
    return Figure(table, build, peer, theirs, ours, result, wanted, met)


def slowdown(
    table: Table | None, build: str, peer: str, times: list[float], limit: float
) -> Figure:
    """`times` is the baseline's, then that of the build which may take `limit` times as long."""
    ratio = times[1] / times[0]
    theirs, ours = map(duration, times)
    result, target = f"{ratio:.2f}x the time", f"at most {limit:g}x"
    return Figure(table, build, peer, theirs, ours, result, target, ratio <= limit)
