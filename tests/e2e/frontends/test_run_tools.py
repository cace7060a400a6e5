"""Each front end, unmodified, below `pyext run`."""

import pytest

from harness import TOOLS, read_wheel
from harness.frontends import build_system, compiled_package, frontend, generator_of, new_venv

pytestmark = pytest.mark.slow
UV = TOOLS / "uv"
PROJECT = (
    '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = ["dep"]\n'
)


@pytest.fixture(autouse=True)
def dependency(index):
    index.add_sdist("dep", compiled_package("dep"))


@pytest.mark.parametrize("options", [(), ("--no-build-isolation",), ("--editable",)], ids=str)
@pytest.mark.parametrize("version", ["old", "newest"])
def test_pip(project, version, options):
    python = new_venv(project)
    folder = frontend("old-pip") if version == "old" else TOOLS
    pip = folder / "python", "-m", "pip", "--python", python, "install"
    if options:
        project.run(UV, "pip", "install", "-p", python, "setuptools==59.8.0", "wheel")
    project.write(compiled_package("app"))
    errors = project.pyext("run", *pip, *options, ".", "dep").stderr
    assert generator_of(python.parents[1], "dep") == "pyext"
    assert "pyext: app 1.0  built in" in errors
    code = "import importlib.util, os; os.chdir('/'); print(importlib.util.find_spec('app').origin)"
    assert project.run(python, "-I", "-c", code).stdout.endswith(".so\n")


@pytest.mark.parametrize("words", ["sync", "run python -V", "sync --no-editable"])
def test_uv_projects(project, words):
    project.write({"pyproject.toml": build_system("setuptools<70", "wheel", more=PROJECT)})
    project.write({"setup.py": "import setuptools; setuptools.setup(py_modules=[])"})
    project.pyext("run", UV, *words.split(), env={"UV_PYTHON": project.python})
    assert [generator_of(project / ".venv", name) for name in ("app", "dep")] == ["pyext"] * 2


@pytest.mark.parametrize("tool", ["build", "uv"])
def test_a_wheel_from_a_new_sdist(project, tool):
    words = {
        "build": (TOOLS / "python", "-m", "build"),
        "uv": (UV, "build", "-p", TOOLS / "python"),
    }
    result = project.write(compiled_package("app")).pyext("run", *words[tool])
    assert b"pyext" in read_wheel(project.wheel())["app-1.0.dist-info/WHEEL"]
    assert result.stderr.count("pyext: app 1.0  built in") == 1


def test_tox(project):
    check = "import setuptools; assert '_shim' not in setuptools.__file__"
    settings = f"""
        [testenv]
        deps =
            dep
            setuptools
        commands = python -c "{check}"
    """
    project.write(compiled_package("app") | {"tox.ini": settings})
    project.pyext("run", frontend("tox") / "tox", "run", "-e", "py")
    assert [generator_of(project / ".tox/py", name) for name in ("app", "dep")] == ["pyext"] * 2


def test_nox(project):
    project.write({"noxfile.py": "import nox\n@nox.session\ndef a(s): s.install('dep')"})
    project.pyext("run", frontend("nox") / "nox")
    assert generator_of(project / ".nox", "dep") == "pyext"


def test_poetry(project, index):
    source = f'[[tool.poetry.source]]\nname = "own"\nurl = "{index.url}"\npriority = "primary"\n'
    project.write({"pyproject.toml": f"{PROJECT}[tool.poetry]\npackage-mode = false\n{source}"})
    env = {"POETRY_VIRTUALENVS_IN_PROJECT": "true", "POETRY_KEYRING_ENABLED": "false"}
    env["PATH"] = f"{frontend('poetry')}:/usr/bin:/bin"
    project.pyext("run", "poetry", "install", env=env)
    assert generator_of(project / ".venv", "dep") == "pyext"


def test_pdm(project):
    project.write({"pyproject.toml": f"{PROJECT}[tool.pdm]\ndistribution = false\n"})
    python = new_venv(project)
    project.pyext("run", frontend("pdm") / "pdm", "install", env={"PDM_PYTHON": python})
    assert generator_of(python.parents[1], "dep") == "pyext"


def test_hatch(project):
    project.write({"pyproject.toml": build_system("setuptools", more=PROJECT), "app.py": ""})
    project.pyext("run", frontend("hatch") / "hatch", "build", "-t", "wheel")
    assert b"pyext" in read_wheel(project.wheel())["app-1.dist-info/WHEEL"]
