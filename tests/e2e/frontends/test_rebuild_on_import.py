"""Editable installs made with `-C rebuild=1`."""

import importlib.util
import os
import shutil
import subprocess
import zipfile

import pytest

from harness import FIXTURES, LIBRARY, TOOLS
from harness.environment import ROOT, layer

BACKEND = '[build-system]\nrequires = {}\nbuild-backend = "pyext.build_meta"\n'
SETUP = """
    import glob, os
    from setuptools import Extension, setup
    macros = [("SCALE", open("scale.txt").read().strip()), ("SHIFT", os.getenv("SHIFT", "0"))]
    module = Extension("pkg.native", sorted(glob.glob("src/*.c")), define_macros=macros,
                       include_dirs=["early", "include"], optional="OPTIONAL" in os.environ)
    setup(name="pkg", version="1", packages=["pkg"], ext_modules=[module])
"""
NATIVE = """
    #include <base.h>
    extern int extra __attribute__((weak));
    int value(void) { return BASE * SCALE + SHIFT + (&extra ? extra : 0); }
"""
# Python.h is left out for speed, so the module is found and then loaded by hand.
VALUE = """
import ctypes, importlib.util
print(ctypes.CDLL(importlib.util.find_spec("pkg.native").origin).value())
"""


@pytest.fixture
def project(project):
    project.env |= {"PIP_NO_INDEX": 1, "PIP_NO_CACHE_DIR": 1, "PIP_DISABLE_PIP_VERSION_CHECK": 1}
    project.env |= {"UV_OFFLINE": 1, "UV_NO_CACHE": 1, "UV_NO_CONFIG": 1}
    venv = project.scratch / "venv"
    subprocess.run([project.python, "-m", "venv", "--without-pip", venv], check=True)
    project.python = venv / "bin/python"
    (project.site,) = venv.glob("lib/*/site-packages")
    (project.site / "pyext.pth").write_text(f"{LIBRARY}\n")
    return project.write({
        "pyproject.toml": BACKEND.format([]),
        "setup.py": SETUP,
        "scale.txt": "1",
        "pkg/__init__.py": "",
        "src/native.c": NATIVE,
        "include/base.h": "#define BASE 1\n",
    })  # fmt: skip


def install(project, *words, tool="uv", **env):
    start = {
        "pip": ("pip", "--python", project.python, "install"),
        "uv": ("uv", "pip", "install", "-p", project.python),
    }[tool]
    words = "--no-build-isolation", "-C", "rebuild=1", *words, "-e", "."
    project.run(TOOLS / start[0], *start[1:], *words, env=env)


def run(project, code=VALUE, **options):
    code = f"import os; os.chdir('/')\n{code}"
    return project.run(project.python, "-c", code, env={"PYEXT_EXPLAIN": 1}, **options)


def value(project, rebuilds=True):
    result = run(project)
    assert ("has changed" in result.stderr) == rebuilds, result.stderr
    return int(result.stdout)


@pytest.mark.parametrize(
    ("tool", "words"),
    [("pip", ()), ("uv", ("-C", "editable-mode=strict")), ("uv", ("-C", "no-cache=1"))],
    ids=["pip", "strict", "no-cache"],
)
def test_every_kind_of_input_is_followed(project, tool, words):
    install(project, *words, tool=tool, SHIFT=100)
    assert value(project, rebuilds=False) == 101
    for files, expected in (
        ({"include/base.h": "#define BASE 2\n"}, 102),
        ({"early/base.h": "#define BASE 3\n"}, 103),
        ({"scale.txt": "2"}, 106),
        ({"src/more.c": "int extra = 10;\n"}, 116),
        ({"src/more.c": "int extra = 20;\n"}, 126),
        ({"setup.py": SETUP.replace("strip()", "strip() + '0'")}, 180),
    ):
        project.write(files)
        assert value(project) == expected
    assert value(project, rebuilds=False) == 180


def test_a_generator_of_sources_is_an_input(project):
    generate = "import glob, os; os.system('sh generate.sh > include/base.h')"
    project.write({"setup.py": SETUP.replace("import glob, os", generate)})
    install(project.write({"generate.sh": "echo '#define BASE 3'"}))
    assert value(project, rebuilds=False) == 3
    project.write({"generate.sh": "echo '#define BASE 4'"})
    assert value(project) == 4
    assert value(project, rebuilds=False) == 4


