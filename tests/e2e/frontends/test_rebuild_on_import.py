"""Editable installs made with `-C rebuild=1`."""

import importlib.util
import os
import shutil
import subprocess
import zipfile

import pytest

from harness import FIXTURES, LIBRARY, TOOLS
from harness.environment import ROOT, layer
from harness.frontends import frontend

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
        ({"setup.cfg": "[build_ext]\nforce = 1\n"}, 180),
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


def with_preamble(code):
    """`code` runs first, and sets `scale`."""
    return SETUP.replace("import glob, os", f"import glob, os, subprocess; {code}").replace(
        'open("scale.txt").read().strip()', "str(scale)"
    )


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("scale = 1 + os.path.exists('switch')", "switch"),
        ("scale = 1 + os.path.isdir('src/deep')", "src/deep/x"),
        ("scale = len(glob.glob('data/**/*.csv', recursive=True))", "data/new/b.csv"),
        ("scale = os.path.getsize('data/a.csv')", "data/a.csv"),
        ("scale = subprocess.getoutput('sh -c \"cat data/*.csv\"')", "data/a.csv"),
        ("scale = subprocess.getoutput('cat ../outside.txt')", "../outside.txt"),
        ("scale = subprocess.getoutput('env -i cat scale.txt')", "scale.txt"),
    ],
    ids=["file", "folder", "glob", "status", "generator", "outside", "untraced"],
)
def test_what_the_script_and_its_programs_look_at_is_an_input(project, code, change):
    project.write({"setup.py": with_preamble(code), "data/a.csv": "1", "../outside.txt": "1"})
    install(project)
    assert value(project, rebuilds=False) == 1
    project.write({change: "02"})
    assert value(project) == 2
    assert value(project, rebuilds=False) == 2


def test_a_generator_that_make_has_skipped_is_followed(project):
    code = "os.system('make -s'); scale = open('made.txt').read()"
    project.write({"setup.py": with_preamble(code), "Makefile": "made.txt: scale.txt; cp $< $@\n"})
    project.run("make")
    install(project)
    assert value(project, rebuilds=False) == 1
    project.write({"scale.txt": "2"})
    assert value(project) == 2
    assert value(project, rebuilds=False) == 2


@pytest.mark.parametrize("place", [".", ".."], ids=["inside", "outside"])
def test_a_link_that_leads_elsewhere_is_a_change(project, place):
    for base in 2, 3:
        project.write({f"{place}/v{base}/base.h": f"#define BASE {base}\n"})
        os.utime(project / f"{place}/v{base}/base.h", (1, 1))
    (link := project / f"{place}/chosen").symlink_to("v2")
    project.write({"setup.py": SETUP.replace('"early"', f'"{place}/chosen"')})
    install(project)
    assert value(project, rebuilds=False) == 2
    link.unlink()
    link.symlink_to("v3")
    assert value(project) == 3


def test_a_project_may_move_and_leave_a_link(project):
    install(project)
    project.path.symlink_to(project.path.rename(project.scratch / "moved"))
    for base in 2, 3:
        project.write({"include/base.h": f"#define BASE {base}\n"})
        assert value(project) == base


@pytest.mark.parametrize(
    "code",
    [
        "scale = os.environ.get('WITH_' + 'curl'.upper(), 1)",
        "scale = os.environ.copy().get('WITH_CURL', 1)",
        "scale = subprocess.getoutput('echo ${WITH_CURL:-1}')",
    ],
    ids=["named", "copied", "shell"],
)
def test_variables_are_kept_where_only_their_owner_can_read_them(project, code):
    project.write({"setup.py": with_preamble(f"os.getenv('DB_PWD'); {code}")})
    install(project, WITH_CURL=7, DB_PWD="made-up-password", CFLAGS="-DX=made-up-password")
    project.write({"include/base.h": "#define BASE 2\n"})
    assert value(project) == 14
    places = project.path, project.site, project.scratch / "state"
    files = [file for place in places for file in place.rglob("*") if file.is_file()]
    (kept,) = [file for file in files if b"made-up-password" in file.read_bytes()]
    assert kept.is_relative_to(places[-1]) and kept.stat().st_mode & 0o077 == 0

    kept.unlink()
    project.write({"include/base.h": "#define BASE 3\n"})
    assert "install the project again" in run(project, status=1).stderr


