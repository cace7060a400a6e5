"""build_ext and build_clib, against setuptools and through their deliberate differences."""

import concurrent.futures
import os
import shutil
import time

import pytest

from harness import compare
from harness.c_projects import returning, values_in_wheel, write_script

ONE = 'setup(name="p", version="1", ext_modules=[Extension("a", ["a.c"])])'


@pytest.mark.parametrize("compilers", [("gcc", "g++"), ("clang", "clang++")], ids=["gcc", "clang"])
def test_mixed_languages_options_and_libraries(project, compilers):
    if not shutil.which(compilers[0]):
        pytest.skip(f"{compilers[0]} is not installed")
    project.write(
        {
            "pkg/__init__.py": "",
            "src/z.c": "int part(void), low(void), kept(void);\n"
            + returning("part() + low() + kept() + N"),
            "src/part.cpp": 'extern "C" ' + returning(10, "part"),
            "src/low.c": returning("LOW", "low"),
            "src/kept.c": returning(1000, "kept"),
            "src/stable.c": returning(2),
            "setup.cfg": "[build_ext]\ndefine = N,M\nundef = NDEBUG\nrpath = /opt/a:/opt/b\n",
        }
    )
    write_script(
        project,
        """
        from setuptools.extension import Library
        low = {"sources": ["src/low.c"], "macros": [("LOW", 100)], "cflags": ["-O1"]}
        setup(name="p", version="1", packages=["pkg"], ext_package="pkg", libraries=[("low", low)],
              ext_modules=[
                  Library("kept", ["src/kept.c"]),
                  Extension("a", ["src/z.c", "src/part.cpp"], libraries=["kept", "m"]),
                  Extension("stable", ["src/stable.c"], py_limited_api=True, undef_macros=["M"]),
              ])
        """,
    )
    # With the usual suffix, a Library gets a name that -l cannot find.
    project.env = {"SETUPTOOLS_EXT_SUFFIX": ".so", "LDFLAGS": "-Wl,-O1"}
    build = compare(project, env={"CC": compilers[0], "CXX": compilers[1]})
    assert "pkg/stable.abi3.so" in build.members
    assert values_in_wheel(project, "pkg/a") == [1111]


@pytest.mark.parametrize("package", ["setuptools", "distutils"])
def test_inplace_debug(project, package):
    project.use_fixture("hello")
    project.write(
        {
            "setup.py": f"""
        from setuptools import Extension, setup
        from {package}.command.build_ext import build_ext
        setup(name="hello", packages=["hello"], cmdclass={{"build_ext": build_ext}},
              ext_modules=[Extension("hello._native", ["native.c"])])
        """
        }
    )
    project.save()
    built = []
    for run in (project.setuptools, project.pyext):
        project.restore()
        run("setup.py", "build_ext", "--inplace", "--debug")
        built.append({file.name: file.read_bytes() for file in (project / "hello").glob("*.so")})
    assert built[0] and built[0] == built[1]


def test_hooks_fire_in_setuptools_order(project):
    project.write({"a.c": returning(1), "b.c": returning(2, "b"), "c.c": returning(3)})
    write_script(
        project,
        """
        def traced(owner, names):
            for name in names.split():
                def wrapper(*args, _name=name, _real=getattr(owner, name), **kwargs):
                    print("hook", _name, sorted(kwargs))
                    return _real(*args, **kwargs)
                setattr(owner, name, wrapper)

        class Traced(build_ext):
            def build_extensions(self):
                traced(self, "build_extension swig_sources get_libraries get_export_symbols")
                traced(self.compiler, "compile _setup_compile _get_cc_args _compile call")
                traced(self.compiler, "link_shared_object link")
                super().build_extensions()

        setup(name="p", version="1", cmdclass={"build_ext": Traced},
              ext_modules=[Extension("a", ["b.c", "a.c"]), Extension("c", ["c.c"])])
        """,
    )
    hooks = [
        [
            line
            for line in run("setup.py", "build_ext").stdout.splitlines()
            if line.startswith("hook")
        ]
        for run in (project.setuptools, project.pyext)
    ]
    assert hooks[0] and hooks[0] == hooks[1]


