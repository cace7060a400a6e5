"""A retry runs in a private copy of the files as they were, and only its outputs come back."""

import textwrap

import pytest

from harness import TOOLS, read_wheel
from harness.frontends import build_system, new_venv
from harness.repairs import build, repairs_in

OLD = "from collections import Mapping\n"
SETUP = "from setuptools import Extension, setup\nsetup(name='p', version='1', {})\n"
MODULE = """
    #include <Python.h>
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "m", "seven"};
    PyMODINIT_FUNC PyInit_m(void) { return PyModule_Create(&definition); }
"""
HOOK = "import pyext.build_meta as backend; print(backend.build_wheel('dist'))"


def script(before="", keywords="py_modules=['p']"):
    return textwrap.dedent(before) + "\n" + OLD + SETUP.format(keywords)


def files_in(project):
    files = (file for file in (project / ".").rglob("*") if file.is_file())
    return {str(file.relative_to(project / ".")) for file in files}


@pytest.fixture(params=["script", "hook", "copy"])
def build_wheel(request, sdist):
    """Each way in which an unpacked sdist is built without a sandbox."""
    return {
        "script": lambda **options: sdist.pyext("setup.py", "bdist_wheel", **options),
        "hook": lambda **options: sdist.pyext("hook.py", **options),
        "copy": lambda **options: sdist.pyext("build", "--wheel", **options),
    }[request.param]


def test_a_retry_starts_from_the_files_as_they_were(sdist, build_wheel):
    edits = """
        import os
        with open("p.py", "a") as module:
            module.write("calls += 1\\n")
        os.rename("table.in", "table.py")
        os.mkdir("made")
    """
    files = {"p.py": "calls = 0\n", "table.in": "size = 3\n", "hook.py": HOOK}
    sdist.write(files | {"setup.py": script(edits, "py_modules=['p', 'table']")})
    assert repairs_in(build_wheel()) == ["collections"]
    assert sdist.run_from_wheel("import p, table; print(p.calls, table.size)") == "1 3"


def test_only_the_archive_comes_back_and_nothing_is_removed(sdist):
    late = "open('late.txt', 'w').close(); open('p.py', 'w').write('# generated')"
    early = "import os; os.makedirs('notes', exist_ok=True); open('notes/a', 'w').close()"
    sdist.write({"setup.py": script(early) + late, "p.py": "# mine"})
    before = files_in(sdist)
    build(sdist)
    assert files_in(sdist) - before == {"notes/a", "dist/p-1-py3-none-any.whl"}
    assert (sdist / "p.py").read_text() == "# mine"


def test_paths_that_leave_the_project_work_in_the_copy(sdist):
    (sdist / "../VERSION").write_text("2")
    sdist.write({"setup.py": script().replace("'1'", "open('../VERSION').read()"), "p.py": ""})
    sdist.pyext("setup.py", "bdist_wheel", "-d", "../wheels")
    assert sdist.wheel("../wheels").name == "p-2-py3-none-any.whl"


def test_modules_built_in_place_come_back(sdist):
    sdist.write({"setup.py": script("", "ext_modules=[Extension('m', ['m.c'])]"), "m.c": MODULE})
    for word in "seven", "eight":
        sdist.write({"m.c": MODULE.replace("seven", word)})
        sdist.pyext("setup.py", "build_ext", "--inplace")
        assert sdist.run(sdist.python, "-c", "import m; print(m.__doc__)").stdout == f"{word}\n"


@pytest.mark.parametrize("mode", ["lenient", "finder", "strict"])
def test_an_editable_install_leads_to_the_users_files(sdist, mode):
    keywords = "py_modules=['p'], ext_modules=[Extension('m', ['m.c'])]"
    sdist.write({"setup.py": script("", keywords), "m.c": MODULE, "p.py": "n = 1"})
    python = new_venv(sdist)
    install = "pip", "install", "-p", python, "--no-build-isolation", f"-Ceditable-mode={mode}"
    sdist.pyext("run", TOOLS / "uv", *install, "-e", ".")
    (sdist / "p.py").write_text("n = 22")
    assert sdist.run(python, "-Ic", "import m, p; print(m.__doc__, p.n)").stdout == "seven 22\n"


@pytest.mark.parametrize(
    "edit",
    [
        "open('p/a.py', 'a').write('n += 1')",
        "import os; os.system('echo n += 1 >> p/a.py')",
        "import distutils.spawn as d; d.spawn(['sed', '-i', '$ a n += 1', 'p/a.py'])",
        "import distutils.file_util as d, os; d.move_file('p/b.py', 'p/c.py'); "
        "os.replace('p/c.py', 'p/a.py')",
        "import pathlib, shutil; s = open('p/a.py').read(); shutil.rmtree('p'); "
        "pathlib.Path('p').mkdir(); pathlib.Path('p/a.py').write_text(s + 'n += 1')",
    ],
)
def test_an_edit_below_the_top_is_made_once(sdist, edit):
    files = {"p/a.py": "n = 0\n", "p/b.py": "n = 1\n"}
    build(sdist.write(files | {"setup.py": script(edit, "packages=['p']")}))
    assert sdist.run_from_wheel("import p.a; print(p.a.n)") == "1"


def test_a_change_that_cannot_be_undone_is_refused(sdist):
    unseen = "import ctypes; ctypes.CDLL(None).truncate(b'p/a.py', 0)"
    errors = build(sdist.write({"setup.py": script(unseen), "p/a.py": "n = 0"}), status=1).stderr
    assert "has changed 'p/a.py', of which pyext has no copy" in errors
    assert "pyext build --isolated p==1" in errors


def test_later_hooks_do_not_see_what_a_failed_one_has_left(sdist, index):
    index.add_published("setuptools==84.0.0")
    code = script("import os; os.mkdir('work')") + "os.rmdir('work')"
    index.add_sdist("p", {"setup.py": code, "p.py": "", "pyproject.toml": build_system()}, "1")
    pip = TOOLS / "python", "-m", "pip"
    sdist.pyext("run", *pip, "wheel", "--no-cache-dir", "-w", "dist", "p")
    assert "p.py" in read_wheel(sdist.wheel())


def test_a_script_that_exits_at_once_is_repaired(sdist, build_wheel):
    code = "import os\ntry:\n    " + OLD + "except ImportError:\n    os._exit(3)\n"
    sdist.write({"setup.py": code + SETUP.format("py_modules=[]"), "hook.py": HOOK})
    assert repairs_in(build_wheel()) == ["collections"]


def test_a_front_end_gets_the_exception_of_a_hook(sdist):
    caller = """
        import pyext.build_meta as backend
        try:
            backend.build_wheel("dist")
        except KeyError as error:
            print(error, "line 2" in str(error.__cause__))
    """
    sdist.write({"setup.py": OLD + "{}['key']", "caller.py": caller})
    assert sdist.pyext("caller.py").stdout == "'key' True\n"


def test_messages_name_the_users_files(sdist, build_wheel):
    code = OLD + "import warnings; warnings.warn('old')\n1 / 0\n"
    errors = build_wheel(status=1) if sdist.write({"setup.py": code, "hook.py": HOOK}) else None
    assert f"{sdist / 'setup.py'}:2: UserWarning" in errors.stderr
    assert f'"{sdist / "setup.py"}", line 3' in errors.stderr
    assert ".tmp" not in errors.stderr