def test_a_variable_that_the_build_cannot_have_read_is_not_kept(project):
    install(project, SHIFT=1, UNRELATED="made-up-password")
    (kept,) = (project.scratch / "state/pyext/rebuild-variables").iterdir()
    assert b"made-up-password" not in kept.read_bytes()


@pytest.mark.parametrize("base", ["distutils", "setuptools"])
def test_an_error_that_the_script_catches_fails_the_import(project, base):
    forgiving = f"""
    from {base}.command.build_ext import build_ext
    class forgiving(build_ext):
        def run(self):
            try: super().run()
            except Exception: pass
    setup(cmdclass={{"build_ext": forgiving}}, """
    install(project.write({"setup.py": SETUP.replace("\n    setup(", forgiving)}))
    project.write({"include/base.h": "#error not yet\n"})
    assert "could not be built again" in run(project, status=1).stderr
    project.write({"include/base.h": "#define BASE 1\n"})
    assert value(project, rebuilds=False) == 1


def scaler_in(folder, scale):
    """A build requirement with a module, a program and a data file."""
    folder.mkdir()
    with zipfile.ZipFile(folder / "scaler-1-py3-none-any.whl", "w") as wheel:
        files = {
            "scaler.py": f"scale = {scale}\ndef main(): print(scale)",
            "scaler-1.data/data/share/scaler.txt": "data",
            "scaler-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: scaler\nVersion: 1\n",
            "scaler-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            "scaler-1.dist-info/entry_points.txt": "[console_scripts]\nscaler = scaler:main\n",
        }
        files["scaler-1.dist-info/RECORD"] = "".join(f"{name},,\n" for name in files)
        for name, text in files.items():
            wheel.writestr(name, text)
    return folder


def install_isolated(project, tool):
    code = (
        "import scaler; open(scaler.__file__.rsplit('/', 4)[0] + '/share/scaler.txt').close(); "
        "scale = scaler.scale * int(subprocess.check_output('scaler'))"
    )
    project.write({
        "setup.py": with_preamble(code),
        "pyproject.toml": BACKEND.format(["scaler"]).replace("pyext", "setuptools"),
    })  # fmt: skip
    start = {
        "pip": ("pip", "--python", project.python, "install"),
        "uv": ("uv", "pip", "install", "--no-index", "-p", project.python),
    }[tool]
    private = scaler_in(project.scratch / "private", 5)
    project.pyext("run", "--rebuild", TOOLS / start[0], *start[1:], "-f", private, "-e.")


@pytest.mark.slow
def test_an_old_pip_is_kept_from_running_develop(project):
    (project / "pyproject.toml").unlink()
    pip = frontend("old-pip") / "pip", "--python", project.python
    project.pyext("run", "--rebuild", *pip, "install", "--no-build-isolation", "-e", ".")
    project.write({"include/base.h": "#define BASE 2\n"})
    assert value(project) == 2


def test_develop_says_that_it_cannot_rebuild(project):
    printed = project.pyext("--rebuild", "setup.py", "develop", status=1).stderr
    assert "develop cannot rebuild on import" in printed
    assert not list(project.site.glob("*.egg-link"))


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_an_isolated_install_rebuilds_with_the_very_same_requirements(project, tool):
    install_isolated(project, tool)
    public = scaler_in(project.scratch / "public", 7)
    project.env |= {"PIP_FIND_LINKS": public, "UV_FIND_LINKS": public}
    project.env["PATH"] = f"{project.environment()['PATH']}:{TOOLS}"
    assert value(project, rebuilds=False) == 25
    project.write({"include/base.h": "#define BASE 2\n"})
    assert value(project) == 50
    assert value(project, rebuilds=False) == 50

    zipfile.ZipFile(next(public.iterdir())).extractall(project.site)
    project.write({"include/base.h": "#define BASE 3\n"})
    assert value(project) == 75


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_the_first_rebuild_reuses_the_installs_compiles(project, tool):
    install_isolated(project, tool)
    project.write({"setup.py": (project / "setup.py").read_text() + "\n# Edited.\n"})
    assert " 0 compiled" in run(project).stderr


