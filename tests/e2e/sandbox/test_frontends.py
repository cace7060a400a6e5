"""pip and uv, with PYEXT_SANDBOX."""

import json
import os

import pytest

from harness import LIBRARY, TOOLS

SCRIPT = """
    from setuptools import setup
    try:
        found = open({secret!r}).read()
    except OSError:
        found = "nothing"
    open("demo.py", "w").write(f"found = {{found!r}}")
    setup(name="demo", version="1", py_modules=["demo"])
"""
UNDOING_TABLE = """
    [project]
    name = "demo"
    version = "1"
    [build-system]
    requires = ["setuptools"]
    build-backend = "setuptools.build_meta"
    [tool.uv.extra-build-variables]
    demo = { PYEXT_SANDBOX = "0" }
"""


@pytest.fixture
def curious(project, backend):
    """A project that puts a file of the test's in its module, set up for the stand-in."""
    secret = project.scratch / "secret"
    secret.write_text("the secret")
    project.write({"setup.py": SCRIPT.format(secret=str(secret))})
    settings = project.pyext("stand-in", project.scratch / "stand-in").stdout
    project.env = dict(line.removeprefix("export ").split("=") for line in settings.splitlines())
    project.env |= {"PYEXT_SANDBOX": backend, "UV_CACHE_DIR": project.scratch / "uv"}
    return project


def found_by(project, *command):
    site = project.scratch / "site"
    project.run(*command, "--no-index", "--upgrade", "--target", site, ".")
    return (site / "demo.py").read_text().removeprefix("found = ")


@pytest.mark.slow
def test_pip_builds_in_the_sandbox(curious):
    pip = TOOLS / "python", "-m", "pip", "--python", curious.python, "install"
    assert found_by(curious, *pip) == "'nothing'"
    assert os.listdir(curious.path) == ["setup.py"]


def test_uv_needs_no_config_to_keep_the_sandbox(curious):
    curious.write({"pyproject.toml": UNDOING_TABLE})
    uv = TOOLS / "uv", "pip", "install", "--python", curious.python, "--no-cache"
    assert found_by(curious, *uv, "--no-config") == "'nothing'"
    assert sorted(os.listdir(curious.path)) == ["pyproject.toml", "setup.py"]
    assert found_by(curious, *uv) == "'the secret'"


@pytest.fixture
def hook(project, backend):
    """`hook(NAME, ARGS...)` calls the backend as a frontend would."""

    def call(name, *args, **options):
        code = f"import json, pyext.build_meta as b; print(json.dumps(b.{name}(*{args!r})))"
        variables = {"PYEXT_SANDBOX": backend, "PYTHONPATH": LIBRARY}
        result = project.run(project.python, "-c", code, env=variables, **options)
        return result.stderr if result.status else json.loads(result.stdout.splitlines()[-1])

    return call


def write_script(project, more=""):
    project.write({"setup.py": f"import setuptools as s; s.setup(name='d', version='1', {more})"})


def test_each_hook_gives_its_result(project, hook):
    write_script(project, "setup_requires=['needed >=1']")
    assert hook("get_requires_for_build_wheel") == ["needed>=1"]
    assert hook("prepare_metadata_for_build_wheel", "../out") == "d-1.dist-info"
    assert "Name: d\n" in (project.scratch / "out/d-1.dist-info/METADATA").read_text()
    assert hook("build_sdist", "../out") == "d-1.tar.gz"
    options = {"--build-option": "--python-tag py9"}
    assert hook("build_wheel", "../out", options, "../out/d-1.dist-info") == "d-1-py9-none-any.whl"
    assert len(os.listdir(project.scratch / "out")) == 3
    assert os.listdir(project.path) == ["setup.py"]


@pytest.mark.parametrize("requirement", ["tool @ file:///absent", "tool-1-py3-none-any.whl"])
def test_a_script_cannot_have_its_own_files_installed(project, hook, requirement):
    write_script(project, f"setup_requires=[{requirement!r}]")
    assert "names a URL or a file" in hook("get_requires_for_build_wheel", status=1)


def test_an_editable_install_is_refused(project, hook):
    write_script(project)
    assert "install without -e" in hook("build_editable", "../out", status=1)


@pytest.mark.parametrize("setting", [{"sandbox": "0"}, {"allow-read": "/"}])
def test_no_config_setting_widens_it(project, hook, setting):
    (project.scratch / "secret").write_text("")
    project.write(
        {"setup.py": f"open('{project.scratch}/secret'); raise SystemExit('it was read')"}
    )
    assert "it was read" not in hook("build_wheel", "../out", setting, status=1).splitlines()
