"""Builds that a frontend drives through the PEP 517 hooks."""

import zipfile

from builds.measure import Contender, Figure, case, medians, published, speedup
from harness import layer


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
    times = medians(theirs, Contender(project, argv, project.restore, env), runs=7)
    return [speedup("six, `python -m build --no-isolation`", "setuptools", times, 3)]
