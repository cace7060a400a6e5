"""A retry runs in a private copy of the files as they were, and only its outputs come back."""

import re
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
    sdist.write({"PKG-INFO": "Metadata-Version: 1.1\nName: p\nVersion: 2\n"})
    unseen = "import ctypes; ctypes.CDLL(None).truncate(b'p/a.py', 0)"
    errors = build(sdist.write({"setup.py": script(unseen), "p/a.py": "n = 0"}), status=1).stderr
    assert "has changed 'p/a.py', of which pyext has no copy" in errors
    assert "pyext build --isolated p==2" in errors


def test_later_hooks_do_not_see_what_a_failed_one_has_left(sdist, index):
    index.add_published("setuptools==84.0.0")
    code = script("import os; os.mkdir('work')") + "os.rmdir('work')"
    index.add_sdist("p", {"setup.py": code, "p.py": "", "pyproject.toml": build_system()}, "1")
    pip = TOOLS / "pip", "--python", sdist.python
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


@pytest.mark.parametrize("name", ["'../core'", "os.pardir + '/' + 'CORE'.lower()"])
def test_a_copy_of_a_neighbour_is_never_the_neighbour(sdist, name):
    (sdist / "../core").mkdir()
    for file in "a.py", "b.py":
        (sdist / "../core" / file).write_text("n = 1")
    vendor = f"import os; os.system('cp -r ' + {name} + ' p && rm p/b.py')\n"
    sdist.write({"setup.py": OLD + vendor + SETUP.format("packages=['p']")})
    if "pardir" in name:
        assert "it copies 'core' from outside the project" in build(sdist, status=1).stderr
    else:
        build(sdist)
        assert sdist.run_from_wheel("import p.a; print(p.a.n)") == "1"
    assert (sdist / "../core/b.py").read_text() == "n = 1"


@pytest.mark.parametrize("earlier", ["", "open('made.py', 'w').close()"], ids=["tree", "copy"])
def test_a_command_for_the_tree_changes_the_tree(sdist, earlier):
    late = """
        import os
        open('p.py', 'w').write('new')
        open('made.py', 'w').write(os.getcwd())
        module = Extension('m', ['m.c'], runtime_library_dirs=[os.path.abspath('lib')])
        setup(name='p', version='1', ext_modules=[module])
    """
    start = f"{earlier}\n{OLD}from setuptools import Extension, setup"
    sdist.write({"setup.py": start + textwrap.dedent(late), "p.py": "old", "m.c": MODULE})
    sdist.pyext("setup.py", "build_ext", "--build-lib", ".")
    here = (sdist / ".").resolve()
    assert (sdist / "p.py").read_text() == "new"
    assert (sdist / "made.py").read_text() == str(here)
    (module,) = here.glob("m.*.so")
    assert re.search(
        rf"[\[:]{re.escape(str(here))}/lib]", sdist.run("readelf", "-d", module).stdout
    )


def test_a_path_in_a_module_leads_to_the_users_files(sdist):
    module = "Extension('m', ['m.c'], define_macros=[('HERE', f'\"{os.getcwd()}\"')])"
    before = "import os; open('made.py', 'w').close()"
    code = MODULE.replace('"seven"', "HERE")
    sdist.write({"setup.py": script(before, f"ext_modules=[{module}]"), "m.c": code})
    sdist.pyext("setup.py", "build_ext", "--inplace")
    sdist.run(sdist.python, "-c", "import m, os; assert os.path.samefile(m.__doc__, '.')")


@pytest.mark.parametrize("earlier", ["", "open('log', 'a').write('x')"], ids=["tree", "copy"])
def test_clean_works_in_a_repaired_script(sdist, earlier):
    sdist.write({"setup.py": script(earlier), "p.py": ""})
    sdist.pyext("setup.py", "build")
    assert (sdist / "build/lib/p.py").exists()
    sdist.pyext("setup.py", "clean", "--all")
    assert not (sdist / "build/lib").exists()


@pytest.mark.parametrize(
    "replace",
    ["os.remove('p/a.py')", "os.remove('a.py', dir_fd=os.open('p', os.O_RDONLY))"],
)
def test_a_link_that_the_script_replaces_is_restored(sdist, replace):
    edit = f"import os; text = open('p/a.py').read(); {replace}"
    edit += "; open('p/a.py', 'w').write(text + '+ 1')"
    sdist.write({"setup.py": script(edit, "packages=['p']"), "p/__init__.py": ""})
    (sdist / "../shared.py").write_text("n = 0")
    (sdist / "p/a.py").symlink_to("../../shared.py")
    build(sdist)
    assert sdist.run_from_wheel("import p.a; print(p.a.n)") == "1"


def test_an_edit_through_a_link_out_of_the_project_is_not_repeated(sdist):
    sdist.write({"setup.py": script("open('p.py', 'a').write('+ 1')")})
    (sdist / "../shared.py").write_text("n = 0")
    (sdist / "p.py").symlink_to("../shared.py")
    assert "has changed 'p.py'" in build(sdist, status=1).stderr
    assert (sdist / "../shared.py").read_text() == "n = 0+ 1"


def test_shipped_files_in_build_and_dist_reach_the_retry(sdist):
    files = {"build/lib/app.js": "a", "dist/vendor.tar.gz": "b"}
    build(sdist.write(files | {"setup.py": script("", f"data_files=[('d', {list(files)})]")}))
    assert {"p-1.data/data/d/app.js", "p-1.data/data/d/vendor.tar.gz"} <= set(
        read_wheel(sdist.wheel())
    )


def test_nothing_is_removed_through_a_link_that_the_failed_attempt_has_made(sdist):
    relink = "import os, shutil; shutil.rmtree('p/data'); os.symlink('../shared', 'p/data')"
    sdist.write({"setup.py": script(relink, "packages=[]"), "p/data/a": "old", "shared/a": "mine"})
    sdist.pyext("setup.py", "build")
    assert (sdist / "shared/a").read_text() == "mine"
