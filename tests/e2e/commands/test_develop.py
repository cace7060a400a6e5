"""`setup.py develop`, in the script's own process."""

import pytest

from harness import TOOLS
from harness.frontends import compiled_package, new_venv

SCRIPT = """
    import sys
    from setuptools import Extension, setup
    value = "7" if "--fancy" in sys.argv and not sys.argv.remove("--fancy") else "1"
    setup(
        name="My_Demo", version="1", package_dir={"": "src"}, py_modules=["tool"],
        ext_modules=[Extension("native", ["m.c"], define_macros=[("VALUE", value)])],
        entry_points={"console_scripts": ["greet = tool:main"]}, scripts=["plain"],
    )
"""
VALUE = (
    "import ctypes, importlib.util as u; print(ctypes.CDLL(u.find_spec('native').origin).value())"
)


@pytest.fixture
def project(project):
    project.python = new_venv(project)
    files = {"m.c": "int value(void) { return VALUE; }", "src/tool.py": "def main(): print('hi')"}
    return project.write(files | {"setup.py": SCRIPT, "plain": "#!/usr/bin/python\nprint(1)"})


def test_the_scripts_own_options_hold_and_no_pip_is_needed(project):
    project.pyext("setup.py", "develop", "--fancy", "--editable", "--build-directory", "build")
    assert project.run(project.python, "-I", "-c", VALUE).stdout == "7\n"
    project.write({"plain": "print(2)"})
    programs = project.python.parent
    assert [project.run(programs / name).stdout for name in ("greet", "plain")] == ["hi\n", "2\n"]


@pytest.mark.parametrize("tool", ["pyext", "pip"])
def test_it_can_be_undone(project, tool):
    for _ in range(2):
        project.pyext("setup.py", "develop")
    if tool == "pip":
        project.run(TOOLS / "pip", "--python", project.python, "uninstall", "--yes", "my-demo")
    else:
        project.pyext("setup.py", "develop", "--uninstall")
    assert "No module named" in project.run(project.python, "-c", "import tool", status=1).stderr


@pytest.mark.slow
def test_requirements_are_installed_and_an_installed_copy_gives_way(project, index):
    index.add_sdist("dep", compiled_package("dep"))
    project.env["PYEXT_PYTHON"], project.layers = project.python, ["pip"]
    project.pyext("setup.py", "bdist_wheel")
    project.run(project.python, "-m", "pip", "install", project.wheel())
    project.write({"setup.cfg": "[options]\ninstall_requires = dep"})
    project.pyext("setup.py", "develop", "--fancy")
    assert project.run(project.python, "-I", "-c", VALUE).stdout == "7\n"
    assert any(project.python.parents[1].glob("lib/*/site-packages/dep.*so"))
