"""Helper libraries as installed from PyPI, Python children, and missing helpers and tools."""

import os
import shutil
import tarfile
from pathlib import Path

import pytest

from harness import compare

CARGO = shutil.which("cargo", path=f"{os.environ['PATH']}:{Path.home() / '.cargo/bin'}")


def tag_in_git(project, tag):
    identity = ("-c", "user.name=A. Packager", "-c", "user.email=packager@example.org")
    project.write({".gitignore": "build\ndist\n*.egg-info\n"})
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"], ["tag", tag]):
        project.run("git", *identity, *command)


def sdist_files(project, run):
    project.restore()
    run("setup.py", "sdist")
    (sdist,) = (project / "dist").glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        return {item.name: archive.extractfile(item).read() for item in archive if item.isfile()}


def assert_same_sdist(project):
    expected = sdist_files(project, project.setuptools)
    assert sdist_files(project, project.pyext) == expected
    return expected


def test_cffi_modules_compiled_and_loaded(project):
    project.use_fixture("cffi_module").layers = ["cffi"]
    assert "checksum/_compiled.abi3.so" in compare(project).members
    assert project.run_from_wheel("import checksum; print(checksum.describe(b'ab'))") == "(195, 2)"


def test_cffi_compiles_inside_a_running_build(project):
    project.use_fixture("hello").layers = ["cffi"]
    script = (project / "setup.py").read_text()
    nested = """
import sys, cffi
from setuptools.command.build_ext import build_ext

def build_extensions(self, usual=build_ext.build_extensions):
    if self.distribution.get_name() == "hello":
        probe = cffi.FFI()
        probe.cdef("#define INT_MAX ...")
        probe.set_source("_probe", "#include <limits.h>")
        probe.compile(tmpdir="build/probe")
        sys.path.append("build/probe")
        self.compiler.define_macro("LARGEST", __import__("_probe").lib.INT_MAX)
    usual(self)

build_ext.build_extensions = build_extensions
"""
    project.write({"setup.py": nested + script})
    assert any("-DLARGEST=2147483647" in command for command in compare(project).commands)


def test_versioneer_stamps_wheel_and_sdist(project):
    project.use_fixture("versioneer_version").layers = ["versioneer"]
    tag_in_git(project, "v2.5")
    assert compare(project).wheel_name.startswith("stamped-2.5-")
    code = "from stamped._version import get_versions; print(get_versions()['version'])"
    assert project.run_from_wheel(code) == "2.5"
    assert b'"version": "2.5"' in assert_same_sdist(project)["stamped-2.5/stamped/_version.py"]


def test_setuptools_scm_gives_version_and_files(project):
    project.use_fixture("scm_version").layers = ["scm"]
    tag_in_git(project, "v3.1")
    project.write({"src/tagged/untracked.txt": "left out\n"})
    members = compare(project).members
    assert "tagged/tracked.txt" in members
    assert "tagged/untracked.txt" not in members
    assert project.run_from_wheel("from tagged._version import version; print(version)") == "3.1"
    assert "tagged-3.1/src/tagged/tracked.txt" in assert_same_sdist(project)


def test_pbr_describes_the_project(project):
    project.use_fixture("pbr_project").layers = ["pbr"]
    tag_in_git(project, "4.2.0")
    members = compare(project).members
    assert "listed-4.2.0.dist-info/pbr.json" in members
    assert "listed-4.2.0.data/scripts/listed-service" in members
    assert b"Requires-Dist: packaging>=20" in members["listed-4.2.0.dist-info/METADATA"]
    assert "listed-4.2.0/ChangeLog" in assert_same_sdist(project)


@pytest.mark.slow
def test_mypyc_compiles_a_package(project):
    project.use_fixture("mypyc_modules").layers = ["mypyc"]
    compare(project)
    code = "from typed.series import sum_of_squares as f; print(f(3), type(f).__name__)"
    assert project.run_from_wheel(code) == "14 builtin_function_or_method"
    project.pyext("setup.py", "build_ext", "--inplace")
    assert list((project / "typed").glob("__init__.*.so"))