def test_requirements_that_were_not_kept_are_not_fetched(project):
    def refusal():
        message = run(project, status=1).stderr
        assert "hint: install the project again" in message
        return message

    install_isolated(project, "uv")
    project.env["PIP_FIND_LINKS"] = project.scratch / "private"
    (mark,) = project.scratch.glob("state/pyext/rebuild-environments/*/pyext-format")
    assert mark.read_text() == "pyext rebuild environment 1"
    settings = (project / "pyproject.toml").read_text()
    project.write({"pyproject.toml": settings.replace("'scaler'", "'scaler', 'added'")})
    assert "build requirements: added" in refusal()

    project.write({"pyproject.toml": settings, "include/base.h": "#define BASE 2\n"})
    mark.write_text("pyext rebuild environment 2")
    assert "cannot be used" in refusal()
    shutil.rmtree(mark.parent)
    assert "is gone" in refusal()

    # An earlier pyext kept no environment.
    (hook,) = project.site.glob("*_rebuild.py")
    hook.write_text(hook.read_text() + "del PROJECT['environment']; PROJECT['is_isolated'] = True")
    assert "build requirements: scaler" in refusal()


def test_the_traced_build_shares_the_cache_with_a_plain_one(project):
    build = "import pyext.build_meta as b; b.build_editable('../out', {})".format
    project.run(project.python, "-c", build({}))
    assert (
        "0 compiled, 1 reused" in project.run(project.python, "-c", build({"rebuild": "1"})).stderr
    )


def test_compiles_below_make_are_followed(project):
    code = "subprocess.run('make', check=True); scale = 1"
    setup = with_preamble(code).replace("optional=", "extra_objects=['more.o'], optional=")
    project.write({"setup.py": setup, "Makefile": "more.o: more.h\n", "more.h": "#define N 10\n"})
    install(project.write({"more.c": '#include "more.h"\nint extra = N;\n'}), CFLAGS="-fPIC")
    for number in 20, 30:
        project.write({"more.h": f"#define N {number}\n"})
        assert value(project) == number + 1
        project.write({"pkg/__init__.py": f"edit = {number}"})
        assert value(project, rebuilds=False) == number + 1


def test_only_content_counts(project):
    install(project)
    header = project / "include/base.h"
    header.touch()
    project.write({"pkg/__init__.py": "edited = True", "pkg/pure.py": "", "notes.txt": ""})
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


def test_a_pyext_from_the_front_ends_environment_is_kept(project):
    overlay = project.scratch / "pip-build-env-12345678"
    shutil.copytree(LIBRARY, overlay / "lib", ignore=shutil.ignore_patterns("pip"))
    (overlay / "bin").mkdir()
    shutil.copy(project.executable, overlay / "bin")
    (project.site / "pyext.pth").write_text(f"{overlay / 'lib'}\n")
    install(project)
    shutil.rmtree(overlay)
    project.write({"include/base.h": "#define BASE 2\n"})
    assert value(project) == 2
    assert value(project, rebuilds=False) == 2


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


def test_an_install_from_the_first_release_goes_on_working(project):
    install(project)
    (hook,) = project.site.glob("*_rebuild.py")
    (record,) = (project / "build").glob("*.inputs")
    names = {"@ROOT@": project.path, "@PYEXT@": "/gone", "@SOABI@": record.name.split(".")[1]}
    for written, place in ("hook", hook), ("inputs", hook.with_suffix(".inputs")):
        content = (FIXTURES / "rebuild_record" / f"version-1.{written}").read_text()
        for name, meaning in names.items():
            content = content.replace(name, str(meaning))
        place.write_text(content)
    record.unlink()
    run(project)
    project.write({"include/base.h": "#define BASE 2\n"})
    assert value(project) == 102
    assert value(project, rebuilds=False) == 102
    assert record.read_bytes().startswith(b"pyext inputs 1\0")


def test_the_first_record_format_still_opens(tmp_path):
    spec = importlib.util.spec_from_file_location("hook", ROOT / "pyshim/pyext/_rebuild/hook.py")
    spec.loader.exec_module(hook := importlib.util.module_from_spec(spec))
    record = FIXTURES / "rebuild_record/version-1"
    assert {kind for kind, *_ in hook.read_record(record)} >= {"source", "module", "absent"}
    for size in (0, 20, record.stat().st_size - 1):
        (tmp_path / "cut").write_bytes(record.read_bytes()[:size])
        assert hook.read_record(tmp_path / "cut") is None
