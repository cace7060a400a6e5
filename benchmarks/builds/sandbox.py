"""What confinement adds to a cold build."""

import functools

from builds import tables
from builds.measure import (
    BDIST_WHEEL,
    Figure,
    case,
    duration,
    medians,
    published,
    pyext,
    slowdown,
)
from harness.sandboxed import BACKENDS, why_unavailable

PEER = "`pyext --portable-paths`"


def added(build: str, times: list[float], limit: float) -> Figure:
    extra = times[1] - times[0]
    theirs, ours = map(duration, times)
    result, target = f"{duration(extra)} more", f"at most {duration(limit)}"
    return Figure(tables.OVERHEAD, build, PEER, theirs, ours, result, target, extra <= limit)


def overhead(name: str, runs: int) -> list[Figure]:
    project = published(name)
    backends = [backend for backend in BACKENDS if not why_unavailable(backend)]
    flags = ["--portable-paths", *(f"--sandbox={backend}" for backend in backends)]
    contenders = (pyext(project, flag, *BDIST_WHEEL) for flag in flags)
    plain, *confined = medians(*contenders, runs=runs, warm_up=runs > 3)
    return [
        added(f"{name}, `--sandbox={backend}`", [plain, time], 0.05)
        if name == "six"
        else slowdown(tables.OVERHEAD, f"{name}, `--sandbox={backend}`", PEER, [plain, time], 1.03)
        for backend, time in zip(backends, confined, strict=True)
    ]


case("sandbox", "six-sandboxed")(functools.partial(overhead, "six", runs=21))
case("sandbox", "Brotli-sandboxed")(functools.partial(overhead, "Brotli", runs=7))
