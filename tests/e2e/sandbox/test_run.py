"""`pyext run` and `--isolated` with the sandbox: nothing of a project runs outside."""

import shutil
import textwrap

import pytest

from harness import TOOLS
from harness.frontends import build_system, compiled_package, frontend, new_venv
from harness.sandboxed import IN_TREE_BACKEND, SETUP, add_wheel

UV = TOOLS / "uv"


def install(confined, project, tool, **options):
    python = new_venv(project)
    words = {
        "uv": (UV, "pip", "install", "-p", python),
        "pip": (TOOLS / "pip", "--python", python, "install"),
        "old-pip": (frontend("old-pip") / "pip", "--python", python, "install"),
    }
    result = confined("run", *words[tool], "p", **options)
    return result, any(python.parents[1].glob("lib/*/site-packages/p-1.0.dist-info"))


TOOL_NAMES = ["uv", *(pytest.param(name, marks=pytest.mark.slow) for name in ("pip", "old-pip"))]


def test_the_mark_is_left_without_the_sandbox(project, index, mark):
    project.run(project.python, "-c", mark)
    (project.scratch / "mark").unlink()


@pytest.mark.parametrize("tool", TOOL_NAMES)
def test_a_script_and_the_pth_file_of_its_requirement(confined, project, index, mark, tool):
    add_wheel(index, "helper", {"helper.pth": mark, "helper.py": ""})
    script = f"{mark}import helper\n{SETUP.format('p')}"
    index.add_sdist("p", {"setup.py": script, "pyproject.toml": build_system("helper")})
    result, is_installed = install(confined, project, tool)
    assert is_installed
    assert "pyext: p 1.0  built in" in result.stderr
    assert "in the sandbox" in result.stderr


@pytest.mark.parametrize("tool", TOOL_NAMES[:2])
def test_an_in_tree_backend(confined, project, index, mark, tool):
    system = build_system(backend="own", more='backend-path = ["."]')
    index.add_sdist("p", {"own.py": mark + IN_TREE_BACKEND, "pyproject.toml": system})
    assert install(confined, project, tool)[1]


def test_a_third_party_backend(confined, project, index, mark):
    add_wheel(index, "other", {"other/__init__.py": mark, "other/api.py": IN_TREE_BACKEND})
    index.add_sdist("p", {"pyproject.toml": build_system("other", backend="other.api")})
    assert install(confined, project, "uv")[1]


@pytest.mark.parametrize(
    ("start", "expected"),
    [("", "real"), ("from setuptools import build_meta\n", "84.0.0")],
    ids=["plug-in", "wrapper"],
)
def test_another_backend_gets_pyexts_setuptools_only_if_it_wraps_it(
    confined, project, index, start, expected
):
    check = f"    import setuptools; assert setuptools.__version__ == {expected!r}\n    with "
    backend = start + IN_TREE_BACKEND.replace("    with ", check)
    add_wheel(index, "other", {"other.py": backend, "setuptools.py": "__version__ = 'real'"})
    index.add_sdist("p", {"pyproject.toml": build_system("other", backend="other")})
    assert install(confined, project, "uv")[1]


def test_a_setup_script_that_another_backend_starts_is_pyexts(confined, project, index):
    start = "import subprocess, sys; subprocess.run([sys.executable, 'setup.py'], check=True)\n"
    add_wheel(index, "other", {"other.py": start + IN_TREE_BACKEND, "setuptools.py": ""})
    files = {"setup.py": "import setuptools; assert setuptools.__version__ == '84.0.0'"}
    index.add_sdist("p", files | {"pyproject.toml": build_system("other", backend="other")})
    assert install(confined, project, "uv")[1]


def test_a_requirement_may_put_its_own_sitecustomize_first(confined, project, index):
    path = "import sys; sys.path.insert(0, sys._getframe(1).f_locals['sitedir'] + '/boot')"
    add_wheel(index, "first", {"first.pth": path, "boot/sitecustomize.py": ""})
    system = build_system("first", backend="own", more='backend-path = ["."]')
    index.add_sdist("p", {"own.py": IN_TREE_BACKEND, "pyproject.toml": system})
    assert install(confined, project, "uv")[1]


def test_a_module_that_shadows_the_front_ends_imports_is_refused(confined, project, index, mark):
    system = build_system(backend="own", more='backend-path = ["."]')
    index.add_sdist("p", {"own.py": IN_TREE_BACKEND, "json.py": mark, "pyproject.toml": system})
    result, is_installed = install(confined, project, "uv", status=1)
    assert not is_installed
    assert "refused to run" in result.stderr


def test_a_backend_that_is_no_name_is_refused(confined, project, index):
    index.add_sdist("p", {"pyproject.toml": build_system(backend="os; print(1); import sys")})
    assert "not the name of a build backend" in install(confined, project, "uv", status=1)[0].stderr


def test_nothing_below_can_turn_it_off(confined, project, index, mark):
    project.write({"setup.py": mark + SETUP.format("p")})
    variables = "PYEXT_SANDBOX=0", "LD_PRELOAD=", "PYEXT_RUN_FOLDER=/", "PYEXT_RUN_SEEN=1"
    confined("run", "env", *variables, project.python, "setup.py", "bdist_wheel")
    assert project.wheel().name == "p-1.0-py3-none-any.whl"
    inline = f"import setuptools; {mark}setuptools.setup()"
    assert "cannot be confined" in confined("run", project.python, "-c", inline, status=1).stderr


