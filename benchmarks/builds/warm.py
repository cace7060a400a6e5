"""Rebuilds, and what the cache costs when it cannot help."""

import dataclasses
import functools
import itertools
import shutil

from builds import tables
from builds.measure import (
    BDIST_WHEEL,
    Contender,
    Figure,
    case,
    duration,
    generated,
    medians,
    published,
    pyext,
    setuptools,
    slowdown,
    speedup,
)
from harness import Project

EDITS = itertools.count()

CYTHON_SCRIPT = """
    from Cython.Build import cythonize
    from setuptools import setup

    setup(name="four", version="1", ext_modules=cythonize("*.pyx", language_level=3))
"""
TORCH_SCRIPT = """
    from setuptools import setup
    from torch.utils.cpp_extension import BuildExtension, CppExtension

    setup(
        name="operators",
        version="1",
        ext_modules=[CppExtension("operators", [f"op{n}.cpp" for n in range(8)])],
        cmdclass={"build_ext": BuildExtension},
    )
"""
TORCH_SOURCE = """
    #include <torch/extension.h>

    torch::Tensor op%d(const torch::Tensor& x) { return torch::sigmoid(x) * %d; }
"""


def with_ccache(peer: Contender) -> Contender:
    peer.env["CCACHE_DIR"] = peer.project.scratch / "ccache"
    peer.env["PATH"] = "/usr/lib/ccache:" + peer.project.environment()["PATH"]
    return peer


def beside_ccache(name: str, project: Project | None = None, target: float = 5) -> list[Figure]:
    project = project or published(name)
    times = medians(with_ccache(setuptools(project)), pyext(project, warm=True), runs=7)
    return [
        speedup(
            tables.REBUILDS,
            f"{name}, cleaned tree, warm cache",
            "setuptools, warm ccache",
            times,
            target,
        )
    ]


for row in ("Brotli", "cytoolz"):
    case("warm", f"{row}-warm")(functools.partial(beside_ccache, row))


@case("warm")
def cython_warm() -> list[Figure]:
    files = {f"m{n}.pyx": f"def times(int x):\n    return x * {n}\n" for n in range(4)}
    project = generated("cython", {"setup.py": CYTHON_SCRIPT, **files}, ("cython",))
    return beside_ccache("4 Cython modules", project, 7)


def after_editing(contender: Contender, source: str) -> Contender:
    """Rebuilds in a tree that has been built, each time with new code in `source`."""

    def edit() -> None:
        with open(contender.project / source, "a") as file:
            file.write(f"int edit_{next(EDITS)}(void) {{ return 1; }}\n")

    return dataclasses.replace(contender, prepare=edit)


def replay(project: Project, log: str, word: str) -> Contender:
    """Runs again the last command in `log` that contains `word`."""
    command = [line for line in log.splitlines() if word in line and " -o " in line][-1]
    return Contender(project, tuple(command.split()), lambda: None)


@case("warm")
def one_edit() -> list[Figure]:
    project, source = published("Brotli"), "c/enc/utf8_util.c"
    log = project.setuptools(*BDIST_WHEEL).output
    project.pyext(*BDIST_WHEEL)
    steps = replay(project, log, f"-c {source}"), replay(project, log, " -shared ")
    compile_, link, ours = medians(*steps, after_editing(pyext(project), source), runs=21)
    extra = ours - compile_ - link
    cells = duration(compile_ + link), duration(ours), f"{extra * 1000:+.0f} ms", "+150 ms"
    return [
        Figure(
            tables.REBUILDS,
            "Brotli, one source edited",
            "that compile and the link",
            *cells,
            extra <= 0.15,
        )
    ]


@case("warm")
def miss() -> list[Figure]:
    project = published("pycryptodome")
    contenders = pyext(project, "--no-cache", *BDIST_WHEEL), pyext(project)
    times = medians(*contenders, runs=3, warm_up=False)
    return [
        slowdown(
            tables.OVERHEAD, "pycryptodome, every lookup a miss", "`pyext --no-cache`", times, 1.03
        )
    ]


@case("warm")
def cmake() -> list[Figure]:
    project = published("xatlas")
    counts, times = [], []
    for warm in (False, True):
        times.append(pyext(project, "--explain", *BDIST_WHEEL, warm=warm).seconds())
        lines = (project.scratch / "log").read_text().splitlines()
        compiled = [line for line in lines if line.startswith(f"explain: compiled {project.path}")]
        # CMake's own probes are made there, under new names each time.
        counts.append(sum("/CMakeFiles/" not in line for line in compiled))
    cold, left = counts
    name = "xatlas (CMake), cleaned tree, warm cache"
    figure = speedup(tables.REBUILDS, name, "its clean build", times)
    return [dataclasses.replace(figure, target="0 compiles", met=cold > left == 0)]


@case("warm")
def torch() -> list[Figure]:
    files = {"setup.py": TORCH_SCRIPT} | {f"op{n}.cpp": TORCH_SOURCE % (n, n) for n in range(8)}
    projects = [generated(f"torch-{side}", files, ("torch", "ninja")) for side in "ab"]
    # With a ccache on PATH, torch would give setuptools a cache that outlasts the benchmark.
    contenders = setuptools(projects[0], TORCH_NO_COMPILER_WRAPPER=1), pyext(projects[1])
    cold = medians(*contenders, runs=1, warm_up=False)
    edited = medians(*(after_editing(c, "op3.cpp") for c in contenders), runs=1, warm_up=False)
    shutil.rmtree(projects[1].cache)
    return [
        speedup(tables.COLD, "8 torch sources", "setuptools with ninja", cold, 1.25),
        speedup(tables.REBUILDS, "8 torch sources, one edited", "setuptools with ninja", edited, 2),
    ]