def test_only_content_counts(project):
    install(project)
    header = project / "include/base.h"
    header.touch()
    project.write({"pkg/pure.py": "", "notes.txt": ""})
    shutil.rmtree(project / "build")
    assert value(project, rebuilds=False) == 1

    before = header.stat()
    header.write_text("#define BASE 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert value(project) == 2
    next((project / "pkg").glob("*.so")).unlink()
    assert value(project) == 2


@pytest.mark.parametrize("env", [{}, {"OPTIONAL": 1}], ids=["required", "optional"])
def test_a_compile_error_is_raised_from_every_import(project, env):
    install(project, **env)
    project.write({"include/base.h": "#error not yet\n"})
    for _ in range(2):
        message = run(project, "try: import pkg.native\nexcept ImportError as e: print(e)").stdout
        assert message.startswith("pyext could not rebuild pkg-1:") and "not yet" in message
    project.write({"include/base.h": "#define BASE 5\n"})
    assert value(project) == 5


def test_processes_that_import_at_once_share_one_rebuild(project):
    install(project)
    project.write({"include/base.h": "#define BASE 2\n"})
    options = {"env": project.environment({"PYEXT_EXPLAIN": 1}), "cwd": "/", "text": True}
    options |= {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    started = [subprocess.Popen([project.python, "-c", VALUE], **options) for _ in range(6)]
    printed = [process.communicate(timeout=120) for process in started]
    assert [output for output, _ in printed] == ["2\n"] * 6
    assert sum("has changed" in errors for _, errors in printed) == 1


def test_an_edit_during_the_build_is_not_missed(project):
    late = (
        "if os.path.exists('once'): os.system('rm once; echo \"#define BASE 9\" > include/base.h')"
    )
    hook = f"""
    from setuptools.command.build_ext import build_ext
    class late(build_ext):
        def run(self):
            super().run()
            {late}
    setup(cmdclass={{"build_ext": late}}, """
    project.write({"setup.py": SETUP.replace("\n    setup(", hook), "once": ""})
    install(project)
    assert value(project) == 9


def test_cython_modules_and_requirements_that_are_gone(project):
    shutil.rmtree(project / "pkg")
    project.use_fixture("cython_modules").write({"pyproject.toml": BACKEND.format(["Cython"])})
    project.env["CFLAGS"] = "-O0"
    (cython := project.site / "cython.pth").write_text(f"{layer('cython')}\n")
    install(project)
    code = "from shapes import cube; print(cube.FACES)"
    project.write({"shapes/cube.pyx": "from shapes.counts cimport N\nFACES = N\n"})
    project.write({"shapes/counts.pxd": "cdef enum:\n    N = 6\n"})
    assert run(project, code).stdout == "6\n"
    project.write({"shapes/counts.pxd": "cdef enum:\n    N = 8\n"})
    assert run(project, code).stdout == "8\n"

    cython.unlink()
    assert run(project, code).stdout == "8\n"
    project.write({"shapes/counts.pxd": "cdef enum:\n    N = 4\n"})
    message = run(project, code, status=1).stderr
    assert "pyproject.toml" in message and "pip install Cython" in message


def test_an_install_outlives_the_pyext_that_made_it(project):
    copy = project.scratch / "isolated"
    shutil.copytree(LIBRARY / "pyext", copy / "pyext")
    (project.site / "pyext.pth").write_text(f"{copy}\n")
    install(project)
    shutil.rmtree(copy)
    assert value(project, rebuilds=False) == 1
    project.write({"include/base.h": "#define BASE 2\n"})
    message = run(project, status=1).stderr
    assert "requirements are gone" in message and "-m pip install WHEEL" in message
    (project.site / "pyext.pth").write_text(f"{LIBRARY}\n")
    assert value(project) == 2


def test_debug_information_names_the_real_sources(project):
    install(project, PYEXT_PORTABLE_PATHS=1, CFLAGS="-g")
    (module,) = (project / "pkg").glob("*.so")
    assert bytes(project.path) + b"\0" in module.read_bytes()


def test_ordinary_wheels_and_editables_get_no_hook(project):
    code = "import pyext.build_meta as b; b.build_wheel('a', {'rebuild': '1'})"
    project.run(project.python, "-c", code)
    project.run(project.python, "-c", "import pyext.build_meta as b; b.build_editable('b')")
    for folder in "ab":
        assert not [n for n in zipfile.ZipFile(project.wheel(folder)).namelist() if "rebuild" in n]


def test_the_first_record_format_still_opens(tmp_path):
    spec = importlib.util.spec_from_file_location("hook", ROOT / "pyshim/pyext/_rebuild/hook.py")
    spec.loader.exec_module(hook := importlib.util.module_from_spec(spec))
    record = FIXTURES / "rebuild_record/version-1"
    assert {kind for kind, *_ in hook.read_record(record)} >= {"source", "module", "absent"}
    for size in (0, 20, record.stat().st_size - 1):
        (tmp_path / "cut").write_bytes(record.read_bytes()[:size])
        assert hook.read_record(tmp_path / "cut") is None
