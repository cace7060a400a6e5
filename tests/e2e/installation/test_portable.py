"""The portable wheel that `scripts/package` has written."""

import zipfile

import pytest

from harness import DEV_HOME, ROOT, TOOLS
from harness.frontends import new_venv

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def wheel():
    wheels = sorted(ROOT.glob("dist/pyext_build-*-py3-none-manylinux_2_28_*.whl"))
    if not wheels:
        pytest.skip("scripts/package has not been run")
    return wheels[-1]


def test_it_is_small(wheel):
    assert wheel.stat().st_size < 20e6


def test_as_a_tool_it_builds_for_each_active_environment(project, wheel):
    places = {"UV_TOOL_DIR": project.scratch / "tools", "UV_TOOL_BIN_DIR": project.scratch / "bin"}
    project.run(TOOLS / "uv", "tool", "install", "--python", project.python, wheel, env=places)
    project.use_fixture("hello").executable = project.scratch / "bin/pyext"
    with zipfile.ZipFile(wheel) as archive:
        engines = [name for name in archive.namelist() if name.startswith("pyext/_engine.cpython")]
    assert engines
    for abi in (name.split("-")[1] for name in engines):
        base = DEV_HOME / f"portable/python-3.{abi[1:]}/bin/python3"
        project.python = new_venv(project, abi, base)
        active = {"PYEXT_PYTHON": None, "VIRTUAL_ENV": project.python.parents[1]}
        project.pyext("build", "--wheel", "--out-dir", abi, env=active)
        (built,) = (project / abi).glob(f"*-cp{abi}-*.whl")
        assert (
            project.run_from_wheel("import hello; print(hello.greet('you'))", built) == "hello, you"
        )
