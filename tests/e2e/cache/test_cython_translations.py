"""A translation is reused whenever it can be, and never when it is stale."""

import os
import re
import shutil

import pytest

from harness import Project

SCRIPT = """
    import os
    from Cython.Build import cythonize
    from Cython.Compiler import Options

    keywords = {"include_path": ["first", "second"], "language_level": 3}
    exec(os.environ.get("CHANGE", ""))
    cythonize("module.pyx", **keywords)
"""
FILES = {
    "setup.py": SCRIPT,
    "module.pyx": """
        from sizes cimport number
        include "values.pxi"

        def divide(number a, number b):
            "Divides."
            return a / b + OFFSET
    """,
    "second/sizes.pxd": "ctypedef long number\n",
    "second/values.pxi": "OFFSET = 111\n",
}


def reason(project, *options, change=""):
    """Why the module was translated or reused; None if Cython left it alone."""
    said = project.pyext("--explain", *options, "setup.py", env={"CHANGE": change}).stderr
    found = re.search(r"explain: \w+ module\.pyx: (.*)", said)
    return found and found.group(1).replace(f"{project.path}/", "")


def test_a_reused_translation_does_not_load_the_compiler(tmp_path):
    project = Project(tmp_path)
    project.write(FILES).layers = ["cython"]
    loaded = "cythonize('module.pyx', force=True, **keywords); import sys; "
    loaded += "print('Cython.Compiler.Builtin' in sys.modules); sys.exit()"
    printed = [project.pyext("setup.py", env={"CHANGE": loaded}).stdout.split() for _ in range(2)]
    assert [words[-1] for words in printed] == ["True", "False"]


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cython")).write(FILES)
    project.layers = ["cython"]
    assert reason(project) == "first-build"
    shutil.copytree(project.cache, project.scratch / "first-cache")
    project.save()
    return project


@pytest.fixture
def project(translated):
    translated.restore()
    shutil.rmtree(translated.cache)
    shutil.copytree(translated.scratch / "first-cache", translated.cache)
    return translated


def assert_fresh(project, change=""):
    """The C is what Cython gives from a clean tree."""
    ours = (project / "module.c").read_bytes()
    (project / "module.c").unlink()
    project.setuptools("setup.py", env={"CHANGE": change})
    assert ours == (project / "module.c").read_bytes()


def test_unchanged_output_is_left_alone(project):
    before = (project / "module.c").stat()
    assert reason(project) is None
    assert (project / "module.c").stat().st_mtime_ns == before.st_mtime_ns


def test_fresh_checkout_in_another_folder_is_a_hit(project, tmp_path):
    other = Project(tmp_path).write(FILES | {"unrelated.txt": ""})
    other.layers, other.cache = project.layers, project.cache
    assert reason(other) == "cached"
    assert_fresh(other)


@pytest.mark.parametrize(
    ("change", "setting"),
    [
        ("keywords['compiler_directives'] = {'cdivision': True}", "compiler_directives.cdivision"),
        ("Options.get_directive_defaults()['embedsignature'] = True", "embedsignature"),
        ("Options.docstrings = False", "Options.docstrings"),
    ],
)
def test_changed_setting_regenerates(project, change, setting):
    assert re.fullmatch(rf"command-changed \(.*{setting}\)", reason(project, change=change))
    assert_fresh(project, change)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("second/sizes.pxd", "long", "char"), ("second/values.pxi", "111", "222")],
)
def test_edit_with_the_same_size_and_time_regenerates(project, name, old, new):
    file, before = project / name, (project / name).stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert reason(project) == f"input-changed ({name})"
    assert_fresh(project)


@pytest.mark.parametrize("name", ["first/sizes.pxd", "second/sizes.cython-30.pxd"])
def test_new_file_that_shadows_an_old_one_regenerates(project, name):
    project.write({name: "ctypedef double number\n"})
    os.utime(project / name, (1, 1))
    assert reason(project).startswith("input-")
    assert_fresh(project)


def test_own_output_is_known_without_a_cache(project):
    change = "Options.docstrings = False"
    assert reason(project, "--no-cache", change=change) == "cache-off"
    assert "Divides." not in re.sub(r"(?s)/\*.*?\*/", "", (project / "module.c").read_text())


def test_shipped_output_is_left_to_cythons_rule(project):
    shipped = int((project / "module.c").stat().st_mtime) + 1
    os.utime(project / "module.c", (shipped, shipped))
    assert reason(project, change="Options.docstrings = False") is None
    assert (project / "module.c").stat().st_mtime == shipped


