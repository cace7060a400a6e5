"""The portable wheel that `scripts/package` has written."""

import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness import DEV_HOME, LIBRARY, PREFIX, TOOLS
from harness.frontends import new_venv

pytestmark = pytest.mark.skipif(
    "PYEXT_TEST_WHEEL" not in os.environ, reason="needs scripts/test --portable"
)


@pytest.fixture
def wheel():
    return Path(os.environ["PYEXT_TEST_WHEEL"])


def binaries():
    return [PREFIX / "bin/pyext", *LIBRARY.glob("pyext/*.so")]


def test_it_needs_only_glibc():
    headers = subprocess.check_output(["readelf", "-d", *binaries()], text=True)
    needed = set(re.findall(r"\(NEEDED\).*\[(?!ld-linux)(\w+)", headers))
    assert needed <= {"libc", "libdl", "libm", "libpthread", "librt", "libpyext_engine"}


def test_the_engine_exports_only_names_of_its_own():
    modules = list(LIBRARY.glob("pyext/*_engine*.so"))
    names = subprocess.check_output(["nm", "-Dj", "--defined-only", *modules], text=True).split()
    assert "PyInit__engine" in names
    assert [name for name in names if "pyext" not in name and name != "PyInit__engine"] == []


def test_it_has_the_licences_of_its_libraries_and_the_source_of_libelf(wheel):
    with zipfile.ZipFile(wheel) as archive:
        bundled = {name.partition("/licenses/bundled/")[2] for name in archive.namelist()}
    assert bundled >= {"boost/LICENSE_1_0.txt", "libsodium/copyright", "libzip/copyright"}
    for name in ("COPYING", "COPYING-LGPLV3", "NOTICE", "libelf-source.tar.xz"):
        assert f"elfutils/{name}" in bundled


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
