"""`pyext build --isolated`, targets from the index, `-C`, and the check of the sdist."""

import pytest

from harness import TOOLS, read_wheel
from harness.frontends import build_system, compiled_package

SETUP = "from setuptools import setup\nsetup(name='{0}', version='1.0', py_modules=['{0}'], {1})\n"


@pytest.fixture(params=["uv", pytest.param("pip", marks=pytest.mark.slow)])
def isolated(project, index, request):
    """`isolated(ARGS...)` builds with that installer as the only one."""
    tools = project.scratch / "tools"
    tools.mkdir()
    if request.param == "uv":
        (tools / "uv").symlink_to(TOOLS / "uv")
    project.env |= {"PATH": f"{tools}:/usr/bin:/bin", "PYEXT_PYTHON": project.python}
    return lambda *words, **options: project.pyext("build", "--isolated", *words, **options)


def add_helper(index, name):
    index.add_sdist(name, {"setup.py": SETUP.format(name, ""), f"{name}.py": ""})


def test_every_way_to_ask_counts_and_is_remembered(project, index, isolated):
    for name in ("declared", "fetched", "required"):
        add_helper(index, name)
    script = """
        import declared, setuptools
        try:
            setuptools.dist.Distribution().fetch_build_eggs(["fetched"])
        except BaseException:
            pass
        import fetched
        setuptools.setup(name="p", py_modules=[], setup_requires=["required", "no; os_name=='nt'"])
        import required
    """
    project.write({"setup.py": script, "pyproject.toml": build_system("setuptools<1", "declared")})
    assert "pyext: installing declared, fetched, required" in isolated("--wheel").stderr
    index.requests.clear()
    assert "installing" not in isolated("--wheel").stderr
    assert index.requests == []


def test_a_requirement_that_is_met_already_is_not_installed_again(project, index, isolated):
    add_helper(index, "declared")
    script = SETUP.format("p", "setup_requires=['Declared']")
    project.write({"setup.py": script, "p.py": "", "pyproject.toml": build_system("declared>=1")})
    assert isolated("--wheel").stderr.count("pyext: installing") == 1


def test_a_release_is_fetched_once_and_not_run(project, index, isolated):
    counter = project.scratch / "runs"
    files = compiled_package("p")
    files["setup.py"] += f"    open({str(counter)!r}, 'a').write('x')\n"
    index.add_sdist("p", files)
    index.add_sdist("p", {}, version="2.0")
    isolated("P==1.0")
    assert project.wheel().name.startswith("p-1.0-cp3")
    assert counter.read_text() == "x"
    index.requests.clear()
    isolated("p==1.0")
    assert index.requests == []


def test_what_the_index_lacks_is_named(project, isolated):
    assert "'absent==1'" in isolated("absent==1", status=1).stderr
    assert "'wheel==0.46.3' has no sdist" in isolated("wheel==0.46.3", status=1).stderr
    project.write({"pyproject.toml": build_system("absent")})
    assert "cannot install the build requirements" in isolated(status=1).stderr


def test_only_what_is_declared_can_be_imported(project):
    project.layers = ["pybind11"]
    project.write({"setup.py": "import importlib.util as u; print(u.find_spec('pybind11'))\n"})
    assert project.pyext("build", "-w", "--isolated", status=1).stdout == "None\n"
    assert "is for `pyext build`" in project.pyext("--isolated", "setup.py", status=2).stderr


@pytest.mark.parametrize(
    ("words", "variable", "is_isolated"),
    [
        ("-m build -w", "", True),
        ("-mbuild -wnx", "", False),
        ("build -w --no-isolation", "1", False),
    ],
)
def test_isolation_is_chosen_as_in_python_m_build(project, words, variable, is_isolated):
    project.layers = ["pybind11"]
    script = "import importlib.util as u; print(u.find_spec('pybind11') is None)\n"
    project.write({"setup.py": script + SETUP.format("p", ""), "p.py": ""})
    result = project.pyext(*words.split(), "--outdir", "out", env={"PYEXT_ISOLATED": variable})
    assert result.stdout.startswith(f"{is_isolated}\n")
    assert project.wheel("out")


def test_m_build_writes_into_the_folder_that_it_builds(project):
    project.write({"sub/setup.py": SETUP.format("p", ""), "sub/p.py": ""})
    project.pyext("-m", "build", "sub")
    assert project.wheel("sub/dist")
    (project / "sub/dist").rename(project / "sub/elsewhere")
    (project / "sub/dist").symlink_to("elsewhere")
    assert "symbolic link" in project.pyext("--sandbox", "-m", "build", "sub", status=2).stderr


def test_config_settings_reach_the_backend(project):
    project.write({"setup.py": SETUP.format("p", ""), "p.py": ""})
    options = "--build-option=--python-tag=py38", "--build-option=--build-number=2"
    project.pyext("build", "-w", "-C", options[0], f"-C{options[1]}")
    assert project.wheel().name == "p-1.0-2-py38-none-any.whl"


def test_files_that_the_sdist_lacks_are_reported(project):
    files = compiled_package("p") | {"m.c": '#include "m.h"', "m.h": "", "VERSION": "", "idle": ""}
    files["setup.py"] += "    open('VERSION')\n"
    assert "the sdist lacks: VERSION, m.h\n" in project.write(files).pyext("build").stderr
    assert "p-1.0.dist-info/WHEEL" in read_wheel(project.wheel())
    assert (
        "lacks" not in project.write({"MANIFEST.in": "include m.h VERSION"}).pyext("build").stderr
    )


def test_what_a_script_does_to_its_environment_ends_with_its_build(project, index, isolated):
    add_helper(index, "helper")
    script = """
        import helper, setuptools
        assert not hasattr(helper, "edited")
        open(helper.__file__, "a").write("edited = True")
        setuptools.setup(name="p", py_modules=[])
    """
    project.write({"setup.py": script, "pyproject.toml": build_system("helper")})
    isolated("--wheel")
    index.requests.clear()
    isolated("--wheel")
    assert index.requests == []


def test_clearing_the_cache_spares_a_running_build(project, index, isolated):
    add_helper(index, "helper")
    script = f"""
        import setuptools, subprocess
        subprocess.run([{str(project.executable)!r}, "cache", "clear"], check=True)
        import helper
        setuptools.setup(name="p", py_modules=[])
    """
    project.write({"setup.py": script, "pyproject.toml": build_system("helper")})
    assert "that a running build is using" in isolated("--wheel").stderr
    project.pyext("cache", "clear")
    assert list(project.cache.iterdir()) == []
