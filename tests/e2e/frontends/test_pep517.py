"""The PEP 517 backend and the stand-in, called directly and by pip, uv and `python -m build`."""

import json
import subprocess
import tarfile
import textwrap

import pytest

from harness import LIBRARY, TOOLS, compare, layer, read_wheel
from harness.compare import recorded_commands, recording

OWN_BACKEND = '[build-system]\nrequires = []\nbuild-backend = "pyext.build_meta"\n'
ECHO = """
    import sys
    from setuptools import setup
    print("argv:", *sys.argv[1:])
    setup(name="p", version="1", py_modules=["m"], setup_requires=["absent>=2"])
"""


@pytest.fixture
def project(project):
    """No index is used."""
    project.env |= {"PIP_NO_INDEX": 1, "PIP_NO_CACHE_DIR": 1, "PIP_DISABLE_PIP_VERSION_CHECK": 1}
    project.env |= {"UV_OFFLINE": 1, "UV_NO_CACHE": 1, "UV_NO_CONFIG": 1}
    return project


def hook(project, call, **options):
    code = (
        f"import json, sys, pyext.build_meta as b; sys.path.remove(''); print(json.dumps(b.{call}))"
    )
    env = {"PYTHONPATH": LIBRARY} | options.pop("env", {})
    result = project.run(project.python, "-c", code, env=env, **options)
    return result, result.status or json.loads(result.stdout.splitlines()[-1])


def new_environment(project, with_pyext=False):
    """The interpreter of an empty venv of the test's own."""
    folder = project.scratch / "venv"
    subprocess.run([project.python, "-m", "venv", "--without-pip", folder], check=True)
    if with_pyext:
        (next(folder.glob("lib/*/site-packages")) / "pyext.pth").write_text(f"{LIBRARY}\n")
    return folder / "bin/python"


def install(project, tool, python, *args, env=None):
    start = {
        "pip": ("pip", "--python", python, "install"),
        "uv": ("uv", "pip", "install", "-p", python),
    }
    program, *words = start[tool]
    return project.run(TOOLS / program, *words, *args, env=env)


def away(project, python, code):
    code = f"import os; os.chdir('/')\n{textwrap.dedent(code)}"
    return project.run(python, "-I", "-c", code).stdout.strip()


def stand_in(project, *options):
    printed = project.pyext("stand-in", *options, project.scratch / "stand in").stdout
    return dict(
        line.removeprefix("export ").replace("'", "").split("=") for line in printed.splitlines()
    )


def watch_compiles(project):
    """Returns a function that gives the compiles since it was last called."""
    log = project.scratch / "commands"
    project.env |= recording(log)

    def drain():
        commands = recorded_commands(log)
        recording(log)
        return [argv for argv in commands if "-c" in argv and "native.c" in argv]

    return drain


def test_hooks_give_the_script_the_usual_command_lines(project):
    project.write({"setup.py": ECHO, "m.py": ""})
    assert hook(project, "get_requires_for_build_wheel()")[1] == ["absent>=2"]
    _, name = hook(project, "prepare_metadata_for_build_wheel('meta')")
    (project / "meta" / name / "extra").write_text("kept")
    config = {
        "quiet": None,
        "--global-option": "--no-user-cfg",
        "--build-option": "--python-tag 'py38'",
    }
    result, wheel = hook(project, f"build_wheel('out', {config}, 'meta/{name}')")
    assert "argv: -q --no-user-cfg bdist_wheel --dist-info-dir meta/p-1.dist-info" in result.stdout
    assert (
        [file.name for file in (project / "out").iterdir()] == [wheel] == ["p-1-py38-none-any.whl"]
    )
    assert read_wheel(project / "out" / wheel)["p-1.dist-info/extra"] == b"kept"
    _, sdist = hook(project, "build_sdist('out')")
    with tarfile.open(project / "out" / sdist) as archive:
        assert "p-1/m.py" in archive.getnames()


def test_only_the_legacy_backend_imports_from_the_project(project):
    script = "import sys, helper, setuptools; assert sys.argv[0] == 'setup.py'; setuptools.setup()"
    project.write({"setup.py": script, "helper.py": ""})
    assert hook(project, "__legacy__.get_requires_for_build_sdist()")[1] == []
    assert "'helper'" in hook(project, "get_requires_for_build_sdist()", status=1)[0].stderr


