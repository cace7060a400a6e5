"""A script cannot tell that pyext is compiling beside it."""

import signal

import pytest

from harness import PYEXT, compare
from harness.native import BUILD, program, script, source, value

THREE = '[Extension(name, [name + ".c"]) for name in "abm"]'


def before_each_extension(project, lines):
    code = f"""
        import signal, subprocess, tempfile
        class Build(build_ext):
            def build_extension(self, extension):
                {lines}
                super().build_extension(extension)
    """
    return project.write(
        {"setup.py": script(THREE, code), **{f"{n}.c": source("1") for n in "abm"}}
    )


def test_wait_meets_only_the_scripts_own_children(project):
    lines = """
                if not os.fork():
                    time.sleep(0.2)
                    os._exit(7)
                assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
                try:
                    sys.exit(f"there is a child: {os.waitpid(-1, os.WNOHANG)}")
                except ChildProcessError:
                    pass
    """
    before_each_extension(project, lines.strip()).pyext("-j3", "--no-cache", *BUILD)
    assert value(project) == 1


def test_wait_does_not_meet_cythons_workers(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                try:
                    sys.exit(f"there is a child: {os.waitpid(-1, os.WNOHANG)}")
                except ChildProcessError:
                    print("none")
    """
    project.layers = ["cython"]
    files = {"a.pyx": "", "b.pyx": ""}
    project.write({"setup.py": script('[Extension(n, [n + ".pyx"]) for n in "ab"]', code), **files})
    assert project.pyext("-j3", *BUILD).stdout == "none\nnone\n"


def test_no_sigchld_arrives(project):
    handler = "signal.signal(signal.SIGCHLD, lambda *_: print('a child has ended'))"
    assert before_each_extension(project, handler).pyext("-j3", *BUILD).stdout == ""


@pytest.mark.parametrize("optional", [True, False])
def test_ignored_sigchld_loses_neither_a_module_nor_a_failure(project, optional):
    project.write({"setup.py": script(f'[Extension("m", ["m.c"], optional={optional})]')})
    ignoring = "env", "--ignore-signal=CHLD", PYEXT, *BUILD
    project.write({"m.c": source("3")}).run(*ignoring)
    assert value(project) == 3
    result = project.write({"m.c": "broken"}).run(*ignoring, status=0 if optional else 1)
    assert "failed with exit code 1" in result.stderr


def test_a_blocked_signal_stays_pending_for_the_script(project):
    lines = """
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
                os.kill(os.getpid(), signal.SIGUSR1)
                print(signal.sigtimedwait([signal.SIGUSR1], 60).si_signo)
    """
    result = before_each_extension(project, lines.strip()).pyext("-j3", *BUILD)
    assert result.stdout.split() == [str(int(signal.SIGUSR1))] * 3


def test_compilers_get_none_of_the_scripts_descriptors(project):
    wrapper = '#!/bin/sh\n[ -e /proc/$$/fd/77 ] && exit 1\nexec gcc "$@"'
    project.env["CC"] = program(project, "cc", wrapper)
    before_each_extension(project, "os.dup2(os.pipe()[1], 77)").pyext("-j3", *BUILD)
    assert value(project) == 1


@pytest.mark.parametrize("options", [(), ("--no-cache",)])
def test_the_scripts_own_temporary_folder_stays_empty(project, options):
    lines = """
                if extension.name != "a":
                    os.rmdir(os.environ["TMPDIR"])
                os.environ["TMPDIR"] = tempfile.mkdtemp(dir=os.path.abspath(".."))
    """
    before_each_extension(project, lines.strip()).pyext("-j3", *options, *BUILD)
    assert value(project) == 1


def test_a_later_extension_finds_a_shared_object_by_its_usual_path(project):
    extensions = """[
        Extension("a", ["s.c"], define_macros=[("N", "1")]),
        Extension("b", ["s.c"], define_macros=[("N", "2")]),
        Extension("m", ["m.c"], extra_objects=["objects/s.o"]),
    ]"""
    project.write({"setup.py": script(extensions), "s.c": source("N"), "m.c": ""})
    compare(project, "setup.py", "build_ext", "-t", "objects", "bdist_wheel")
    project.pyext(*BUILD)
    assert [value(project, name) for name in "abm"] == [1, 2, 2]


@pytest.mark.parametrize(
    "start",
    [
        "os.environ['PYTHONPATH'] = '.'; subprocess.check_call(child)",
        "os.environ.clear(); subprocess.check_call(child)",
        "del os.environ['PYTHONPATH']; os.execv(child[0], child)",
        "os.environ['PYTHONPATH'] = '.'; os.system(line)",
        "subprocess.check_call(['python3', 'child.py'], env={'PATH': os.environ['PATH']})",
        "subprocess.check_call('PYTHONPATH=. ' + line, shell=True)",
        "subprocess.check_call(['env', 'PYTHONPATH=.', *child])",
        "subprocess.check_call(['./child.py'], env={})",
    ],
)
def test_a_child_python_with_its_own_variables_has_setuptools_and_the_settings(project, start):
    setup = f"""
        import os, shlex, subprocess, sys
        child = [sys.executable, "child.py"]
        line = shlex.join(child)
        {start}
    """
    child = f"""
        #!{project.python}
        import os, setuptools
        print(setuptools.__version__, os.environ["PYEXT_JOBS"])
    """
    project.write({"setup.py": setup, "child.py": child})
    (project / "child.py").chmod(0o755)
    assert project.pyext("-j5", "setup.py").stdout == "84.0.0 5\n"