def test_an_overridden_spawn_is_called(project):
    project.write({"a.c": returning("N")})
    write_script(
        project,
        """
        from distutils.ccompiler import CCompiler
        original = CCompiler.spawn
        CCompiler.spawn = lambda self, command: original(self, [*command, "-DN=7"])
        """
        + ONE,
    )
    assert "spawn" in project.pyext("setup.py", "bdist_wheel").stderr
    assert values_in_wheel(project, "a") == [7]


def test_a_shared_source_has_an_object_for_each_extension(project):
    project.write({"common.c": returning("N")})
    write_script(
        project,
        """
        setup(name="p", version="1", ext_modules=[
            Extension(name, ["common.c"], define_macros=[("N", "abc".index(name))])
            for name in "abc"])
        """,
    )
    compare(project)
    assert len(list((project / "build").rglob("common.o"))) == 3
    project.pyext("--no-cache", "setup.py", "build_ext", "-j2", "bdist_wheel")
    assert values_in_wheel(project, "a", "b", "c") == [0, 1, 2]


def build_with_a_held_up(project, *args):
    """`a.c` cannot finish compiling before another result is in the cache."""
    gate = project / "gate.h"
    project.write({"a.c": f'#include "gate.h"\n{returning(1)}', "open.h": ""})
    os.mkfifo(gate)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        build = pool.submit(project.pyext, *args, timeout=120)
        while not build.done() and not list(project.cache.glob("*/entries/*/*/*")):
            time.sleep(0.02)
        with open(gate, "rb+", buffering=0):
            os.replace(project / "open.h", gate)
        build.result()


OVERRIDES = {
    "nothing": "pass",
    "build_extension": """
            def build_extension(self, ext):
                super().build_extension(ext)""",
    "own loop": """
            def build_extensions(self):
                for ext in self.extensions:
                    self.build_extension(ext)""",
    "flags changed first": """
            def build_extensions(self):
                self.compiler.define_macro("LATE")
                super().build_extensions()""",
    "own compile and link": """
            def build_extension(self, ext):
                objects = self.compiler.compile(ext.sources, output_dir=self.build_temp)
                self.compiler.link_shared_object(objects, self.get_ext_fullpath(ext.name))""",
    "_compile": """
            def build_extensions(self):
                real = self.compiler._compile
                self.compiler._compile = lambda *args: real(*args)
                super().build_extensions()""",
}


@pytest.mark.parametrize("override", OVERRIDES)
def test_extensions_compile_side_by_side(project, override):
    project.write({"b.c": returning(2)})
    write_script(
        project,
        f"""
        class Custom(build_ext):
            {OVERRIDES[override].lstrip()}

        setup(name="p", version="1", cmdclass={{"build_ext": Custom}},
              ext_modules=[Extension(name, [name + ".c"]) for name in "ab"])
        """,
    )
    build_with_a_held_up(project, "-j2", "setup.py", "bdist_wheel")
    assert values_in_wheel(project, "a", "b") == [1, 2]


def test_the_sources_of_one_extension_compile_side_by_side(project):
    project.write({"b.c": returning(2, "b")})
    write_script(project, ONE.replace('"a.c"', '"a.c", "b.c"'))
    build_with_a_held_up(project, "setup.py", "build_ext", "-j4")
    assert list((project / "build").rglob("a.*.so"))


def test_rebuilds_follow_headers_and_flags(project):
    project.write({"a.c": '#include "n.h"\n' + returning("N + M"), "n.h": "#define N 1\n"})
    write_script(project, ONE)
    project.pyext("setup.py", "bdist_wheel", env={"CPPFLAGS": "-DM=10"})
    project.write({"n.h": "#define N 2\n"})
    project.pyext("setup.py", "bdist_wheel", env={"CPPFLAGS": "-DM=10"})
    assert values_in_wheel(project, "a") == [12]
    project.pyext("setup.py", "bdist_wheel", env={"CPPFLAGS": "-DM=20"})
    assert values_in_wheel(project, "a") == [22]


def test_a_library_forgets_a_removed_source(project):
    project.write(
        {
            "a.c": "int n(void);\n" + returning("n()"),
            "one.c": returning(1, "n"),
            "two.c": returning(2, "n"),
        }
    )
    write_script(project, ONE[:-1] + ', libraries=[("n", {"sources": [os.environ["SOURCE"]]})])')
    for source in ("one.c", "two.c"):
        project.pyext("setup.py", "bdist_wheel", env={"SOURCE": source})
    assert values_in_wheel(project, "a") == [2]


