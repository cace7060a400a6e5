"""Packages' own tests pass on the wheels that `--fast` gives."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import corpus

pytestmark = pytest.mark.exhaustive

PROTOCOL_SUBJECTS = "codecs copy cursor exceptions execute prepare record transaction types"
# What to copy from the sdist, and what pytest is to run.
SUITES = {
    "msgpack": ("test", ["test"]),
    "regex": (None, ["regex/test_regex.py", "-k", "not test_main"]),
    "cytoolz": (None, ["cytoolz/tests"]),
    "PyYAML": ("tests", ["tests"]),
    "asyncpg": ("tests", [f"tests/test_{subject}.py" for subject in PROTOCOL_SUBJECTS.split()]),
}
# PostgreSQL, which asyncpg's tests start on loopback, refuses to run as root.
AS_PLAIN_USER = ("unshare", "--map-user=1000", "--map-group=1000") if os.getuid() == 0 else ()


@pytest.mark.parametrize("name", SUITES)
def test_own_tests_pass(tmp_path, name):
    if name == "asyncpg" and not any(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        pytest.skip("its tests need Debian's postgresql package")
    (row,) = corpus.select(name)
    project = row.unpack(tmp_path / "row")
    project.pyext("--fast", "setup.py", "bdist_wheel")
    shutil.unpack_archive(project.wheel(), site := project.scratch / "site", "zip")
    assert any(b".lto_priv." in module.read_bytes() for module in site.rglob("*.so"))
    folder, arguments = SUITES[name]
    if folder:
        shutil.copytree(project / folder, site / folder)
    project.cwd, project.layers = "../site", row.runtime
    printed = project.run(*AS_PLAIN_USER, sys.executable, "-m", "pytest", "-q", *arguments).stdout
    assert " passed" in printed
