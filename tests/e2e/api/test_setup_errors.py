"""Bad input gets one message and status 1; only the script's own bugs get a traceback."""

import pytest


def script(keywords="", prelude=""):
    return f"from setuptools import *; {prelude}\nsetup(name='x', version='1', {keywords})\n"


@pytest.mark.parametrize(
    ("keywords", "line", "message"),
    [
        ("", "", "no command was given"),
        ("", "biuld", "there is no command 'biuld'; did you mean 'build'?"),
        ("", "bdist-wheel", "did you mean 'bdist_wheel'?"),
        ("", "build --froce", "unknown option --froce; did you mean '--force'?"),
        ("", "build -j many", "--parallel takes a whole number, not 'many'"),
        (
            "options={'build': {'forse': 1}}",
            "build",
            "has no option 'forse'; did you mean 'force'?",
        ),
        ("options={'build': {'force': 'maybe'}}", "build", "'force' takes yes or no, not 'maybe'"),
        ("options={'build': 1}", "build", "setup.py:2: 'options' must be a dict of dicts"),
        ("cmdclass={'build': object}", "build", "is not a subclass of Command"),
        ("cmdclass={'x': type('Bare', (Command,), {})}", "x", "must define initialize_options()"),
        ("cmdclass=[]", "build", "'cmdclass' must be a dict of command classes"),
        ("distclass=3", "build", "'distclass' must be a subclass of Distribution"),
        ("py_modules=5", "build", "'py_modules' must be a list"),
        ("scripts='tool.sh'", "build", "hint: 'scripts' must be a list of paths, not 'tool.sh'"),
        ("setup_requires=['a b']", "build", "setup.py:2: setup_requires: "),
        ("zip_safe='no'", "build", "zip_safe"),
    ],
)
def test_bad_input_is_named(project, keywords, line, message):
    result = project.write({"setup.py": script(keywords)}).pyext(
        "setup.py", *line.split(), status=1
    )
    assert message in result.stderr.partition("hint: this fails because")[0].splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_a_malformed_config_file_is_named_with_its_line(project):
    project.write({"setup.py": script(), "setup.cfg": "[build]\nforce = 1\nwhat is this\n"})
    assert project.pyext("setup.py", "build", status=1).stderr.startswith("error: setup.cfg:3: ")


def test_an_unknown_keyword_only_warns(project):
    project.write({"setup.py": script("instal_requires=['a']")})
    assert project.pyext("setup.py", "--name").stderr == (
        "setup.py:2: warning: setup() ignores the unknown keyword 'instal_requires'; "
        "did you mean 'install_requires'?\n"
    )
    as_error = project.pyext("setup.py", "--name", env={"PYTHONWARNINGS": "error"}, status=1)
    assert "instal_requires" in as_error.stderr


def test_a_bug_in_the_script_shows_its_frames_only(project):
    source = """
        from setuptools import setup
        from setuptools.command.build import build
        class Broken(build):
            def run(self):
                1 / 0
        setup(name="x", cmdclass={"build": Broken})
    """
    project.write({"setup.py": source})
    stderr = project.pyext("setup.py", "build", status=1).stderr
    assert "line 5, in run" in stderr
    assert "ZeroDivisionError" in stderr
    assert "_shim" not in stderr
    debugging = project.pyext("setup.py", "build", env={"DISTUTILS_DEBUG": "1"}, status=1)
    assert "_shim/distutils/core.py" in debugging.stderr


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("from setuptools import imaginary", "setuptools.imaginary"),
        ("from distutils.core import imaginary", "distutils.core.imaginary"),
        ("import setuptools.command.imaginary", "setuptools.command.imaginary"),
        ("import distutils; distutils.imaginary", "distutils.imaginary"),
        ("import setuptools; setuptools.Command.imaginary", "setuptools.Command.imaginary"),
    ],
)
def test_a_missing_name_is_said_to_be_missing(project, statement, name):
    result = project.write({"setup.py": f"pass\n{statement}"}).pyext("setup.py", status=1)
    assert result.stderr.endswith(f"error: setup.py:2: pyext does not provide {name}\n")


@pytest.mark.parametrize(
    ("statement", "sign"),
    [("print 'hello'", "the print statement"), ("execfile('v.py')", "'execfile'"),
     ("import ConfigParser", "'ConfigParser'"), ("{}.has_key(1)", "'has_key'")],
)  # fmt: skip
def test_a_python_2_script_is_told_so(project, statement, sign):
    result = project.write({"setup.py": f"pass\n{statement}\n"}).pyext("setup.py", status=1)
    assert f"error: setup.py:2: this looks like Python 2 code (it uses {sign})" in result.stderr


def test_other_syntax_errors_are_left_as_they_are(project):
    project.write({"setup.py": "x = = 1\n"})
    assert (
        project.pyext("setup.py", status=1).stderr
        == project.setuptools("setup.py", status=1).stderr
    )


FALLS_BACK = """
    from distutils.errors import CCompilerError
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    class BuildFailed(Exception):
        pass

    class Guarded(build_ext):
        def build_extension(self, ext):
            try:
                super().build_extension(ext)
            except CCompilerError:
                raise BuildFailed from None

    try:
        setup(name="x", version="1", py_modules=["m"], cmdclass=CMDCLASS,
              ext_modules=[Extension("fast", ["fast.c"])])
    except CAUGHT:
        setup(name="x", version="1", py_modules=["m"])
"""


@pytest.mark.parametrize("command", ["bdist_wheel", "editable_wheel"])
@pytest.mark.parametrize(
    ("cmdclass", "caught"), [("{'build_ext': Guarded}", "BuildFailed"), ("{}", "SystemExit")]
)
def test_a_second_setup_after_a_failed_compile_is_pure(project, command, cmdclass, caught):
    source = FALLS_BACK.replace("CMDCLASS", cmdclass).replace("CAUGHT", caught)
    project.write({"setup.py": source, "m.py": "", "fast.c": "#error no\n"})
    project.pyext("setup.py", command, "--dist-dir", "dist")
    assert project.wheel().name.endswith("-py3-none-any.whl")
