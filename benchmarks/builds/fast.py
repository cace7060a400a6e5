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
    published,
    pyext,
    setuptools,
    slowdown,
    speedup,
)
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
    project, times, counts = published(name), [], []
    project.layers = [*project.layers, *corpus.select(name)[0].runtime]
    for number, build in enumerate((setuptools(project), pyext(project, "--fast", *BDIST_WHEEL))):
        times.append(build.seconds())
        wheel = shutil.copy(project.wheel(), project.scratch / f"{number}.whl")
        counts.append(instructions(project, Path(wheel), *HOT_CALLS[name]))
    ratio = counts[1] / counts[0]
    cells = *map(str, counts), f"{ratio:.3f}x the instructions", "at most 1.03x", ratio <= 1.03
    return [
        speedup(tables.FAST, name, "setuptools", times, 2),
        Figure(tables.HOT_CALLS, name, "setuptools' wheel", *cells),
    ]


for row in HOT_CALLS:
    case("fast", f"{row}-fast")(functools.partial(one_row, row))


def outside_the_corpus(pin: str, target: float) -> list[Figure]:
    project = corpus.Row("", *pin.split("==")).unpack(WORK / "fast")
    project.save()
    times = medians(
        setuptools(project), pyext(project, "--fast", *BDIST_WHEEL), runs=1, warm_up=False
    )
    return [speedup(tables.FAST, pin.partition("==")[0], "setuptools", times, target)]


# A short C++ source whose code is in its headers, and many small C sources.
case("fast", "rapidjson-fast")(functools.partial(outside_the_corpus, "python-rapidjson==1.20", 2.1))
case("fast", "psycopg2-fast")(functools.partial(outside_the_corpus, "psycopg2==2.9.10", 2.7))


@case("fast-corpus")
def every_compiled_row() -> list[Figure]:
    figures, gains = [], []
    for row in (*corpus.select("core"), *corpus.select("helpers")):
        project = published(row.name)
        usual = pyext(project).seconds()
        if not project.wheel().name.endswith("-any.whl"):
            fast = pyext(project, "--fast", *BDIST_WHEEL)
            theirs, ours = medians(setuptools(project), fast, runs=1, warm_up=False)
            gains.append(theirs / ours)
            figures.append(speedup(None, row.name, "setuptools", [theirs, ours]))
            figures.append(slowdown(None, row.name, "pyext without `--fast`", [usual, ours], 1))
    mean = statistics.geometric_mean(gains)
    cells = "", "", f"{mean:.2f}x as fast", "2.2x", mean >= 2.2
    return [
        *figures,
        Figure(tables.FAST, "Every compiled row, geometric mean", "setuptools", *cells),
    ]
