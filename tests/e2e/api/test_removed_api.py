"""What setuptools has dropped still works, with one warning at the script's line."""

import os
import subprocess

import pytest

from harness import bare_python, read_wheel

HAS_LIB2TO3 = subprocess.run([bare_python(), "-Wignore", "-c", "import lib2to3"]).returncode == 0
needs_lib2to3 = pytest.mark.skipif(not HAS_LIB2TO3, reason="this Python has no lib2to3")


def warnings_of(result):
    return [line for line in result.stderr.splitlines() if "warning:" in line]


@pytest.mark.parametrize(
    ("statement", "replacement"),
    [
        ("from setuptools import Feature", "extras_require"),
        ("from setuptools import convert_path; assert convert_path('a/./b') == 'a/b'", "'/'"),
        ("from setuptools.dep_util import newer_pairwise_group", "setuptools.modified"),
        ("from setuptools.extern import packaging; packaging.version.Version('1')", "itself"),
        ("from setuptools.extern.packaging.version import Version", "itself"),
        ("from distutils.msvccompiler import MSVCCompiler, get_build_version", "compiler_type"),
        ("from distutils.config import PyPIRCCommand", "twine"),
        ("from setuptools.command.upload import upload", "twine"),
        ("from setuptools.command.easy_install import ScriptWriter", "pip install"),
        ("import ez_setup; ez_setup.use_setuptools('0.6', download_delay=0)", "[build-system]"),
        ("from distribute_setup import use_setuptools; use_setuptools()", "[build-system]"),
        ("import setuptools; assert not setuptools.Distribution().dry_run", "leave it out"),
        ("from distutils.ccompiler import new_compiler; new_compiler(dry_run=0)", "leave it out"),
    ],
)
def test_a_dropped_name_works_and_warns_once(project, statement, replacement):
    downloads = "raise SystemExit('would download')"
    project.write({"setup.py": f"pass\n{statement}\n{statement}", "ez_setup.py": downloads})
    (warning,) = warnings_of(project.pyext("setup.py"))
    assert warning.startswith("setup.py:2: warning: ")
    assert replacement in warning


@pytest.mark.parametrize(
    ("package", "name", "replacement"),
    [
        ("distutils", "upload", "twine"),
        ("distutils", "bdist_wininst", "bdist_wheel"),
        ("setuptools", "bdist_rpm", "bdist_wheel"),
        ("setuptools", "register", "twine"),
        ("setuptools", "easy_install", "pip install"),
        ("setuptools", "upload_docs", "another service"),
    ],
)
def test_a_retired_command_can_be_subclassed_but_not_run(project, package, name, replacement):
    script = f"""
        from {package}.command.{name} import {name} as base
        from setuptools import setup
        class Mine(base):
            user_options = base.user_options + [("mine", None, "")]
        setup(name="x", py_modules=[], cmdclass={{"mine": Mine}})
    """
    project.write({"setup.py": script})
    for command in ("mine", name):
        last_line = project.pyext("setup.py", command, status=1).stderr.splitlines()[-1]
        assert last_line.startswith("error: ")
        assert replacement in last_line


def test_a_subclass_of_the_test_command_builds_and_runs(project):
    script = """
        from setuptools import setup
        from setuptools.command.test import test
        class Mine(test):
            def finalize_options(self):
                test.finalize_options(self)
                self.test_args, self.test_suite = ["-x"], True
            def run_tests(self):
                import inside
                print(inside.ANSWER, self.test_args)
        setup(name="x", version="1", package_dir={"": "src"}, py_modules=["inside"],
              cmdclass={"test": Mine})
    """
    project.write({"setup.py": script, "src/inside.py": "ANSWER = 42"})
    assert len(warnings_of(project.pyext("setup.py", "bdist_wheel"))) == 1
    assert project.pyext("setup.py", "test").stdout == "42 ['-x']\n"


def test_the_test_command_scans_the_suite_and_reports_failure(project):
    case = "import unittest\nclass T(unittest.TestCase):\n    def test(self): assert {}\n"
    project.write(
        {
            "setup.py": "import setuptools\nsetuptools.setup(py_modules=[], test_suite='checks')",
            "checks/__init__.py": "",
            "checks/any_name.py": case.format(True),
            "bad.py": case.format(False),
        }
    )
    passed = project.pyext("setup.py", "test")
    assert "Ran 1 test" in passed.stderr
    assert project.pyext("setup.py", "test", "-s", "bad", status=1).stderr.endswith(
        "tests failed\n"
    )


