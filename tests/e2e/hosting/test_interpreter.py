"""A script must not be able to tell `pyext script` from `python script`."""

import shutil
import subprocess

import pytest

from harness import DEV_HOME, PYEXT, bare_python, compare
from harness.environment import base_pythons

SCRIPTS = {
    "identity": """
        import site, sys
        print(__name__, __file__, __spec__, __package__, type(__loader__).__name__, dir())
        print(sys.argv, sys.orig_argv, sys.path, sys.executable, sys.prefix, sys.base_prefix)
        print(sys.flags, sys.stdout.encoding, sys.getfilesystemencoding(), site.ENABLE_USER_SITE)
        print(sys._getframe().f_back)
    """,
    "traceback": "def fail():\n    raise KeyError('lost')\nfail()\n",
    "syntax error": "def broken(:\n",
    "exit status": "import atexit, sys\natexit.register(print, 'last')\nsys.exit(7)\n",
    "exit message": "raise SystemExit('goodbye')\n",
    "encoding": b"# coding: latin-1\nprint(ascii('\xe9'))\n",
    "interrupt": "raise KeyboardInterrupt\n",
    "thread": "import threading\nthreading.Timer(0.01, print, ['joined']).start()\n",
}


@pytest.fixture(params=["embedded", "imported"])
def hosted(project, request):
    project.env["PYEXT_HOST"] = request.param
    if project.pyext("--version", status=None).status != 0:
        pytest.skip("this Python has no libpython to embed")
    return project


@pytest.mark.parametrize("case", SCRIPTS)
def test_script_runs_as_under_python(hosted, case):
    hosted.write({"sub/script.py": SCRIPTS[case]})
    words = ("sub/script.py", "--version", "a b", "\udcff")
    expected = hosted.run(hosted.python, *words, status=None)
    assert hosted.pyext(*words, status=None) == expected


def test_embedded_runs_in_pyext_and_imported_in_python(hosted):
    hosted.write({"script.py": "import os; print(os.readlink('/proc/self/exe'))"})
    is_pyext = hosted.pyext("script.py").stdout.strip().endswith("/pyext")
    assert is_pyext == (hosted.env["PYEXT_HOST"] == "embedded")
    assert f"\n{hosted.env['PYEXT_HOST']}, because " in hosted.pyext("--version").stdout


def test_only_a_shared_build_is_embedded_unasked(project):
    for base in base_pythons():
        project.use_python(base)
        headers = subprocess.check_output(["readelf", "-d", base], text=True)
        is_embeddable = "[libpython" in headers and "(RPATH)" not in headers
        assert ("\nembedded, " in project.pyext("--version").stdout) == is_embeddable


def test_site_customisation_and_variables_apply(hosted):
    hosted.write(
        {
            "site/sitecustomize.py": "print('customised')",
            "script.py": "import sitecustomize, sys; print(sitecustomize, sys.path, sys.flags)",
        }
    )
    hosted.env |= {"PYTHONPATH": hosted / "site", "PYTHONOPTIMIZE": "1"}
    assert hosted.pyext("script.py") == hosted.run(hosted.python, "script.py")


def test_installed_setuptools_is_never_used(hosted):
    script = """
        import distutils.core, importlib.metadata, subprocess, sys
        import setuptools, packaging.version, tomli, wheel
        print(setuptools.__version__, importlib.metadata.version("setuptools"), flush=True)
        print(setuptools.__file__, distutils.core.__file__, sep="\\n", flush=True)
        subprocess.run([sys.executable, "-c", "import setuptools; print(setuptools.__file__)"])
    """
    hosted.write({"script.py": script})
    for oracle in (None, "setuptools"):
        versions, *files = hosted.pyext("script.py", oracle=oracle).stdout.splitlines()
        assert versions == "84.0.0 84.0.0"
        assert ["/pyext/_shim/" in file for file in files] == [True] * 3


def test_child_with_its_own_variables_still_has_setuptools(project):
    script = """
        import subprocess, sys
        code = "import helper, setuptools; print(setuptools.__version__)"
        subprocess.run([sys.executable, "-c", code], env={"PYTHONPATH": "tools"}, check=True)
    """
    project.write({"setup.py": script, "tools/helper.py": ""})
    assert project.pyext("setup.py").stdout == "84.0.0\n"


def test_missing_module_is_blamed_on_pyext_at_the_scripts_line(project):
    script = """
        import importlib.util
        assert importlib.util.find_spec("distutils.absent") is None
        import distutils.absent
    """
    errors = project.write({"setup.py": script}).pyext("setup.py", status=1).stderr
    assert 'setup.py", line 3' in errors
    assert "No module named 'distutils.absent': pyext does not provide it" in errors