@pytest.mark.skipif(CARGO is None, reason="cargo is not installed")
def test_setuptools_rust_builds_a_library_and_a_program(project):
    project.use_fixture("rust_extension").layers = ["rust"]
    project.env = {
        "PATH": f"{project.environment()['PATH']}:{Path(CARGO).parent}",
        "CARGO_NET_OFFLINE": "true",
    }
    assert "oxide-1.0.data/scripts/oxide-tool" in compare(project).members
    assert project.run_from_wheel("import oxide; print(oxide.triple(14))") == "42"
    assert "build_rust" in project.pyext("setup.py", "--help-commands").stdout


def test_classic_scikit_build(project):
    project.use_fixture("scikit_build").layers = ["scikit-build", "cmake", "ninja"]
    compare(project)
    code = "from made import _native; print(_native.__doc__)"
    assert project.run_from_wheel(code) == "made by CMake"


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_multiprocessing_children_can_compile(project, method):
    script = f"""
        import multiprocessing
        import setuptools
        from distutils.ccompiler import new_compiler

        def build(source):
            return setuptools.__version__, new_compiler().compile([source])

        if __name__ == "__main__":
            build("a.c")
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                print(pool.apply(build, ["b.c"]))
            build("a.c")
    """
    project.write({"setup.py": script, "a.c": "int a;\n", "b.c": "int b;\n"})
    assert project.pyext("setup.py").stdout == "('84.0.0', ['b.o'])\n"
    assert (project / "b.o").exists()


def test_sys_executable_runs_another_setup_script(project):
    project.use_fixture("hello")
    shutil.copytree(project.path, project.scratch / "inner")
    (project.scratch / "inner").rename(project / "inner")
    script = """
        import os, subprocess, sys
        from setuptools import setup
        from setuptools.command.build_py import build_py

        class with_inner(build_py):
            def run(self):
                inner = [sys.executable, "setup.py", "build", "--build-lib"]
                subprocess.check_call([*inner, os.path.abspath(self.build_lib)], cwd="inner")
                super().run()

        setup(name="outer", version="1", py_modules=["outer"], cmdclass={"build_py": with_inner})
    """
    project.write({"setup.py": script, "outer.py": "from hello import greet\n"})
    compare(project)
    assert project.run_from_wheel("import outer; print(outer.greet('you'))") == "hello, you"


@pytest.mark.parametrize(
    ("fixture", "distribution"),
    [
        ("cython_modules", "Cython"),
        ("cffi_module", "cffi"),
        ("versioneer_version", "versioneer"),
        ("pbr_project", "pbr"),
        ("mypyc_modules", "mypy"),
        ("rust_extension", "setuptools-rust"),
        ("scikit_build", "scikit-build"),
    ],
)
def test_missing_helper_comes_with_its_install_command(project, fixture, distribution):
    result = project.use_fixture(fixture).pyext("setup.py", "bdist_wheel", status=1)
    (advice,) = (line for line in result.stderr.splitlines() if "pip install" in line)
    assert distribution in advice.partition("pip install")[2]


def test_keyword_of_a_missing_plugin_names_the_plugin(project):
    project.write({"setup.py": "import setuptools\nsetuptools.setup(use_scm_version=True)\n"})
    assert "-m pip install setuptools-scm`" in project.pyext("setup.py", "--version").stderr


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("subprocess.check_call(['cmake', '--version'])", "pip install cmake"),
        ("spawn(['ninja'])", "pip install ninja"),
        ("setup(ext_modules=[Extension('m', ['m.i'])])", "pip install swig"),
        ("setup(ext_modules=[Extension('m', ['m.c'])])", "install a C compiler"),
    ],
)
def test_missing_tool_says_what_to_install(project, statement, advice):
    imports = "import subprocess\nfrom setuptools import *\nfrom distutils.spawn import spawn\n"
    project.write({"setup.py": imports + statement, "m.i": "%module m\n", "m.c": "int m;\n"})
    result = project.pyext("setup.py", "build_ext", env={"PATH": project.path}, status=1)
    assert advice in result.stderr
