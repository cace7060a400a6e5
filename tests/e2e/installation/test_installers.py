"""Each way of installing pyext gives one that works away from the checkout."""

import os
import subprocess
import sys
import tempfile

import pytest

from harness import BUILD_DIR, ROOT, TOOLS
from harness.installation import shared_compile_settings


def check_builds_a_wheel(project, pyext, env=None):
    project.use_fixture("hello").run(pyext, "setup.py", "bdist_wheel", env=env)
    assert project.run_from_wheel("import hello; print(hello.greet('you'))") == "hello, you"
    assert f"engine: {project.scratch}/" in project.run(pyext, "--version", env=env).stdout


def test_cmake_install(project):
    prefix = project.scratch / "prefix"
    subprocess.run([ROOT / "scripts/build"], check=True)
    project.run(TOOLS / "cmake", "--install", BUILD_DIR, "--prefix", prefix)
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    check_builds_a_wheel(project, prefix / "bin/pyext")


def check_pip_installs(project, source, env=None):
    venv = project.scratch / "venv"
    subprocess.run(
        [os.path.realpath(sys.executable), "-m", "venv", "--without-pip", venv], check=True
    )
    pip = TOOLS / "python", "-m", "pip", "--python", venv / "bin/python"
    project.run(*pip, "install", source, env=env)
    project.python = venv / "bin/python"
    check_builds_a_wheel(project, venv / "bin/pyext", env={"PYEXT_PYTHON": None})
    plain = project.run(venv / "bin/python", "-c", "import pyext, setuptools", status=1)
    assert "No module named 'setuptools'" in plain.stderr


@pytest.mark.slow
def test_pip_installs_the_checkout(project):
    """In an isolated build environment, but with the objects that ccache already has."""
    with tempfile.TemporaryDirectory(prefix="pip-", dir=BUILD_DIR.parent) as folder:
        env = shared_compile_settings() | {"SKBUILD_BUILD_DIR": folder}
        check_pip_installs(project, ROOT, env)


@pytest.mark.exhaustive  # Compiles the whole product.
def test_pip_installs_from_git(project):
    check_pip_installs(project, f"git+file://{ROOT}")
