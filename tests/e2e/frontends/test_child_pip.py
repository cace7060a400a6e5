"""Below `pyext run`, pip's build environments are filled without starting pip for each."""

import pytest

from harness import TOOLS
from harness.frontends import build_system, frontend, generator_of, new_venv

SCRIPT = """
    import setuptools
    {}
    setuptools.setup(name={!r}, version="1.0", py_modules=[], description=str(found))
"""


def add(index, name, requirements, code="found = 1", **files):
    table = {"pyproject.toml": build_system(*requirements)} if requirements else {}
    index.add_sdist(name, table | {"setup.py": SCRIPT.format(code, name)} | files)


def add_helper(project, index, version):
    script = f"import setuptools; setuptools.setup(name='helper', version='{version}')"
    project.write({"setup.py": script, "helper.py": f"VALUE = {version}"})
    project.pyext("setup.py", "build", "--force", "bdist_wheel", "-d", index.folder)


def install(project, *names, options=(), pip=TOOLS / "pip", status=0, **env):
    """What each script has found, or the output of a failure."""
    venv = new_venv(project, "-".join(names)).parents[1]
    words = pip, "--python", venv / "bin/python", "install", "--use-pep517", *names
    printed = project.pyext("run", *options, *words, status=status, env=env).output
    if status:
        return printed
    assert all(generator_of(venv, name) == "pyext" for name in names)
    files = (next(venv.glob(f"lib/*/*/{name}-*/METADATA")).read_text() for name in names)
    return [text.partition("Summary: ")[2].split()[0] for text in files]


@pytest.mark.parametrize("options", [(), ("--sandbox",)])
@pytest.mark.parametrize("is_old", [False, True])
def test_setuptools_is_not_fetched(project, index, options, is_old):
    add(index, "bare", ())
    code = "import subprocess; found = subprocess.check_output(['wheel', 'version']).split()[0]"
    add(index, "both", ("setuptools>=61; python_version > '3'", "wheel"), code)
    add(index, "again", ("setuptools>=42", "wheel"), code)
    pip = frontend("old-pip") / "pip" if is_old else TOOLS / "pip"
    found = install(project, "bare", "both", "again", options=options, pip=pip)
    assert found == ["1", "b'wheel'", "b'wheel'"]
    assert not [path for path in index.requests if "setuptools" in path]
    assert index.requests.count("/simple/wheel/") == 1


def test_what_pyext_cannot_meet_is_left_to_pip(project, index):
    add(index, "later", ("setuptools>=999",))
    assert "setuptools>=999" in install(project, "later", status=1)
    asks = {"setup.cfg": "[options]\nsetup_requires = setuptools<60"}
    add(index, "capped", ("setuptools<60",), **asks)
    assert install(project, "capped") == ["1"]
    add(index, "constrained", ("setuptools",), **asks)
    project.write({"constraints.txt": "setuptools<60"})
    constraints = {"PIP_BUILD_CONSTRAINT": project / "constraints.txt"}
    assert install(project, "constrained", **constraints) == ["1"]


@pytest.mark.parametrize("options", [(), ("--sandbox",)])
def test_other_requirements_are_installed_once_for_each_pip(project, index, options):
    add_helper(project, index, 1)
    for name in "one", "two", "three":
        add(index, name, ("setuptools", "helper"), "from helper import VALUE as found")
    assert install(project, "one", "two", options=options) == ["1", "1"]
    assert index.requests.count("/simple/helper/") == 1
    add_helper(project, index, 2)
    assert install(project, "three", options=options) == ["2"]


@pytest.mark.parametrize(
    "change",
    [
        "open(helper.__file__, 'w').write('VALUE = 55')",
        "import py_compile as p; open('x.py', 'w').write('VALUE = 55'); p.compile("
        "'x.py', helper.__cached__, invalidation_mode=p.PycInvalidationMode.UNCHECKED_HASH)",
    ],
    ids=["source", "byte-code"],
)
def test_no_build_sees_what_another_has_written(project, index, change):
    add_helper(project, index, 1)
    code = "import helper; found = helper.VALUE; " + change
    add(index, "writer", ("setuptools", "helper"), code)
    add(index, "reader", ("setuptools", "helper"), "from helper import VALUE as found")
    assert install(project, "writer", "reader") == ["55", "1"]