def test_a_module_that_the_script_put_in_place_is_kept(project):
    project.write({"a.c": "not compiled"})
    write_script(
        project,
        """
        class Prebuilt(build_ext):
            def run(self):
                os.makedirs(self.build_lib, exist_ok=True)
                with open(self.get_ext_fullpath("a"), "w") as file:
                    file.write("prebuilt")
                super().run()
        """
        + ONE[:-1]
        + ', cmdclass={"build_ext": Prebuilt})',
    )
    assert b"prebuilt" in compare(project).members.values()


def test_an_optional_extension_that_fails_is_left_out(project):
    project.write({"a.c": returning(1)})
    write_script(project, ONE.replace('["a.c"]', '["a.c"], optional=True'))
    project.pyext("setup.py", "bdist_wheel")
    project.write({"a.c": "nonsense"})
    assert 'extension "a" failed' in project.pyext("setup.py", "bdist_wheel").stderr
    assert project.run_from_wheel("import glob; print(glob.glob('*.so'))") == "[]"


def test_swig_is_run_on_interface_files(project):
    project.write(
        {"a.i": "", "swig": '#!/bin/sh\necho "swig $*"; echo "int value = 1;" > a_wrap.cpp\n'}
    )
    os.chmod(project / "swig", 0o755)
    write_script(project, ONE.replace('["a.c"]', '["a.i"], swig_opts=["-c++"]'))
    build = compare(project, "setup.py", "build_ext", "--swig=./swig", "bdist_wheel")
    assert "swig -python -c++ -o a_wrap.cpp a.i" in build.result.stdout


def test_cython_is_the_base_class_but_plain_c_does_not_load_its_compiler(project):
    project.layers = ["cython"]
    project.write({"a.c": returning(1)})
    write_script(
        project,
        ONE
        + """
print("base", build_ext.__bases__[0].__module__, "Cython.Compiler.Main" in sys.modules)""",
    )
    assert "base Cython.Distutils.build_ext False" in compare(project).result.stdout


def test_cflags_without_optimisation_are_matched_with_a_warning(project):
    project.write({"a.c": returning(1)})
    write_script(project, ONE)
    assert "CFLAGS replaces" in compare(project, env={"CFLAGS": "-g0"}).result.stderr
    assert "CFLAGS replaces" not in project.pyext("setup.py", "build", env={"CFLAGS": "-O1"}).stderr


def test_a_cxx_flag_reaches_c_sources_as_in_setuptools(project):
    project.write({"a.c": returning(1), "b.cpp": ""})
    write_script(
        project, ONE.replace('["a.c"]', '["a.c", "b.cpp"], extra_compile_args=["-std=c++11"]')
    )
    assert any({"a.c", "-std=c++11"} <= set(argv) for argv in compare(project).commands)


@pytest.mark.parametrize(
    ("extension", "env", "expected"),
    [
        ('["gone.c"]', {}, ["'gone.c' does not exist"]),
        ('["a.c"]', {"CC": "no-such-cc"}, ["no-such-cc", "CC"]),
        ('["bad.c"]', {}, ["-c bad.c", "undeclared"]),
        ('["a.f90"]', {}, ["'a.f90'", "unknown file type"]),
        ('"a.c"', {}, ["'sources'"]),
        ('["a.c"], extra_compile_args="-O2"', {}, ["'extra_compile_args' must be a list"]),
        ('["a.c"], define_macros=["X"]', {}, ["macro", "'X'"]),
        ('["a.c"], include_dirs="inc"', {}, ["'include_dirs' must be a list"]),
        ('["a.c"], libraries=["no-such"]', {}, ["-lno-such"]),
    ],
)
def test_bad_input_gets_one_message(project, extension, env, expected):
    project.write({"a.c": returning(1), "bad.c": returning("unknown")})
    write_script(project, ONE.replace('["a.c"]', extension))
    stderr = project.pyext("setup.py", "bdist_wheel", env=env, status=1).stderr
    assert all(piece in stderr for piece in expected), stderr
    assert "_shim" not in stderr
    assert not list(project.path.rglob("*.whl"))
