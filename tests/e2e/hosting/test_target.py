"""Which Python pyext builds for."""

import os
import shutil

import pytest

from harness import LIBRARY, PYEXT
from harness.environment import version_of
from harness.frontends import new_venv


@pytest.fixture
def project(project):
    project.env["PYEXT_PYTHON"] = None
    return project.write({"where.py": "import sys; print(sys.prefix)", "setup.py": "import absent"})


def install_copy(project, name):
    """The `pyext` of a new venv that has it."""
    prefix = new_venv(project, name).parents[1]
    (next(prefix.glob("lib/*/site-packages")) / "pyext").symlink_to(LIBRARY / "pyext")
    return shutil.copy(PYEXT, prefix / "bin")


def test_a_version_names_a_python(project):
    version = version_of(project.python)
    assert f"\nPython {version}: /" in project.pyext("--python", version, "--version").stdout
    assert (
        "cannot find the Python '3.99'" in project.pyext("--python=3.99", "doctor", status=2).stderr
    )


def test_the_abi_is_read_and_not_taken_from_the_name(project):
    (project / "bin").mkdir()
    (project / "lib").symlink_to(os.path.realpath(project.python) + "/../../lib")
    shutil.copy(project.python, project / "bin/python3.9t")
    printed = project.pyext("--python", "bin/python3.9t", "--version").stdout
    assert f"\nPython {version_of(project.python)}: " in printed


@pytest.mark.parametrize("receipt", ["uv-receipt.toml", "pipx_metadata.json"])
def test_a_tool_builds_for_the_active_environment(project, receipt):
    pyext, active = install_copy(project, "tool"), new_venv(project).parents[1]
    (project.scratch / "tool" / receipt).touch()
    assert project.run(pyext, "where.py", env={"VIRTUAL_ENV": active}).stdout == f"{active}\n"


def test_the_hint_names_an_active_environment_that_was_not_used(project):
    pyext, active = install_copy(project, "own"), new_venv(project).parents[1]
    result = project.run(pyext, "setup.py", env={"VIRTUAL_ENV": active}, status=1)
    assert f"add `--python {active}`" in result.stderr


def test_doctor_lists_the_pythons_that_it_serves(project):
    lines = [line.split() for line in project.pyext("doctor").stdout.splitlines()]
    assert ["engine", "for", version_of(project.python)] in [line[:3] for line in lines]
    served = [os.path.realpath(line[1]) for line in lines if line[0] == "serves"]
    assert os.path.realpath(project.python) in served
