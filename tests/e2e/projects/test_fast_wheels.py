"""Packages' own tests pass on the wheels that `--fast` gives."""

import shutil
import sys

import pytest

import corpus

pytestmark = pytest.mark.exhaustive

# What to copy from the sdist, and what pytest is to run.
SUITES = {
    "msgpack": ("test", ["test"]),
    "regex": (None, ["regex/test_regex.py", "-k", "not test_main"]),
    "cytoolz": (None, ["cytoolz/tests"]),
    "PyYAML": ("tests", ["tests"]),
}


@pytest.mark.parametrize("name", SUITES)
def test_own_tests_pass(tmp_path, name):
    (row,) = corpus.select(name)
    project = row.unpack(tmp_path / "row")
    project.pyext("--fast", "setup.py", "bdist_wheel")
    shutil.unpack_archive(project.wheel(), site := project.scratch / "site", "zip")
    assert any(b".lto_priv." in module.read_bytes() for module in site.rglob("*.so"))
    folder, arguments = SUITES[name]
    if folder:
        shutil.copytree(project / folder, site / folder)
    project.cwd, project.layers = "../site", row.runtime
    assert " passed" in project.run(sys.executable, "-m", "pytest", "-q", *arguments).stdout
