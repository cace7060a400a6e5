"""A script's own CMake class, and pyext.CMakeExtension."""

import shutil
import tarfile

import pytest

from harness import compare, layer
from harness.c_projects import values_in_wheel

DESCRIBE = "import answers; print(answers.describe())"


@pytest.fixture
def own_class(project):
    project.layers = ["cmake", "ninja"]
    project.env["GENERATOR"] = "Ninja"
    return project.use_fixture("cmake_own_class")


@pytest.fixture
def answers(project):
    project.layers = ["cmake", "ninja"]
    return project.use_fixture("cmake_extension")


def edit(project, name, old, new):
    text = (project / name).read_text()
    assert old in text
    (project / name).write_text(text.replace(old, new))


def test_own_class_gets_the_cores_and_the_cache(own_class):
    assert "parallel level: 3" in compare(own_class, options=["-j3"]).result.stdout
    shutil.rmtree(own_class / "build")
    own_class.pyext("setup.py", "bdist_wheel")  # Without the recorder that compare() adds.
    shutil.rmtree(own_class / "build")
    rebuilt = own_class.pyext(
        "--explain", "setup.py", "bdist_wheel", env={"CMAKE_BUILD_PARALLEL_LEVEL": 1}
    )
    assert "parallel level: 1" in rebuilt.stdout
    assert all(f"{name}.c: cached" in rebuilt.stderr for name in ("value", "part"))
    assert "reused sum.so: cached" in rebuilt.stderr
    assert values_in_wheel(own_class, "sum") == [3]


def test_own_class_survives_a_moved_ninja_and_a_changed_generator(own_class):
    own_class.layers = ["cmake"]
    for name in ("first", "second"):
        tools = own_class.scratch / name
        (tools / "bin").mkdir(parents=True)
        shutil.copy(layer("ninja") / "bin/ninja", tools / "bin")
        own_class.layers[1:] = [tools]
        own_class.pyext("setup.py", "bdist_wheel")
        shutil.rmtree(tools)
    changed = own_class.pyext("setup.py", "bdist_wheel", env={"GENERATOR": "Unix Makefiles"})
    assert "the generator has changed" in changed.stderr
    assert values_in_wheel(own_class, "sum") == [3]


@pytest.mark.parametrize("run", ["os.system(line)", "subprocess.call(line, shell=True)"])
def test_cmake_in_a_shell_line_is_repaired_and_cached(own_class, run):
    script = f"""
        import os, subprocess
        before = dict(os.environ)
        line = "mkdir -p b && cd b && cmake .. -G '%s' >log 2>&1 && cmake --build ."
        line %= os.environ["GENERATOR"]
        assert {run} == 0
        assert os.environ == before
    """
    own_class.write({"setup.py": script}).pyext("-j3", "setup.py")
    assert "parallel level: 3" in (own_class / "b/log").read_text()
    changed = own_class.pyext("setup.py", env={"GENERATOR": "Unix Makefiles"}).stderr
    assert "the generator has changed" in changed
    shutil.rmtree(own_class / "b")
    assert "value.c: cached" in own_class.pyext("--explain", "setup.py").stderr


def test_unwritable_cache_is_one_warning_for_all_of_cmakes_compiles(own_class):
    own_class.cache.write_text("a file is in the way")
    assert own_class.pyext("setup.py", "build").output.count("cannot write to the cache") == 1


def test_cmake_extension_builds_incrementally_and_follows_its_settings(answers):
    answers.pyext("setup.py", "bdist_wheel")
    assert answers.run_from_wheel(DESCRIBE) == "(42, 'Release')"
    again = answers.pyext("setup.py", "bdist_wheel")
    assert "no work to do" in again.stdout and "Configuring" not in again.stdout

    edit(answers, "setup.py", '{"ANSWER": 42}', "{}")
    answers.pyext("setup.py", "bdist_wheel")
    assert answers.run_from_wheel(DESCRIBE) == "(0, 'Release')"


def test_cmake_extension_inplace_debug_with_cmake_args(answers):
    answers.pyext("setup.py", "build_ext", "--inplace", "--debug", env={"CMAKE_ARGS": "-DANSWER=7"})
    shutil.rmtree(answers / "build")
    assert answers.run(answers.python, "-c", DESCRIBE).stdout == "(7, 'Debug')\n"


def test_cmake_extension_puts_its_sources_in_the_sdist(answers):
    answers.pyext("setup.py", "sdist")
    with tarfile.open(answers / "dist/answers-1.0.tar.gz") as sdist:
        native = {name.rpartition("/")[2] for name in sdist.getnames() if "/native/" in name}
    assert native == {"CMakeLists.txt", "answer.c", "module.c"}


@pytest.mark.slow
def test_cmake_extension_finds_pybind11(project):
    project.layers = ["cmake", "pybind11"]
    project.use_fixture("pybind11_helpers").write(
        {
            "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.18)
            project(arithmetic CXX)
            find_package(pybind11 CONFIG REQUIRED)
            pybind11_add_module(arithmetic NO_EXTRAS module.cpp add.cpp)
            """,
            "setup.py": """
            import pyext, setuptools
            setuptools.setup(name="a", ext_modules=[pyext.CMakeExtension("arithmetic", ".")])
            """,
        }
    )
    project.pyext("setup.py", "build_ext", "--debug", "bdist_wheel")
    assert project.run_from_wheel("import arithmetic; print(arithmetic.add(2, 3))") == "5"


@pytest.mark.parametrize(
    ("old", "new", "env", "expected"),
    [
        ("42", "42", {"PATH": "/nowhere"}, "pip install cmake"),
        ('"native"', '"elsewhere"', {}, "no CMakeLists.txt in its source_dir 'elsewhere'"),
        ('"answers._native"', '"answers.other"', {}, "built no module"),
    ],
    ids=["no-cmake", "no-project", "no-module"],
)
def test_cmake_extension_says_what_is_missing(answers, old, new, env, expected):
    edit(answers, "setup.py", old, new)
    stderr = answers.pyext("setup.py", "bdist_wheel", env=env, status=1).stderr
    assert expected in stderr
    assert "Traceback" not in stderr