TWICE = """
    import os, subprocess, sys
    from Cython.Build import cythonize
    from Cython.Compiler.Main import compile
    from Cython.Distutils import build_ext, old_build_ext
    from setuptools import Distribution, Extension

    def explicit(cdivision, **keywords):
        cythonize("m.pyx", compiler_directives={"cdivision": cdivision}, **keywords)

    def implicit(base):
        class Translating(base):
            def build_extensions(self):
                self.compiler.compile = lambda *args, **keywords: []
                self.compiler.link_shared_object = lambda *args, **keywords: None
                super().build_extensions()

        keywords = {"ext_modules": [Extension("m", ["m.pyx"])], "py_modules": []}
        Distribution(keywords | {"cmdclass": {"build_ext": Translating}}).run_command("build_ext")

    def child(code):
        subprocess.run([sys.executable, "setup.py", code], check=True)

    exec(sys.argv[1])
"""


@pytest.mark.parametrize(
    ("steps", "divides_as_c"),
    [
        ("explicit(True); implicit(build_ext)", True),
        ("explicit(True); implicit(old_build_ext.old_build_ext)", True),
        ("explicit(True); explicit(False)", True),
        ("explicit(True); child('explicit(False)')", True),
        ("child('explicit(True)'); explicit(False)", True),
        ("os.path.exists('m.c') or explicit(True); implicit(build_ext)", True),
        ("os.path.exists('m.c') or compile('m.pyx', compiler_directives={'cdivision': True}); "
         "explicit(False)", True),
        ("explicit(True); explicit(False, force=True)", False),
    ],
)  # fmt: skip
def test_the_first_translation_of_a_run_stands(project, steps, divides_as_c):
    project.write({"setup.py": TWICE, "m.pyx": "def f(int a, int b):\n    return a // b\n"})
    for _ in ("clean", "again"):
        project.pyext("setup.py", steps)
        assert ("__Pyx_div_int(" not in (project / "m.c").read_text()) == divides_as_c


def test_old_build_ext_regenerates_on_a_changed_include(project):
    script = """
        from Cython.Distutils.old_build_ext import old_build_ext
        from setuptools import Extension, setup
        module = Extension("module", ["module.pyx"], include_dirs=["second"])
        setup(ext_modules=[module], cmdclass={"build_ext": old_build_ext}, script_args=["egg_info"])
    """
    (project / "module.c").unlink()
    project.write({"setup.py": script}).pyext("setup.py")
    project.write({"second/values.pxi": "OFFSET = 98765\n"}).pyext("setup.py")
    assert "98765" in (project / "module.c").read_text()


def test_the_cython_command_under_cmake(tmp_path):
    project = Project(tmp_path).write(
        FILES
        | {
            "setup.py": """
            import subprocess
            subprocess.check_call(["cmake", "-B", "build"])
            subprocess.check_call(["cmake", "--build", "build"])
            """,
            "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.15)
            project(demo NONE)
            add_custom_target(translate ALL
              cython -3 $ENV{CHANGE} -I ${CMAKE_SOURCE_DIR}/first -I ${CMAKE_SOURCE_DIR}/second
              ${CMAKE_SOURCE_DIR}/module.pyx -o module.c)
            """,
        }
    )
    project.layers = ["cython", "cmake"]

    def rebuild(change=""):
        """Why it was translated. The C must be that of plain Cython."""
        variables = {"CHANGE": change}
        shutil.rmtree(project / "build", ignore_errors=True)
        project.setuptools("setup.py", env=variables)
        theirs = (project / "build/module.c").read_bytes()
        shutil.rmtree(project / "build")
        said = project.pyext("--explain", "setup.py", env=variables).stderr
        assert (project / "build/module.c").read_bytes() == theirs
        (why,) = re.findall(r"explain: \w+ \S*module\.pyx: ([\w-]+)", said)
        return why

    assert [rebuild(), rebuild()] == ["first-build", "cached"]
    assert rebuild("-Xcdivision=True") == "command-changed"
    project.write({"first/values.pxi": "OFFSET = 222\n"})
    assert rebuild() == "input-appeared"
    assert rebuild("-M") == "unsupported"
    assert (project / "build/module.c.dep").exists()
    project.write({"first/values.pxi": "OFFSET = (\n"})
    failed = project.pyext("setup.py", status=1)
    assert failed.stderr.count("Error compiling Cython file") == 1
