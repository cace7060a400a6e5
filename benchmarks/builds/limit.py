"""Cold builds beside the best that any schedule of their own commands could do."""

import json

import corpus
from builds.measure import BDIST_WHEEL, CORES, Figure, case, published, pyext, slowdown

SHORTEST_TOOL_SECONDS = 5


def beside_the_limit(name: str) -> list[Figure]:
    project = published(name)
    trace = project.scratch / "trace.json"
    seconds = pyext(project, f"--trace={trace}", *BDIST_WHEEL).seconds()
    durations: dict[str, list[float]] = {"translate": [], "compile": [], "link": []}
    for event in json.loads(trace.read_text())["traceEvents"]:
        # A whole `cmake` or `make` would count its compiles a second time.
        durations.get(event["cat"], []).append(event["dur"] / 1e6)
    total = sum(map(sum, durations.values()))
    if total < SHORTEST_TOOL_SECONDS:
        return []
    # The longest step of each kind usually belongs to one module, and so to one chain.
    chain = sum(max(each, default=0) for each in durations.values())
    peer = "the longest chain" if chain > total / CORES else "tool time / cores"
    return [slowdown(f"{name}, cold", peer, [max(chain, total / CORES), seconds], 1.1)]


@case("limit")
def corpus_limit() -> list[Figure]:
    rows = corpus.select("core") + corpus.select("helpers")
    return [figure for row in rows for figure in beside_the_limit(row.name)]
