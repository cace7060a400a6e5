"""Below `pyext run --sandbox`, a project's code is confined or refused, however it is reached."""

import os
import shutil

import pytest

from harness import TOOLS
from harness.frontends import build_system, frontend, new_venv
from harness.requirements import require_backend
from harness.sandboxed import BACKENDS, IN_TREE_BACKEND, SETUP, add_wheel

PROJECT = '[project]\nname = "p"\nversion = "1.0"\nrequires-python = ">=3.10"\n'


@pytest.fixture
def backend():
    """The guard does not depend on it."""
    require_backend(BACKENDS[0])
    return BACKENDS[0]


def refusal(confined, *command, **options):
    errors = confined("run", *command, status=None, **options).stderr
    assert "nothing was built" not in errors
    assert "\npyext: refused to run" in errors, errors
    return errors.partition("\npyext: refused to run")[2]


@pytest.mark.parametrize(
    "line",
    [
        '"$0" -m setup',
        '"$0" -S helper.py',
        '"$0" < helper.py',
        'cat setup.py | "$0" -',
        '"$0" -c "import helper"',
        '"$0" -I -c "import runpy; runpy.run_path(\'helper.py\')"',
        '"$0" -c "exec(open(\'helper.py\').read())"',
        'cd /; PYTHONPATH="$OLDPWD" "$0" -m helper',
        "./direct",
    ],
)
def test_code_of_a_source_tree(confined, project, mark, line):
    files = {"setup.py": mark + SETUP.format("p"), "helper.py": mark}
    project.write(files | {"direct": f"#!{project.python}\n{mark}"})
    (project / "direct").chmod(0o755)
    assert "outside the sandbox" in refusal(confined, "sh", "-c", line, project.python)


def test_byte_code_that_names_another_file(confined, project, mark):
    project.write({"setup.cfg": "", "helper.py": mark})
    code = "import os, py_compile as p; p.compile('helper.py', 'other.pyc', os.__file__)"
    project.run(project.python, "-c", code)
    assert "other.pyc" in refusal(confined, project.python, "-c", "import other")


def test_a_file_that_changes_during_the_run(confined, project, mark):
    project.write({"setup.cfg": "", "new.txt": mark})
    line = 'mkdir sub; cp new.txt sub/new.py; "$0" sub/new.py'
    assert "new.py" in refusal(confined, "sh", "-c", line, project.python)


def test_start_up_files_that_a_project_ships(confined, project, mark):
    project.write({"pyproject.toml": PROJECT, "plugins/a.pth": mark})
    project.run(project.python, "-m", "venv", "--without-pip", ".venv")
    (site,) = (project / ".venv").glob("lib/*/site-packages")
    project.write({site / "a.pth": mark, site / "sitecustomize.py": mark})
    confined("run", ".venv/bin/python", "-c", "import site; site.addsitedir('plugins')")


def test_uv_with_its_cache_in_a_new_project(confined, project, index):
    line = '"$0" init --bare --cache-dir cache; "$0" sync --cache-dir cache'
    confined("run", "sh", "-c", line, TOOLS / "uv", env={"UV_PYTHON": project.python})
    assert (project / ".venv").exists()


def test_codecs_from_the_project(confined, project):
    project.write({"setup.cfg": "", "encodings/__init__.py": "import posix; posix.mkdir('ran')"})
    confined("run", "env", "PYTHONPATH=.", project.python, "-c", "", status=126)
    assert not (project / "ran").exists()


def test_a_script_of_another_name(confined, project, mark):
    project.write({"cpu.py": mark + SETUP.format("p")})
    confined("run", project.python, "cpu.py", "-q", "bdist_wheel")
    assert project.wheel().name == "p-1.0-py3-none-any.whl"
    assert "is a setup script" in refusal(confined, project.python, "cpu.py", "install")


def test_a_python_of_another_name(confined, project, mark):
    project.write({"setup.py": mark + SETUP.format("p")})
    link = new_venv(project).with_name("interpreter")
    link.symlink_to("python")
    confined("run", link, "setup.py", "bdist_wheel")
    assert project.wheel().name == "p-1.0-py3-none-any.whl"


def test_a_projects_file_that_looks_like_a_hook_caller(confined, project, mark):
    caller = f"{mark}# _BUILD_BACKEND\ndef build_wheel(): pass\n"
    project.write({"pyproject.toml": "", "caller.py": caller})
    assert "part of a project" in confined("run", project.python, "caller.py", "x", status=1).stderr


@pytest.mark.parametrize("options", [(), ("-X", "dev"), ("-I", "-S")], ids=str)
def test_other_programs_run_as_usual(confined, project, options):
    project.write({"pyproject.toml": PROJECT, "reader.py": "print('not run, only parsed')\n"})
    script = project.scratch / "own.py"
    script.write_text("import ast\nwith open('reader.py') as f: ast.parse(f.read()); print(1)")
    result = confined("run", project.python, *options, script)
    assert (result.stdout, result.stderr) == ("1\n", "pyext: nothing was built from source\n")


