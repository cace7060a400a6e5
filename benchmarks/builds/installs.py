"""pip and uv, installing sdists from an index on loopback. Only uv's downloads are cached."""

import contextlib
import functools
import shutil
from collections.abc import Iterator

import corpus
from builds import tables
from builds.measure import Contender, Figure, case, generated, medians, speedup
from harness import TOOLS, Project
from harness.frontends import served_index

PURE = "docopt==0.6.2", "six==1.17.0", "termcolor==1.1.0", "toml==0.10.2"


@contextlib.contextmanager
def index_of(project: Project, sdists: tuple[str, ...], *wheels: str) -> Iterator[None]:
    with served_index(project) as index:
        index.add_published(*wheels)
        for pin in sdists:
            name, version = pin.split("==")
            file = index.folder / f"{name.replace('-', '_')}-{version}.tar.gz"
            shutil.copy(corpus.Row("", name, version).sdist(), file)
        yield


def installer(name: str, project: Project) -> tuple[object, ...]:
    """Its command for the folder `site` beside the tree."""
    start = (TOOLS / "pip",) if name == "pip" else (TOOLS / "uv", "pip")
    python = ("--no-compile",) if name == "pip" else ("--python", project.python)
    return *start, "install", *python, "--no-deps", "--target", project.scratch / "site"


def from_nothing(project: Project, *argv: object) -> Contender:
    def prepare() -> None:
        built = project.scratch.glob("uv/sdists-v*")
        for folder in project.scratch / "site", project.cache, *built:
            shutil.rmtree(folder, ignore_errors=True)

    return Contender(project, argv, prepare)


def pure_sdists(name: str, target: float, *options: str) -> list[Figure]:
    project = generated("installs", {})
    with index_of(project, PURE):
        argv = *installer(name, project), *PURE
        ours = from_nothing(project, project.executable, "run", *options, *argv)
        times = medians(from_nothing(project, *argv), ours, runs=5)
    build = f"4 pure sdists, `{' '.join(['pyext run', *options, name])}`"
    return [speedup(tables.INSTALLS, build, f"plain {name}", times, target)]


for tool, plain, confined in ("pip", 4, 2), ("uv", 5, 3):
    case("installs", f"{tool}-install")(functools.partial(pure_sdists, tool, plain))
    case("installs", f"{tool}-sandbox")(functools.partial(pure_sdists, tool, confined, "--sandbox"))