def test_config_settings_are_options_but_cannot_loosen_the_sandbox(project):
    show = "import os; print({k: v for k, v in os.environ.items() if k.startswith('PYEXT')})"
    project.write({"setup.py": show})
    config = {"jobs": "3", "--no_cache": "", "allow-network": "1", "allow-read": "/", "theirs": "x"}
    result, _ = hook(project, f"get_requires_for_build_wheel({config})")
    assert "'PYEXT_JOBS': '3'" in result.stdout
    assert "'PYEXT_NO_CACHE': '1'" in result.stdout
    assert "ALLOW" not in result.stdout
    assert "ignoring the config setting 'allow-network'" in result.stderr
    result, _ = hook(project, "build_wheel('out', {'jobs': 'many'})", status=1)
    assert "--jobs (or PYEXT_JOBS) must be a whole number" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_script_that_builds_nothing_is_told_so(project):
    result, _ = hook(project.write({"setup.py": ""}), "build_wheel('out')", status=1)
    assert "does it call setup()?" in result.stderr
    assert not list((project / "out").iterdir())


def test_an_in_tree_backend_subclasses_the_hooks(project):
    backend = """
        import inspect, sys
        from setuptools.build_meta import *
        import pyext.build_meta, setuptools.build_meta

        assert setuptools.build_meta is pyext.build_meta
        assert "metadata_directory" in inspect.signature(build_wheel).parameters

        class Backend(build_wheel.__self__.__class__):
            def run_setup(self, setup_script="setup.py"):
                sys.argv.append("--build-number=5")
                return super().run_setup(setup_script)

        print(Backend().build_wheel("dist"))
    """
    project.write({"backend.py": backend, "pyproject.toml": "[project]\nname='p'\nversion='1'"})
    project.write({"src/p.py": ""})
    assert project.pyext("backend.py").stdout == "p-1-5-py3-none-any.whl\n"


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_a_second_editable_install_compiles_nothing(project, tool):
    project.use_fixture("hello").write({"pyproject.toml": OWN_BACKEND})
    python, compiles = new_environment(project, with_pyext=True), watch_compiles(project)
    words = "--no-build-isolation", "--force-reinstall", "-e", "."
    install(project, tool, python, *words)
    assert compiles()
    install(project, tool, python, *words)
    assert not compiles()
    (project / "hello/later.py").write_text("from hello import greet")
    assert away(project, python, "import hello.later as h; print(h.greet('e'))") == "hello, e"
    (pth,) = python.parents[1].glob("lib/*/site-packages/__editable__*")
    assert pth.read_text() == f"{project.path}\n"


def install_editable(project, mode):
    _, wheel = hook(project, f"build_editable('../out', {{'editable-mode': {mode!r}}})")
    python = new_environment(project)
    install(project, "uv", python, project.scratch / "out" / wheel)
    return python, read_wheel(project.scratch / "out" / wheel)


def test_renamed_packages_get_a_finder(project):
    folders = {"a": "lib", "a.b": "other", "space.c": "c", "space.deep.d": "d"}
    arguments = f"packages={[*folders, 'a.in']}, package_dir={folders}, py_modules=['m']"
    project.write({f"{folder}/__init__.py": "" for folder in [*folders.values(), "lib/in"]})
    project.write({"setup.py": f"import setuptools; setuptools.setup(name='p', {arguments})"})
    python, _ = install_editable(project.write({"m.py": "", "other/x.py": ""}), "lenient")
    shared = next(python.parents[1].glob("lib/*/site-packages")) / "space"
    shared.mkdir()
    (shared / "theirs.py").touch()
    code = """
        import importlib.util, m, a.b.x, space.c, space.deep.d, space.theirs
        inner = importlib.import_module("a.in")
        print(a.b.x.__file__, inner.__name__, importlib.util.find_spec("setup"))
    """
    assert away(project, python, code) == f"{project.path}/other/x.py a.in None"


def test_strict_mode_links_only_what_would_ship(project):
    python, members = install_editable(project.use_fixture("everything"), "strict")
    project.write({"src/single.py": "ALONE = 'edited'", "src/unlisted.py": ""})
    code = "import single, importlib.util as u; print(single.ALONE, u.find_spec('unlisted'))"
    assert away(project, python, code) == "edited None"
    assert project.run(python.with_name("kit-main")).stdout == "kit runs\n"
    assert any(name.endswith("headers/kit.h") for name in members)


