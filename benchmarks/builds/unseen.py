"""Sdists that pyext was not tuned to, through each way of calling it, beside the best peer."""

import dataclasses
import functools
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

import corpus
from builds import tables
from builds.installs import from_nothing, index_of, installer
from builds.measure import (
    CORES,
    WORK,
    Contender,
    Figure,
    case,
    medians,
    pyext,
    setuptools,
    speedup,
)
from builds.warm import after_editing, with_ccache
from harness import ROOT, TOOLS, Project

#: For a compiled one, the source to edit.
SDISTS = {
    "docopt==0.6.2": "",
    "toml==0.10.2": "",
    "pytz==2024.2": "",
    "docutils==0.20.1": "",
    "networkx==2.8.8": "",
    "ciso8601==2.3.2": "timezone.c",
    "lru-dict==1.3.0": "src/lru/_lru.c",
    "netifaces==0.11.0": "netifaces.c",
    "setproctitle==1.3.4": "src/spt_debug.c",
    "xxhash==3.5.0": "src/_xxhash.c",
    "pyahocorasick==2.1.0": "src/pyahocorasick.c",
    "hiredis==3.1.0": "src/pack.c",
    "zopfli==0.2.3.post1": "src/zopflimodule.c",
    "ephem==4.1.6": "libastro/refract.c",
    "murmurhash==1.0.11": "murmurhash/MurmurHash2.cpp",
}
LAYERS = {"murmurhash": ["cython"], "zopfli": ["scm"]}
SHORT_SECONDS = 1
PARALLEL = "setup.py", "build_ext", f"-j{CORES}", "bdist_wheel"
Pair = tuple[Contender, Contender]


def direct(project: Project, pin: str) -> Pair:
    return setuptools(project, *PARALLEL), pyext(project)


def isolated(project: Project, pin: str) -> Pair:
    """Each has the build requirements at hand, after a first run."""

    def prepare() -> None:
        project.restore()
        shutil.rmtree(project.cache / "results-v1", ignore_errors=True)

    argv = TOOLS / "uv", "build", "--wheel", "--python", project.python
    ours = project.executable, "build", "--isolated", "--wheel"
    return Contender(project, argv, project.restore), Contender(project, ours, prepare)


def below(name: str, project: Project, pin: str) -> Pair:
    argv = *installer(name, project), pin
    return from_nothing(project, *argv), from_nothing(project, project.executable, "run", *argv)


def editable(project: Project, pin: str) -> Pair:
    def prepare() -> None:
        project.restore()
        shutil.rmtree(project.cache, ignore_errors=True)

    argv = *installer("uv", project), "--reinstall", "--editable", "."
    return (
        Contender(project, argv, prepare),
        Contender(project, (project.executable, "run", *argv), prepare),
    )


def editable_again(project: Project, pin: str) -> Pair | None:
    if not SDISTS[pin]:
        return None
    # In trees of their own, so that neither finds what the other has built.
    twin = unpacked(pin, WORK / "unseen-twin")
    twin.env = project.env
    theirs, ours = with_ccache(editable(twin, pin)[0]), editable(project, pin)[1]
    return after_editing(theirs, SDISTS[pin]), after_editing(ours, SDISTS[pin])


def audit(project: Project, pin: str) -> Pair:
    return setuptools(project, *PARALLEL), pyext(project, "audit", "--only=build", ".")


@dataclasses.dataclass(frozen=True)
class Way:
    peer: str
    contenders: Callable[[Project, str], Pair | None]
    is_isolated: bool = True
    needs_first_run: bool = False


WAYS = {
    "`pyext setup.py`": Way("setuptools with `build_ext -j`", direct, is_isolated=False),
    "`pyext build --isolated`": Way("`uv build`", isolated, needs_first_run=True),
    "`pyext run pip install`": Way("plain pip", functools.partial(below, "pip")),
    "`pyext run uv pip install`": Way("plain uv", functools.partial(below, "uv")),
    "An editable install with uv": Way("plain uv", editable),
    "The same after one edit": Way("plain uv, warm ccache", editable_again, needs_first_run=True),
    "`pyext audit`": Way("setuptools' build, with `build_ext -j`", audit, is_isolated=False),
}


def unpacked(pin: str, scratch: Path) -> Project:
    project = corpus.Row("unseen", *pin.split("==")).unpack(scratch)
    project.save()
    return project


@functools.cache
def figures_of(pin: str) -> dict[str, tuple[float, Figure]]:
    project, found = unpacked(pin, WORK / "unseen"), {}
    layers = LAYERS.get(pin.partition("==")[0], [])
    wheels = [
        each for name in layers for each in (ROOT / f"tests/layers/{name}.txt").read_text().split()
    ]
    with index_of(project, (pin,), *wheels):
        for name, way in WAYS.items():
            project.restore()
            project.layers = [] if way.is_isolated else layers
            if pair := way.contenders(project, pin):
                times = medians(*pair, runs=1, warm_up=way.needs_first_run)
                if times[0] < SHORT_SECONDS:
                    times = medians(*pair, runs=3, warm_up=False)
                found[name] = (
                    times[0] / times[1],
                    speedup(None, f"{pin}, {name}", way.peer, times, 1),
                )
    return found


def one_sdist(pin: str) -> list[Figure]:
    return [figure for _, figure in figures_of(pin).values()]


for each in SDISTS:
    case("unseen", each.partition("==")[0])(functools.partial(one_sdist, each))


@case("unseen")
def unseen_means() -> list[Figure]:
    figures = []
    for name, way in WAYS.items():
        gains = {pin: figures_of(pin)[name][0] for pin in SDISTS if name in figures_of(pin)}
        means = [
            f"{statistics.geometric_mean(kind):.2f}x" if kind else tables.NO_TIME
            for is_compiled in (False, True)
            for kind in [[gain for pin, gain in gains.items() if bool(SDISTS[pin]) == is_compiled]]
        ]
        worst = min(gains, key=gains.__getitem__)
        least = f"{gains[worst]:.2f}x, {worst.partition('==')[0]}"
        figures.append(
            Figure(
                tables.UNSEEN, name, way.peer, means[0], means[1], least, "1x", gains[worst] >= 1
            )
        )
    return figures
