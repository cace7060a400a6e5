"""Each way of installing pyext gives one that works away from the checkout."""

import os
import subprocess
import sys

import pytest

from harness import BUILD_DIR, ROOT, TOOLS


def check_builds_a_wheel(project, pyext, env=None):
    project.use_fixture("hello").run(pyext, "setup.py", "bdist_wheel", env=env)
    assert project.run_from_wheel("import hello; print(hello.greet('you'))") == "hello, you"
    assert f"engine: {project.scratch}/" in project.run(pyext, "--version", env=env).stdout


def test_cmake_install(project):
    prefix = project.scratch / "prefix"
    project.run(TOOLS / "cmake", "--install", BUILD_DIR, "--prefix", prefix)
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    check_builds_a_wheel(project, prefix / "bin/pyext")


@pytest.mark.slow  # Compiles the whole product.
@pytest.mark.parametrize("source", [str(ROOT), f"git+file://{ROOT}"], ids=["folder", "git"])
def test_pip_install(project, source):
    venv = project.scratch / "venv"
    subprocess.run(
        [os.path.realpath(sys.executable), "-m", "venv", "--without-pip", venv], check=True
    )
    project.run(TOOLS / "python", "-m", "pip", "--python", venv / "bin/python", "install", source)
    check_builds_a_wheel(project, venv / "bin/pyext", env={"PYEXT_PYTHON": None})
    plain = project.run(venv / "bin/python", "-c", "import pyext, setuptools", status=1)
    assert "No module named 'setuptools'" in plain.stderr
