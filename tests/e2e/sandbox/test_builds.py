"""Real builds inside the sandbox."""

import re

import pytest

from harness import read_wheel
from harness.sandboxed import sandbox_differences

GREETING = "import hello; print(hello.greet('you'))"


def tree_of(project):
    return {str(path.relative_to(project.path)) for path in project.path.rglob("*")}


def test_an_extension_gives_the_portable_wheel(project, backend):
    project.use_fixture("hello").save()
    before = tree_of(project)
    assert sandbox_differences(project, options=["-j2"], backends=[backend]) == []
    assert tree_of(project) - before == {"dist", f"dist/{project.wheel().name}"}
    assert project.run_from_wheel(GREETING) == "hello, you"


def test_sources_above_the_script_give_the_portable_wheel(project, backend):
    project.write(
        {
            "src/above.c": "const char* where(void) { return __FILE__; }",
            "python/setup.py": """
                import os
                from setuptools import Extension, setup
                source = os.path.abspath("../src/above.c")
                setup(name="above", version="1", ext_modules=[Extension("above", [source])])
            """,
        }
    ).save()
    project.cwd = "python"
    assert sandbox_differences(project, options=["--project-root=.."], backends=[backend]) == []


def test_a_rebuild_uses_the_projects_own_cache(project, confined):
    project.use_fixture("hello")
    project.pyext("--portable-paths", "setup.py", "build_ext", "-b", "../lib", "-t", "../temp")
    trusted = {path: path.stat().st_mtime_ns for path in project.cache.rglob("*")}
    del trusted[project.cache / "results-v1/counters"]  # It has the size of the whole cache.
    first, second = (confined("setup.py", "bdist_wheel").stderr for _ in range(2))
    assert re.search(r"\b1 compiled", first) and re.search(r"\b0 compiled", second)
    assert {path: path.stat().st_mtime_ns for path in trusted} == trusted


def test_a_folder_and_then_its_sdist_build(project, confined):
    project.use_fixture("hello")
    before = tree_of(project)
    assert confined("build", "-o", "../first").stderr.count("pyext: wrote") == 2
    assert tree_of(project) == before
    confined("build", "../first/hello-1.0.tar.gz")
    assert read_wheel(project.wheel()) == read_wheel(project.wheel("../first"))


def test_pyext_build_confines_an_in_tree_backend(project, confined):
    (project.scratch / "secret").write_text("made up")
    system = 'requires = []\nbuild-backend = "own"\nbackend-path = ["."]'
    project.write(
        {
            "pyproject.toml": f"[build-system]\n{system}\n",
            "own.py": f"open('{project.scratch}/secret')",
        }
    )
    assert f"reading {project.scratch}/secret" in confined("build", status=1).stderr


def test_the_history_can_be_read_but_not_changed(project, confined):
    project.write(
        {
            "s.py": """
                import subprocess
                subprocess.run(["git", "describe", "--tags"], check=True)
                subprocess.run(["git", "tag", "inside"], check=True)
            """
        }
    )
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    for command in ("init", "add .", "commit -m first", "tag v1"):
        project.run(*git, *command.split())
    assert confined("s.py").stdout == "v1\n"
    assert project.run("git", "tag").stdout == "v1\n"


@pytest.mark.slow
def test_cython_works_inside(project, backend):
    project.layers = ["cython"]
    project.write(
        {
            "one.pyx": "def answer(): return 42",
            "setup.py": """
                from Cython.Build import cythonize
                from setuptools import setup
                setup(name="one", version="1", ext_modules=cythonize("*.pyx", language_level=3))
            """,
        }
    )
    project.env["CFLAGS"] = "-O0 -g"
    project.save()
    assert sandbox_differences(project, backends=[backend]) == []
    assert project.run_from_wheel("import one; print(one.answer())") == "42"
