"""Runs inside runs, the sandbox as a config setting, and the compiles below make."""

import re

import pytest

from harness import TOOLS, read_wheel
from harness.environment import base_pythons, version_of
from harness.requirements import require_any_backend

MARKING = """
    try:
        open({mark!r}, "w").close()
    except OSError:
        pass
    from setuptools import setup
    setup(name="p", version="1", py_modules=["p"])
"""


def pip_wheel(project):
    pip = TOOLS / "pip", "--python", project.python
    return *pip, "wheel", "--no-build-isolation", "-w", "dist", "."


@pytest.fixture
def marking(project):
    """Its script leaves a mark beside the project, unless it is confined."""
    require_any_backend()
    (project / "../outside").mkdir()
    mark = (project / "../outside/mark").resolve()
    project.write({"setup.py": MARKING.format(mark=str(mark)), "p.py": ""})
    yield project
    assert not mark.exists()
    assert "p.py" in read_wheel(project.wheel())


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ([], ["--sandbox"]),
        (["--sandbox"], []),
        (["--sandbox"], ["--sandbox=0"]),
        (["--sandbox"], ["--allow-write", "../outside"]),
        (["--sandbox", "--allow-write", "../outside"], ["--sandbox"]),
    ],
    ids=str,
)
def test_the_stricter_of_two_runs_holds(marking, outer, inner):
    result = marking.pyext("run", *outer, marking.executable, "run", *inner, *pip_wheel(marking))
    assert "nothing was built" not in result.stderr


def test_a_config_setting_turns_the_sandbox_on(marking):
    assert "in the sandbox" in marking.pyext("run", *pip_wheel(marking), "-C", "sandbox=1").stderr


def test_a_config_setting_confines_the_projects_own_backend(marking):
    system = "[build-system]\nrequires = []\nbuild-backend = 'own'\nbackend-path = ['.']"
    marks = (marking / "setup.py").read_text().partition("from setuptools")[0]
    own = marks + "from setuptools.build_meta import *"
    marking.write({"pyproject.toml": system, "own.py": own})
    marking.pyext("run", *pip_wheel(marking), "--config-settings=sandbox=1")


@pytest.mark.parametrize("words", [["setup.py"], ["build"], ["run", "true"]], ids=str)
def test_a_limit_without_the_sandbox_is_refused(project, words):
    result = project.write({"setup.py": ""}).pyext("--max-time=1m", *words, status=2)
    assert "--max-time needs --sandbox" in result.stderr


def test_a_config_setting_confines_pyext_build(marking):
    marking.pyext("build", "--wheel", "-C", "sandbox=1")


def test_the_summary_has_a_line_for_each_python(project):
    here = version_of(project.python)
    others = [python for python in base_pythons() if version_of(python) != here]
    if not others:
        pytest.skip("there is only one version of Python")
    project.write({"setup.py": "", "PKG-INFO": "Name: p\nVersion: 1\n"})
    line = '"$0" setup.py; "$1" setup.py'
    errors = project.pyext("run", "sh", "-c", line, project.python, others[0]).stderr
    assert re.findall(r"pyext: p 1 for Python (\S+)", errors) == [here, version_of(others[0])]


def test_build_names_a_missing_setup_requirement(project):
    code = "from setuptools import setup; setup(name='p', setup_requires=['absent'], py_modules=[])"
    project.write({"setup.py": code})
    assert "pip install absent" in project.pyext("build", status=1).stderr
    project.pyext("build", "--skip-dependency-check")


@pytest.mark.parametrize("compiler", ["cc", "/usr/bin/gcc"])
@pytest.mark.parametrize("start", ["os.system('make')", "distutils.spawn.spawn(['make'])"])
def test_compiles_below_make_are_cached(project, compiler, start):
    makefile = f"all:\n\t{compiler} -c a.c -o a.o\n\t{compiler} a.o -o a\n\t./a > said\n"
    code = '#include <stdio.h>\n#include "n.h"\nint main(void) { printf("%d", N); }'
    project.write({"Makefile": makefile.encode(), "a.c": code})
    project.write({"setup.py": f"import distutils.spawn, os; {start}"})
    for number, counts in (1, "1 compiled, 0"), (1, "0 compiled, 1"), (2, "1 compiled, 0"):
        project.write({"n.h": f"#define N {number}"})
        assert counts in project.pyext("run", "-j1", project.python, "setup.py", timeout=60).stderr
        assert (project / "said").read_text() == str(number)


def test_a_compile_below_make_has_its_input_and_writes_through_a_link(project):
    makefile = "all:\n\techo '#define N 7' | cc -include /dev/stdin -c a.c\n"
    makefile += "\tcc -DN=1 -c a.c -o link.o\n"
    code = "#ifndef N\n#define N 0\n#endif\nint main(void) { return N; }"
    project.write({"Makefile": makefile.encode(), "a.c": code})
    (project / "link.o").symlink_to("real.o")
    project.write({"setup.py": "import distutils.spawn; distutils.spawn.spawn(['make'])"})
    project.pyext("setup.py")
    for name, status in ("a.o", 7), ("real.o", 1):
        project.run("cc", name, "-o", "a")
        project.run("./a", status=status)
