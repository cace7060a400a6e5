"""Wrong use of `pyext release` is refused before anything is built."""

import re

import pytest

from harness import DEV_HOME, ROOT
from harness.releases import VERSION, release


@pytest.mark.parametrize(
    "args, message",
    [
        (["--arch", "arm64"], "--arch must be x86_64 or aarch64, not 'arm64'"),
        (["--manylinux", "2014"], "--manylinux must be 2_28 or 2_17, not '2014'"),
        (["--repair"], "pyext release makes no repairs"),
        (["--sandbox"], "pyext release cannot run in the sandbox"),
        (["-o", "demo.c"], "--out-dir must be a folder, not 'demo.c'"),
        (["--test-files", "../x"], "--test-files names '../x', which is not in the project"),
        (["nowhere"], "cannot find the folder 'nowhere'"),
    ],
)
def test_a_wrong_flag(project, args, message):
    assert message in release(project, *args, status=2).stderr


@pytest.mark.parametrize(
    "line, message",
    [
        ("librarys = []", "librarys is an unknown key\n  hint: did you mean libraries?"),
        ("python = [3.12]", "python must be a list of strings"),
        ("python = []", "python is empty"),
        ("test = ['a']", "test must be a string"),
        ("arch = 'riscv'", "arch must be x86_64 or aarch64, not 'riscv'"),
        ("conda-channel = 'x'", "conda-channel is an unknown key"),
    ],
)
def test_a_wrong_key(project, line, message):
    project.write({"pyproject.toml": f"[tool.pyext.release]\n{line}\n"})
    result = release(project, python=None, status=2)
    assert "pyproject.toml:2: tool.pyext.release." + message in result.stderr


def test_a_flag_wins_over_a_variable_and_that_over_the_table(project):
    project.write({"pyproject.toml": "[tool.pyext.release]\nmanylinux = 'table'\n"})
    variable = {"PYEXT_RELEASE_MANYLINUX": "variable"}
    assert "not 'table'" in release(project, status=2).stderr
    assert "not 'variable'" in release(project, env=variable, status=2).stderr
    assert "not 'flag'" in release(project, "--manylinux=flag", env=variable, status=2).stderr


def test_a_python_that_the_project_does_not_allow(project):
    project.write({"pyproject.toml": "[project]\nname = 'demo'\nrequires-python = '<3.9'\n"})
    assert f"requires Python <3.9, which {VERSION} is not" in release(project, status=2).stderr


def test_no_python_that_pyext_serves(project):
    assert "does not serve Python 3.8" in release(project, python="3.8", status=2).stderr


def test_the_workflow_in_the_docs_passes_actionlint(project):
    actionlint = DEV_HOME / "actionlint/bin/actionlint"
    if not actionlint.exists():
        pytest.skip("actionlint comes from conda-forge; run scripts/setup --all with micromamba")
    (workflow,) = re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/release.md").read_text())
    project.write({"release.yml": workflow}).run(actionlint, "release.yml")


def test_the_docs_have_every_option(project):
    page = (ROOT / "docs/release.md").read_text()
    own_help = project.pyext("help", "release").stdout.partition("\n\n")[2].split("\n\n")[1]
    names = re.findall(r"(?m)^ +(?:-\w, )?--([\w-]+)", own_help)
    assert "test-files" in names
    assert [name for name in names if not re.search(rf"\| `(--)?{name}`", page)] in ([], ["help"])
