"""What an audit costs beside the build that it watches."""

import functools
import shutil
import statistics

import corpus
from builds import tables
from builds.measure import (
    BDIST_WHEEL,
    WORK,
    Contender,
    Figure,
    case,
    generated,
    medians,
    published,
    pyext,
    setuptools,
    slowdown,
    speedup,
)
from harness import ROOT, TOOLS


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


@case("audit", "popular-audit")
def popular() -> list[Figure]:
    """setuptools gets each tree unpacked, and pyext its environments made."""
    pins = (ROOT / "tests/corpus/popular.txt").read_text().splitlines()[1:]
    rows = [corpus.Row("popular", *pin.split("==")) for pin in pins]
    peers = []
    for row in rows:
        row.layers = ["cython", "cffi", "scm", "pkgconfig==1.5.5"]
        tree = row.unpack(WORK / "popular" / row.label)
        peers.append(Contender(tree, (tree.python, "setup.py", "egg_info"), list, {}, tree.oracle))
    project = generated("popular-audit", {})
    project.env["PATH"] = f"{TOOLS}:/usr/bin:/bin"
    options = "--isolated", "--metadata-only", "--ignore=legacy"
    argv = project.executable, "audit", *options, *(row.sdist() for row in rows)
    again = Contender(project, argv, list)
    anew = Contender(project, argv, lambda: shutil.rmtree(project.cache / "results-v1/audits"))
    again.seconds()
    rounds = [(sum(map(Contender.seconds, peers)), anew.seconds(), again.seconds()) for _ in "123"]
    theirs, first, second = map(statistics.median, zip(*rounds, strict=True))
    name, peer = "40 sdists, audit `--metadata-only`", "`setup.py egg_info` on each"
    return [
        speedup(tables.OTHER_PEERS, name, peer, [theirs, first], 3),
        speedup(tables.OTHER_PEERS, f"{name}, the second time", peer, [theirs, second], theirs),
    ]


case("audit", "six-audit")(functools.partial(full, "six", runs=21))
case("audit", "sympy-audit")(functools.partial(full, "sympy", runs=5))
case("audit", "Brotli-audit")(functools.partial(full, "Brotli", runs=3))
