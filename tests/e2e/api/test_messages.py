"""Hints appear only where they explain the error, and colours only on a terminal."""

import pytest

from harness.requirements import require_any_backend
from harness.terminal import shown_on_terminal

RED, GREEN, YELLOW, PLAIN = "\x1b[1;31m", "\x1b[1;32m", "\x1b[1;33m", "\x1b[0m"
SETUP = "from setuptools import *\nsetup(name='demo', version='1', {})\n"
CAUGHT = "try:\n    import Cython\nexcept ImportError:\n    {}"


def on_terminal(project, *args, **variables):
    environment = project.environment({"TERM": "xterm", "NO_COLOR": None} | variables)
    return shown_on_terminal([project.executable, *args], cwd=project.path, env=environment)


@pytest.mark.parametrize(
    ("keywords", "line", "painted"),
    [
        ("", "gone.py", f"pyext: {RED}error:{PLAIN} cannot find"),
        ("packages=['gone']", "setup.py build", f"{RED}error:{PLAIN} package directory"),
        ("py_modules=5", "setup.py build", f"{RED}error:{PLAIN} setup.py:2"),
        ("odd=1", "setup.py --name", f"setup.py:2: {YELLOW}warning:{PLAIN} "),
        ("", "doctor", f"{GREEN}Python "),
        ("", "audit --metadata-only .", f"{GREEN}PASSED{PLAIN}"),
    ],
)
def test_a_terminal_gets_colours_unless_they_are_forbidden(project, keywords, line, painted):
    if line.startswith("audit"):
        require_any_backend()
    project.write({"setup.py": SETUP.format(keywords)})
    assert painted in on_terminal(project, *line.split())
    assert PLAIN not in on_terminal(project, *line.split(), NO_COLOR="1")
    assert "\x1b" not in project.pyext(*line.split(), env={"TERM": "xterm"}, status=None).output


def test_a_script_that_catches_the_exit_gets_plain_text(project):
    script = """
        from setuptools import setup
        try:
            setup(packages=["gone"])
        except SystemExit as stop:
            print("caught", ascii(f"{stop} {stop.code}"))
    """
    shown = on_terminal(project.write({"setup.py": script}), "setup.py", "build")
    assert 'caught "error: package' in shown
    assert "x1b" not in shown


@pytest.mark.parametrize(
    ("script", "has_hint"),
    [
        (CAUGHT.format("raise RuntimeError('needs Cython')"), True),
        (CAUGHT.format("open('shipped.c')"), False),
        ("import subprocess\nsubprocess.run(['cmake'], env={'PATH': '.'})", True),
        ("import subprocess\nsubprocess.run(['true'], cwd='cmake')", False),
        (SETUP.format("scripts='tool'"), True),
        (SETUP.format("scripts=['tool'], author=['me']"), False),
    ],
)
def test_a_hint_explains_its_error(project, script, has_hint):
    printed = project.write({"setup.py": script}).pyext("setup.py", "build", status=1).stderr
    assert ("hint:" in printed) == has_hint, printed


@pytest.mark.parametrize(("compiler", "has_hint"), [("./absent", True), ("./m.c", False)])
def test_only_a_missing_compiler_is_to_be_installed(project, compiler, has_hint):
    project.write({"m.c": "", "setup.py": SETUP.format("ext_modules=[Extension('m', ['m.c'])]")})
    printed = project.pyext("setup.py", "build", env={"CC": compiler}, status=1).stderr
    assert ("install it" in printed) == has_hint, printed