@pytest.mark.parametrize("base", base_pythons(), ids=str)
def test_each_python_builds_the_same_wheel(project, base):
    project.use_python(bare_python(base))
    project.use_fixture("hello")
    compare(project)
    assert project.run_from_wheel("import hello; print(hello.greet('you'))") == "hello, you"
    project.write({"script.py": "import distutils.core, ssl; print(distutils.core.__file__)"})
    assert "/pyext/_shim/" in project.pyext("script.py").stdout


def test_system_python_needs_no_venv(project):
    project.use_python("/usr/bin/python3")
    project.use_fixture("hello").pyext("setup.py", "bdist_wheel")
    assert project.run_from_wheel("import hello; print(hello.greet(1))") == "hello, 1"


def use_conda(project):
    conda = DEV_HOME / "conda/bin/python"
    if conda not in base_pythons():
        pytest.skip("no engine is built for a conda environment; run scripts/setup --all")
    project.use_python(conda)


@pytest.mark.parametrize("line", ["bdist_wheel", "bdist_egg", "sdist --formats=zip"])
def test_writing_a_zip_leaves_conda_its_libcrypto(project, line):
    use_conda(project)
    script = """
        from setuptools import setup
        setup(name="a", version="1", py_modules=[])
        import ssl
        print(ssl.create_default_context().verify_mode.name)
    """
    result = project.write({"setup.py": script}).pyext("setup.py", *line.split())
    assert result.stdout == "CERT_REQUIRED\n"


def test_conda_keeps_its_own_libraries(project):
    use_conda(project)
    script = """
        from setuptools import setup
        import numpy
        setup(name="a", version="1", py_modules=[])
        import ssl
        print(numpy.linalg.det(numpy.eye(2)), ssl.create_default_context().verify_mode.name)
    """
    result = project.write({"setup.py": script}).pyext("setup.py", "bdist_wheel")
    assert result.stdout == "1.0 CERT_REQUIRED\n"
    assert "imported, because its packages rely on" in project.pyext("--version").stdout


def test_wrapper_script_leads_to_its_python(project):
    project.write({"wrapper": f'#!/bin/sh\nexec {project.python} "$@"\n'})
    (project / "wrapper").chmod(0o755)
    assert f": {project.python}\n" in project.pyext("--python", "./wrapper", "--version").stdout


def test_python_without_an_engine_gets_the_install_command(project):
    alone = shutil.copy(PYEXT, project.scratch)
    errors = project.write({"setup.py": ""}).run(alone, "setup.py", status=2).stderr
    assert f"{project.python} -m pip install ." in errors


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["setup.py"], "cannot find the script 'setup.py'"),
        (["."], "is a folder, not a script"),
        ([], "no script or command was given"),
        (["--python", "absent", "--version"], "cannot find the Python 'absent'"),
        (["--python", "/bin/true", "--version"], "is not a working Python"),
        (["-j2", "pip", "install", "x"], "run: pyext run -j2 pip install x"),
        (["sh", "-c", "make"], "run: pyext run sh -c make"),
        (["/bin/sh"], "run: pyext run /bin/sh"),
        (["-m", "pip", "--version"], "run: pyext run python -m pip --version"),
        (["help", "biuld"], "did you mean build?"),
        (["-j2", "build", "-j3"], "--jobs was given twice"),
        (["build", "-o", "a", "--outdir", "b"], "--out-dir was given twice"),
        (["--isolated", "build", "-n"], "contradict each other"),
        (["--jbos=2", "setup.py"], "did you mean --jobs?"),
    ],
)
def test_wrong_use_exits_with_2(project, words, message):
    assert message in project.pyext(*words, status=2).stderr


def test_engine_exports_only_its_entry_points(project):
    engine = project.pyext("--version").stdout.partition("engine: ")[2].strip()
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", engine], text=True)
    assert symbols.split() == ["PyInit__engine", "pyext_run_embedded"]


@pytest.mark.parametrize("start", ["os.execve({})", "os.waitpid(os.posix_spawn({}), 0)"])
def test_a_python_that_is_started_with_variables_of_its_own(project, start):
    words = 'sys.executable, [sys.executable, "-c", code], {}'
    code = "import setuptools; print(setuptools.__version__)"
    project.write({"setup.py": f"import os, sys; code = {code!r}; {start.format(words)}"})
    assert project.pyext("setup.py").stdout == "84.0.0\n"