FEATURES = """
    from setuptools import Feature, setup
    dist = setup(name="x", packages=["core", "core.tests"], features={
        "fast": Feature("speed", standard=True, py_modules=["fast"]),
        "gui": Feature("windows", require_features="fast", py_modules=["gui"]),
        "tests": Feature("tests", remove="core.tests"),
    })
    print(*dist.iter_distribution_names(), dist.feature_is_included("gui"))
"""


@pytest.mark.parametrize(
    ("options", "contents"),
    [
        ([], "core fast 0"),
        (["--without-fast", "--with-tests"], "core core.tests 0"),
        (["--with-gui"], "core fast gui 1"),
    ],
)
def test_features_follow_the_command_line(project, options, contents):
    result = project.write({"setup.py": FEATURES}).pyext("setup.py", *options, "check")
    assert result.stdout == f"{contents}\n"


def test_a_needed_feature_cannot_be_switched_off(project):
    project.write({"setup.py": FEATURES})
    result = project.pyext("setup.py", "--with-gui", "--without-fast", "check", status=1)
    assert result.stderr.endswith("error: the feature 'fast' is needed, but was switched off\n")


OLD_SOURCE = b'"""\n>>> print 1\n"""\nprint "a", u"b"\n'
USE_2TO3 = """
    from setuptools import setup
    setup(name="x", version="1", py_modules=["old"], use_2to3=True,
          use_2to3_exclude_fixers=["lib2to3.fixes.fix_unicode"])
"""


@needs_lib2to3
def test_use_2to3_converts_the_copies_once(project):
    project.write({"setup.py": USE_2TO3, "old.py": OLD_SOURCE})
    for _ in range(2):
        assert len(warnings_of(project.pyext("setup.py", "bdist_wheel"))) == 1
        assert (
            read_wheel(project.wheel())["old.py"].rstrip()
            == b'"""\n>>> print(1)\n"""\nprint("a", u"b")'
        )
    assert (project / "old.py").read_bytes() == OLD_SOURCE


@needs_lib2to3
@pytest.mark.parametrize(("value", "is_converted"), [("True", True), ("false", False)])
def test_use_2to3_in_setup_cfg(project, value, is_converted):
    config = f"[metadata]\nname = x\n[options]\npy_modules = old\nuse_2to3 = {value}\n"
    script = "import setuptools\nsetuptools.setup()"
    project.write({"setup.py": script, "setup.cfg": config, "old.py": OLD_SOURCE})
    project.pyext("setup.py", "build")
    assert (b"print(" in (project / "build/lib/old.py").read_bytes()) == is_converted


@needs_lib2to3
def test_the_2to3_commands_of_distutils(project):
    script = """
        from distutils.command.build_py import build_py_2to3
        from distutils.command.build_scripts import build_scripts_2to3
        from distutils.core import setup
        from distutils.util import copydir_run_2to3
        setup(name="x", version="1", py_modules=["old"], scripts=["bin/tool.py"],
              cmdclass={"build_py": build_py_2to3, "build_scripts": build_scripts_2to3})
        print(copydir_run_2to3("bin", "copy", "exclude *.txt"))
    """
    project.write(
        {"setup.py": script, "old.py": OLD_SOURCE, "bin/tool.py": OLD_SOURCE, "bin/a.txt": ""}
    )
    assert project.pyext("setup.py", "bdist_wheel").stdout == "['copy/tool.py']\n"
    members = read_wheel(project.wheel())
    copy = (project / "copy/tool.py").read_bytes()
    assert members["old.py"] == members["x-1.data/scripts/tool.py"] == copy
    assert copy.endswith(b'print("a", "b")\n')


def test_without_lib2to3_only_the_build_fails_and_says_why(project):
    script = "import sys; sys.modules['lib2to3'] = None\nif True:" + USE_2TO3
    project.write({"setup.py": script, "old.py": OLD_SOURCE})
    assert project.pyext("setup.py", "--version").stdout == "1\n"
    result = project.pyext("setup.py", "bdist_wheel", status=1)
    assert "error: the project converts its sources with lib2to3, which" in result.stderr
    assert not list(project.path.glob("dist/*"))


def test_a_dry_run_changes_nothing(project):
    project.use_fixture("hello")
    before = sorted(os.listdir(project.path))
    result = project.pyext("setup.py", "--dry-run", "bdist_wheel")
    assert "dry_run stopped working in setuptools 81.0" in result.stderr
    assert sorted(os.listdir(project.path)) == before