@pytest.mark.parametrize("is_pyext", [False, True])
def test_a_build_that_starts_after_the_run_is_refused(confined, project, mark, is_pyext):
    project.write({"setup.py": mark + SETUP.format("p")})
    late = 'while [ -e "$PYEXT_RUN" ]; do sleep 0.02; done; "$0" setup.py build; echo $? > status'
    program = project.executable if is_pyext else project.python
    confined("run", "sh", "-c", f"({late}; mv status done) > log 2>&1 &", program)
    project.run("timeout", "30", "sh", "-c", "until [ -e done ]; do sleep 0.02; done")
    assert (project / "done").read_text() == ("2\n" if is_pyext else "126\n")


def test_a_toolchain_variable_reaches_the_build(confined, project):
    script = "import os; assert os.environ['TORCH_CUDA_ARCH_LIST'] == '9.0'\n"
    project.write({"setup.py": script + SETUP.format("p")})
    confined("build", "--wheel", env={"TORCH_CUDA_ARCH_LIST": "9.0"})
    assert project.wheel().name == "p-1.0-py3-none-any.whl"


@pytest.mark.slow
def test_tox_packages_in_the_sandbox(confined, project, index, mark):
    project.write({"setup.py": mark + SETUP.format("p"), "tox.ini": "[testenv]\npackage = wheel"})
    result = confined("run", frontend("tox") / "tox", "run", "-e", "py")
    assert "pyext: p 1.0  built in" in result.stderr


def test_isolated_requirements_are_built_and_run_confined(confined, project, index, mark):
    add_wheel(index, "helper", {"helper.pth": f"{project.scratch}/index\n{mark}"})
    index.add_sdist("source", {"setup.py": mark + SETUP.format("source")})
    script = f"{mark}import os; assert os.system('ls {index.folder}')\n"
    files = {"pyproject.toml": build_system("helper", "source")}
    index.add_sdist("p", files | {"setup.py": script + SETUP.format("p")})
    confined("build", "--isolated", "p==1.0", env={"PATH": f"{TOOLS}:/usr/bin:/bin"})
    assert project.wheel().name == "p-1.0-py3-none-any.whl"


def test_an_isolated_build_cannot_ask_for_a_url(confined, project, index):
    project.write({"pyproject.toml": build_system(f"x @ {index.url}/x.tar.gz")})
    assert "names a URL or a file" in confined("build", "--isolated", status=1).stderr
    assert index.requests == []


def build_two_at_once(confined, project, script, *options, **variables):
    """Through their backend, with a folder `$MEETING` that both may write."""
    (meeting := project.scratch / "meeting").mkdir()
    for name in "ab":
        project.write(
            {f"{name}/setup.py": script, f"{name}/m.c": "int a;", f"{name}/n.c": "int b;"}
        )
    flags = "--no-build-isolation", "--wheel", "-p", project.python
    line = 'for d in a b; do "$@" $d & done; wait'
    allowed = f"--allow-write={meeting}", "--allow-env=MEETING"
    words = *allowed, "run", *options, "sh", "-c", line, "sh", UV, "build", *flags
    confined(*words, env={"MEETING": meeting, **variables})
    assert len(list(project.path.glob("?/dist/*.whl"))) == 2
    return meeting


def test_builds_that_compile_nothing_do_not_wait_for_each_other(confined, project):
    script = """
        import os, time
        os.mkdir(os.path.join(os.environ["MEETING"], os.path.basename(os.getcwd())))
        deadline = time.time() + 60
        while len(os.listdir(os.environ["MEETING"])) < 2:
            assert time.time() < deadline
            time.sleep(0.01)
    """
    build_two_at_once(confined, project, textwrap.dedent(script) + SETUP.format("p"), "-j1")


def test_confined_builds_share_the_slots(confined, project):
    compiler = project.scratch / "tools/slow-cc"
    compiler.parent.mkdir()
    compiler.write_text(
        '#!/bin/sh\nmkdir "$MEETING/busy" || touch "$MEETING/clash"\n'
        'sleep 0.2\nrmdir "$MEETING/busy"\nexec gcc "$@"'
    )
    compiler.chmod(0o755)
    script = (
        'from setuptools import *\nsetup(name="p", ext_modules=[Extension("m", ["m.c", "n.c"])])'
    )
    options = "-j1", f"--allow-read={compiler}"
    assert not any(build_two_at_once(confined, project, script, *options, CC=compiler).iterdir())


@pytest.mark.parametrize("tool", TOOL_NAMES[:2])
def test_an_sdist_has_one_cache_wherever_it_is_unpacked(confined, project, index, tool):
    def compiled(files):
        index.add_sdist("p", files)
        shutil.rmtree(project.scratch / "venv", ignore_errors=True)
        result, _ = install(confined, project, tool, env={"UV_NO_CACHE": 1})
        return "0 compiled" not in result.stderr

    files = compiled_package("p")
    assert [compiled(each) for each in (files, files, files | {"other": ""})] == [True, False, True]
