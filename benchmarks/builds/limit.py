"""Cold builds of the corpus, beside the best that any schedule could do."""

import functools
import json
from typing import Any

import corpus
from builds.measure import (
    BDIST_WHEEL,
    CORES,
    Figure,
    case,
    published,
    pyext,
    slowdown,
)

SHORTEST_TOOL_SECONDS = 5


def traced_build(name: str) -> tuple[float, float, list[Any]]:
    """The build's time, its processor time and its steps."""
    project = published(name)
    trace = project.scratch / "trace.json"
    seconds, busy = pyext(project, f"--trace={trace}", *BDIST_WHEEL).seconds_and_work()
    return seconds, busy, json.loads(trace.read_text())["traceEvents"]


def beside_the_limit(name: str) -> list[Figure]:
    seconds, busy, steps = traced_build(name)
    # A whole `cmake` or `make` would count its compiles a second time.
    kinds = ("translate", "compile", "link")
    durations = [[step["dur"] / 1e6 for step in steps if step["cat"] == kind] for kind in kinds]
    total = sum(map(sum, durations))
    if total < SHORTEST_TOOL_SECONDS:
        return []
    # The longest step of each kind usually belongs to one module, and so to one chain.
    chain = sum(max(each, default=0) for each in durations)
    peer = "the longest chain" if chain > total / CORES else "tool time / cores"
    limit = max(chain, total / CORES)
    # Not for the page: the limit holds only for this run, and `cold` times some rows too.
    figure = slowdown(None, name, peer, [limit, seconds], 1.1)
    if not figure.met and chain <= total / CORES:
        figure.result += f"; {busy / seconds:.2f} of {CORES} cores busy"
    elif not figure.met:
        opening = min(step["ts"] for step in steps) / 1e6
        figure.result += f"; {(seconds - opening) / limit:.2f}x from the first step on"
    return [figure]


for row in corpus.select("core") + corpus.select("helpers"):
    case("limit", f"{row.name}-limit")(functools.partial(beside_the_limit, row.name))
