"""Builds that a frontend drives through the PEP 517 hooks."""

import shutil
import zipfile

from builds import tables
from builds.measure import Contender, Figure, case, generated, medians, published, speedup
from harness import TOOLS, Project, layer

# What the frontend and its four hook processes cost by themselves, which bounds any speed-up.
IDLE_BACKEND = """
    import os, shutil

    def give(pick, folder):
        name = pick(os.listdir(os.environ["MADE"]), key=len)
        return os.path.basename(shutil.copy(os.path.join(os.environ["MADE"], name), folder))

    class __legacy__:
        build_sdist = lambda folder, *rest: give(min, folder)
        build_wheel = lambda folder, *rest: give(max, folder)
"""


def idle_backend(project: Project, argv: tuple[object, ...]) -> Contender:
    """Hands over the archives that `project` has just built."""
    files = {"setuptools/__init__.py": "", "setuptools/build_meta.py": IDLE_BACKEND}
    files["setuptools-84.dist-info/METADATA"] = "Name: setuptools\nVersion: 84\n"
    backend = generated("idle-backend", files)
    shutil.copytree(project / "dist", backend / "made")
    env: dict[str, object] = {"PYTHONPATH": f"{layer('build')}:{backend.path}"}
    return Contender(project, argv, project.restore, env | {"MADE": backend / "made"})


@case("frontends")
def build_six() -> list[Figure]:
    project = published("six")
    project.layers = ["build"]
    project.pyext("stand-in", project.scratch / "stand-in")
    with zipfile.ZipFile(next(project.scratch.glob("stand-in/*.whl"))) as wheel:
        wheel.extractall(project.scratch / "site")
    argv = (project.python, "-m", "build", "--no-isolation")
    theirs = Contender(project, argv, project.restore, oracle=project.oracle)
    env: dict[str, object] = {"PYTHONPATH": f"{layer('build')}:{project.scratch / 'site'}"}
    ours = Contender(project, argv, project.restore, env)
    ours.seconds()
    slow, fast, floor = medians(theirs, ours, idle_backend(project, argv), runs=7)
    name = "six, `python -m build --no-isolation`"
    return [
        speedup(tables.COLD, name, "setuptools", [slow, fast], 3),
        speedup(tables.OTHER_PEERS, name, "a backend that does nothing", [floor, fast]),
    ]


@case("frontends")
def isolated_six() -> list[Figure]:
    """Both have built it once, so neither downloads anything."""
    project = published("six")
    argv = (TOOLS / "uv", "build", "--wheel", "--python", project.python)
    theirs = Contender(project, argv, project.restore)
    ours = Contender(
        project, (project.executable, "build", "--isolated", "--wheel"), project.restore
    )
    for contender in theirs, ours:
        contender.seconds()
    name = "six, `pyext build --isolated`, the second time"
    return [speedup(tables.OTHER_PEERS, name, "`uv build`", medians(theirs, ours, runs=7), 2)]