def test_an_editable_wheel_matches_for_a_src_layout(project):
    compare(project.use_fixture("everything"), "setup.py", "editable_wheel")


def test_the_stand_in_keeps_the_users_constraints_and_says_what_it_misses(project):
    project.env |= stand_in(project) | {"UV_BUILD_CONSTRAINT": "mine.txt"}
    variables = stand_in(project)
    assert variables["UV_BUILD_CONSTRAINT"] == "mine.txt " + variables["PIP_BUILD_CONSTRAINT"]
    assert "do not reach" in project.pyext("stand-in", project.scratch / "other").stderr


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_the_stand_in_builds_an_unchanged_sdist_and_stays_out_of_the_environment(project, tool):
    project.use_fixture("hello").write({"MANIFEST.in": "include *.c"})
    script = project / "setup.py"
    script.write_text(f"import distutils.version, pkg_resources\n{script.read_text()}")
    project.pyext("setup.py", "sdist")
    python, env = new_environment(project), stand_in(project)
    install(project, tool, python, "dist/hello-1.0.tar.gz", env=env)
    site = next(python.parents[1].glob("lib/*/site-packages"))
    assert "Generator: pyext" in (site / "hello-1.0.dist-info/WHEEL").read_text()
    assert {file.name.partition("-")[0] for file in site.iterdir()} == {"hello"}
    assert away(project, python, "import hello; print(hello.greet('s'))") == "hello, s"


def test_the_stand_in_can_meet_an_upper_bound(project):
    requires = (
        '[build-system]\nrequires = ["setuptools<70"]\nbuild-backend = "setuptools.build_meta"'
    )
    project.use_fixture("everything").write({"pyproject.toml": requires})
    env = stand_in(project, "--as-version=69.5")
    project.run(TOOLS / "uv", "build", "--wheel", "-p", project.python, env=env)
    assert b"pyext" in read_wheel(project.wheel())["every_thing_kit-1.0rc1.dist-info/WHEEL"]


@pytest.mark.parametrize("isolation", ["--no-isolation", "--installer=uv"])
def test_python_m_build(project, isolation):
    project.use_fixture("everything").write({"MANIFEST.in": "include include/*"})
    python, env = new_environment(project), stand_in(project)
    install(project, "uv", python, next(project.scratch.glob("stand in/*.whl")))
    project.layers = ["build"]
    env["PATH"] = f"{TOOLS}:/usr/bin:/bin"
    constraints = f"--dependency-constraints-txt={project.scratch}/stand in/constraints.txt"
    project.run(python, "-m", "build", isolation, constraints, "-Ccompression-level=0", env=env)
    assert (project / "dist/every_thing_kit-1.0rc1.tar.gz").is_file()
    assert b"Generator: pyext" in project.wheel().read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_a_second_isolated_build_against_numpy_compiles_nothing(project, tool):
    project.env = {"PIP_DISABLE_PIP_VERSION_CHECK": 1}
    project.use_fixture("hello").write({"MANIFEST.in": "include *.c"})
    numpy = (layer("numpy") / ".requirements").read_text().split()[0]
    script = (
        (project / "setup.py")
        .read_text()
        .replace('"native.c"]', '"native.c"], [numpy.get_include()]')
    )
    source = f"#include <numpy/arrayobject.h>\n{(project / 'native.c').read_text()}"
    project.write({"setup.py": f"import numpy\n{script}", "native.c": source})
    project.write({"pyproject.toml": f'[build-system]\nrequires = ["setuptools", "{numpy}"]'})
    project.layers = ["numpy"]
    project.pyext("setup.py", "sdist")
    project.layers = []
    python, compiles, env = new_environment(project), watch_compiles(project), stand_in(project)
    for is_first in (True, False):
        install(
            project,
            tool,
            python,
            "--no-cache-dir",
            "--force-reinstall",
            "dist/hello-1.0.tar.gz",
            env=env,
        )
        assert bool(compiles()) == is_first


def test_a_script_that_never_calls_setup(project):
    probe = """
        from setuptools import build_meta
        for name in "build_sdist", "build_wheel", "prepare_metadata_for_build_wheel":
            try:
                getattr(build_meta, name)(".")
            except Exception as error:
                print(type(error).__name__)
    """
    result = project.write({"setup.py": "", "probe.py": probe}).pyext("probe.py")
    assert result.stdout.split() == ["ValueError", "ValueError", "AssertionError"]
