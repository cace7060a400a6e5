"""Fresh tree, empty cache."""

import functools
import shutil
import zipfile

import corpus
from builds import tables
from builds.measure import (
    CORES,
    Contender,
    Figure,
    case,
    generated,
    medians,
    published,
    pyext,
    setuptools,
    speedup,
)
from builds.rows import timed
from harness import TOOLS, Project

MANY_SOURCES = "Brotli", "pycryptodome", "cytoolz"
ONE_LONG_SOURCE = "msgpack", "PyYAML", "hnswlib", "cffi"
OVERRIDING_SCRIPT = """
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    class Build(build_ext):
        def build_extension(self, extension):
            extension.extra_compile_args.append("-fno-common")
            super().build_extension(extension)

    setup(
        name="eight",
        version="1",
        ext_modules=[Extension(f"m{n}", [f"m{n}.c"]) for n in range(8)],
        cmdclass={"build_ext": Build},
    )
"""


def beside_setuptools(name: str, project: Project, target: float, runs: int) -> list[Figure]:
    theirs, ours = setuptools(project), pyext(project)
    times = medians(theirs, ours, runs=runs, warm_up=runs > 3)
    return [speedup(tables.COLD, name, "setuptools", times, target)]


def memory(name: str, project: Project) -> Figure:
    theirs, ours = setuptools(project).peak_megabytes(), pyext(project).peak_megabytes()
    cells = f"{theirs:.0f} MB", f"{ours:.0f} MB", f"{ours / theirs:.2f}x the memory"
    return Figure(
        tables.SIZES, f"{name}, peak memory", "setuptools", *cells, "below 1x", ours < theirs
    )


def wheel_size(name: str, project: Project) -> Figure:
    sizes = []
    for contender in (setuptools(project), pyext(project)):
        contender.seconds()
        sizes.append(project.wheel().stat().st_size)
    ratio = sizes[1] / sizes[0]
    theirs, ours = (f"{size / 1e6:.2f} MB" for size in sizes)
    cells = theirs, ours, f"{ratio:.3f}x the size"
    return Figure(
        tables.SIZES, f"{name}, wheel", "setuptools", *cells, "at most 1.02x", ratio <= 1.02
    )


def uv_build_of(project: Project, module: str) -> Contender:
    """uv_build on the package files of the wheel that `project` has just built."""
    table = f"""
        [project]
        name = "{module}"
        version = "1"
        [build-system]
        requires = ["uv_build"]
        build-backend = "uv_build"
    """
    twin = generated(f"{module}-uv", {"pyproject.toml": table})
    with zipfile.ZipFile(project.wheel()) as wheel:
        wheel.extractall(twin / "src", [n for n in wheel.namelist() if n.startswith(f"{module}/")])
    twin.save()
    # --offline proves that uv calls its built-in backend, which is its fastest way.
    argv = (TOOLS / "uv", "build", "--wheel", "--offline", "--python", twin.python)
    return Contender(twin, argv, twin.restore)


def large_pure(name: str) -> list[Figure]:
    project = published(name)
    size = wheel_size(name, project)
    uv = uv_build_of(project, name.lower())
    theirs, by_uv, ours = medians(setuptools(project), uv, pyext(project), runs=5)
    shutil.rmtree(uv.project.scratch)
    return [
        speedup(tables.COLD, name, "setuptools", [theirs, ours], 5),
        speedup(tables.OTHER_PEERS, f"{name}, same files", "uv_build", [by_uv, ours], 1.2),
        size,
        memory(name, project),
    ]


def corpus_row(name: str) -> list[Figure]:
    row = timed(name)
    target = 0.9 * CORES if name in MANY_SOURCES else 1.25 if name in ONE_LONG_SOURCE else 1
    return [speedup(tables.COLD, name, "setuptools", [row.theirs, row.ours], target)]


def busy_source(seed: int, functions: int = 150) -> str:
    body = "for (int i = 0; i < n; ++i) { v[i] = v[i] * %d + v[(i * %d) %% n] / (i + 1); }"
    return "".join(
        f"void f{seed}_{n}(double* v, int n) {{ {body % (n + 2, seed + 3)} }}\n"
        for n in range(functions)
    )


@case("cold")
def six() -> list[Figure]:
    project = published("six")
    # The script imports six, so no tool can be quicker than that import.
    floor = Contender(project, (project.python, "-c", "import six"), project.restore)
    theirs, ours, least = medians(setuptools(project), pyext(project), floor, runs=21)
    return [
        speedup(tables.COLD, "six", "setuptools", [theirs, ours], 6),
        speedup(tables.OTHER_PEERS, "six", "`python -c 'import six'`", [least, ours]),
        memory("six", project),
    ]


for pure in ("sympy", "Django"):
    case("cold", pure)(functools.partial(large_pure, pure))

for native in ("Brotli", "pycryptodome"):
    case("cold", native)(functools.partial(corpus_row, native))

for each in corpus.select("helpers"):
    case("helpers", each.name)(functools.partial(corpus_row, each.name))


@case("cold")
def overridden() -> list[Figure]:
    sources = {f"m{n}.c": busy_source(n) for n in range(8)}
    project = generated("overridden", {"setup.py": OVERRIDING_SCRIPT, **sources})
    name = "8 extensions, overridden `build_extension`"
    return [
        *beside_setuptools(name, project, 0.85 * CORES, runs=3),
        memory("8 extensions", project),
    ]