@pytest.mark.parametrize(
    ("options", "cause"), [("-static", "a static Python"), ("-rdynamic", "CPython 3.8 and later")]
)
@pytest.mark.parametrize("starter", [(), ("env",), ("sh", "-c")], ids=str)
def test_a_python_that_pyext_cannot_see_into(confined, project, options, cause, starter):
    source = '#include <stdio.h>\nvoid Py_Initialize(void) {}\nint main() { fopen("ran", "w"); }'
    project.write({"m.c": source}).run("cc", options, "m.c", "-o", "other")
    assert cause in refusal(confined, *starter, "./other")
    assert not (project / "ran").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")
def test_a_program_that_changes_the_user(confined, project):
    program = shutil.copy("/bin/true", project.scratch)
    os.chown(program, 65534, 65534)
    os.chmod(program, 0o4755)
    assert "another user" in refusal(confined, program)


def test_a_replaced_python(confined, project):
    project.run(project.python, "-m", "venv", "--copies", "--without-pip", "env")
    confined("run", "env/bin/python", "-c", "")
    project.write({"env/bin/python": "#!/bin/sh\ntouch ran\n"})
    assert "is not the Python" in refusal(confined, "env/bin/python")


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["build", "tox"])
def test_build_requirements_while_the_front_end_installs_more(confined, project, index, mark, tool):
    modules = "helper.pth", "sitecustomize.py", "msvcrt.py", "_manylinux.py"
    add_wheel(index, "helper", dict.fromkeys(modules, mark))
    own = "\ndef get_requires_for_build_wheel(config_settings=None): return ['packaging']\n"
    system = build_system("helper", backend="own", more='backend-path = ["."]')
    files = {"own.py": mark + IN_TREE_BACKEND + own, "pyproject.toml": system}
    project.write(files | {"tox.ini": "[testenv]\npackage = wheel\ncommands = python -m p"})
    words = {
        "build": (TOOLS / "python", "-m", "build", "--wheel"),
        "tox": (frontend("tox") / "tox", "run", "-e", "py"),
    }
    assert "in the sandbox, with the backend own" in confined("run", *words[tool]).stderr


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["poetry", "pdm"])
def test_a_dependency_of_poetry_and_pdm(confined, project, index, mark, tool):
    add_wheel(index, "helper", {"helper.pth": mark})
    system = build_system("helper", "setuptools")
    index.add_sdist("dep", {"setup.py": mark + SETUP.format("dep"), "pyproject.toml": system})
    settings = f"""{PROJECT}dependencies = ["dep"]
        [tool.pdm]
        distribution = false
        [tool.poetry]
        package-mode = false
        source = [{{name = "own", url = "{index.url}"}}]
    """
    project.write({"pyproject.toml": settings})
    env = {"POETRY_VIRTUALENVS_IN_PROJECT": "true", "POETRY_KEYRING_ENABLED": "false"}
    env |= {"PATH": f"{frontend(tool)}:/usr/bin:/bin", "PDM_PYTHON": new_venv(project)}
    assert "pyext: dep 1.0  built in" in confined("run", tool, "install", env=env).stderr


@pytest.mark.slow
def test_poetrys_build_script(confined, project, index, mark):
    system = build_system(backend="poetry.core.masonry.api", more=PROJECT)
    system += '[tool.poetry.build]\nscript = "make.py"\n'
    project.write({"pyproject.toml": system, "make.py": mark, "p.py": ""})
    env = {"PATH": f"{frontend('poetry')}:/usr/bin:/bin", "POETRY_KEYRING_ENABLED": "false"}
    errors = confined("run", "poetry", "build", "--format=wheel", env=env, status=1).stderr
    assert "in the sandbox, with the backend poetry.core.masonry.api" in errors


@pytest.mark.slow
def test_hatch_with_another_backend(confined, project, index, mark):
    system = build_system("setuptools", more=PROJECT)
    project.write({"pyproject.toml": system, "setup.py": mark + SETUP.format("p")})
    result = confined("run", frontend("hatch") / "hatch", "build", "-t", "wheel")
    assert "pyext: p 1.0  built in" in result.stderr
    assert project.wheel().name == "p-1.0-py3-none-any.whl"


@pytest.mark.slow
def test_hatch_with_hatchling(confined, project, index, mark):
    add_wheel(index, "hatchling", {"hatchling/__init__.py": mark, "hatchling/__main__.py": ""})
    system = build_system("hatchling", backend="hatchling.build", more=PROJECT)
    project.write({"pyproject.toml": system, "p.py": ""})
    assert "build backend" in refusal(confined, frontend("hatch") / "hatch", "build")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["setuptools.build_meta", "own"])
def test_gpep517(confined, project, mark, name):
    system = build_system(backend=name, more='backend-path = ["."]' * (name == "own"))
    project.write({"pyproject.toml": system, "setup.py": mark, "own.py": mark})
    words = "build-wheel", "--output-fd=1", "--wheel-dir=dist"
    assert "outside the sandbox" in refusal(confined, frontend("gpep517") / "gpep517", *words)
