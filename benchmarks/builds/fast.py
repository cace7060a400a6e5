"""`--fast`: how much sooner the wheel is built, and how fast its code runs."""

import functools
import re
import shutil
import statistics
from pathlib import Path

import corpus
from builds import tables
from builds.measure import (
    BDIST_WHEEL,
    WORK,
    Figure,
    case,
    medians,
    pyext,
    setuptools,
    slowdown,
    speedup,
)
from builds.rows import timed
from harness import Project

# For each row: how to set up, and a call that spends its time in the compiled module.
HOT_CALLS = {
    "msgpack": (
        "import msgpack; data = [{'a': n, 'b': [n / 3, str(n)]} for n in range(2000)]",
        "msgpack.unpackb(msgpack.packb(data))",
    ),
    "regex": (
        "import regex; text = 'some words, 12 digits and a@mail.org ' * 500",
        r"regex.findall(r'(\w+)@(\w+)\.\w+|\d+', text)",
    ),
    "cytoolz": (
        "import cytoolz; data = [n % 97 for n in range(20000)]",
        "cytoolz.frequencies(cytoolz.sliding_window(2, data))",
    ),
    "PyYAML": (
        "import yaml; text = yaml.dump([{'a': n, 'b': [n / 3, str(n)]} for n in range(300)])",
        "list(yaml.parse(text, yaml.CLoader))",
    ),
    "hnswlib": (
        "import hnswlib, numpy; data = numpy.random.default_rng(1).random((500, 32), 'float32')\n"
        "index = hnswlib.Index('l2', 32); index.init_index(500); index.add_items(data, None, 1)",
        "index.knn_query(data, 10, 1)",
    ),
    "asyncpg": (
        "from asyncpg.pgproto.pgproto import UUID; texts = [f'{n:032x}' for n in range(5000)]",
        "sorted(map(str, map(UUID, texts)))",
    ),
}


def instructions(project: Project, wheel: Path, setup: str, call: str) -> int:
    """Of five calls. A few percent of their time would be lost in the noise."""
    shutil.unpack_archive(wheel, site := wheel.with_suffix(""), "zip")
    counter = "valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"
    variables = {"PYTHONHASHSEED": 0, "PYTHONDONTWRITEBYTECODE": 1, "OPENBLAS_NUM_THREADS": 1}
    counts = []
    for calls in (1, 6):
        code = f"import os; os.chdir({str(site)!r})\n{setup}\nfor _ in range({calls}): {call}"
        printed = project.run(*counter, project.python, "-c", code, env=variables).stderr
        counts.append(int(re.findall(r"refs:\s+([\d,]+)", printed)[0].replace(",", "")))
    return counts[1] - counts[0]


def one_row(name: str) -> list[Figure]:
    row = timed(name)
    project = row.project
    project.layers = [*project.layers, *corpus.select(name)[0].runtime]
    counts = [instructions(project, wheel, *HOT_CALLS[name]) for wheel in row.wheels[::2]]
    ratio = counts[1] / counts[0]
    cells = *map(str, counts), f"{ratio:.3f}x the instructions", "at most 1.03x", ratio <= 1.03
    return [
        speedup(tables.FAST, name, "setuptools", [row.theirs, row.fast], 2),
        Figure(tables.HOT_CALLS, name, "setuptools' wheel", *cells),
    ]


for row in HOT_CALLS:
    case("fast", f"{row}-fast")(functools.partial(one_row, row))


@case("fast")
def rapidjson_fast() -> list[Figure]:
    """A short C++ source whose code is in its headers."""
    project = corpus.Row("", "python-rapidjson", "1.20").unpack(WORK / "fast")
    project.save()
    fast = pyext(project, "--fast", *BDIST_WHEEL)
    times = medians(setuptools(project), fast, runs=1, warm_up=False)
    return [speedup(tables.FAST, "python-rapidjson", "setuptools", times, 2.1)]


@case("fast")
def psycopg2_fast() -> list[Figure]:
    """Many small C sources."""
    row = timed("psycopg2")
    return [speedup(tables.FAST, "psycopg2", "setuptools", [row.theirs, row.fast], 2.7)]


@case("fast-corpus")
def every_compiled_row() -> list[Figure]:
    figures, gains, over_usual = [], [], {}
    for name in (each.name for each in (*corpus.select("core"), *corpus.select("helpers"))):
        if (row := timed(name)).is_compiled:
            gains.append(row.theirs / row.fast)
            over_usual[name] = row.ours / row.fast
            figures.append(speedup(None, name, "setuptools", [row.theirs, row.fast]))
            figures.append(slowdown(None, name, "pyext without `--fast`", [row.ours, row.fast], 1))
    worst = min(over_usual, key=over_usual.__getitem__)
    least = (
        "",
        "",
        f"{over_usual[worst]:.2f}x as fast as without, {worst}",
        "1x",
        over_usual[worst] >= 1,
    )
    mean = statistics.geometric_mean(gains)
    cells = "", "", f"{mean:.2f}x as fast", "2.2x", mean >= 2.2
    return [
        *figures,
        Figure(tables.FAST, "Every compiled row, geometric mean", "setuptools", *cells),
        Figure(tables.FAST, "The row that gains least from `--fast`", "pyext", *least),
    ]
