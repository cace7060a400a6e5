"""The compiler classes, Extension and distutils.sysconfig, each asked the same under both tools."""

import textwrap

import pytest

PRELUDE = """
import os, sys, pathlib, copy, warnings
warnings.simplefilter("ignore")
import setuptools
from distutils import ccompiler, errors, sysconfig

def new(record=True):
    compiler = ccompiler.new_compiler(force=True)
    sysconfig.customize_compiler(compiler)
    if record:
        compiler.call = lambda command, **_: print([os.fspath(word) for word in command])
    return compiler

def raised(function, *args, **kwargs):
    try:
        function(*args, **kwargs)
    except Exception as error:
        return error
"""


def same_output(project, script, env=None):
    project.write({"ask.py": PRELUDE + textwrap.dedent(script)})
    project.save()
    expected = project.setuptools("ask.py", env=env).stdout
    project.restore()
    assert expected
    assert project.pyext("ask.py", env=env).stdout.splitlines() == expected.splitlines()


def test_commands_for_random_environments(project):
    same_output(
        project,
        r"""
        import random
        rng = random.Random(84)
        programs = ["clang", "ccache gcc", "env A=1 g++", "'/my tools/cc' -m64"]
        flags = ["", "-O1", '-DA="b c" -g0', r"-DQ=\"x\"  -Wall "]
        choices = dict.fromkeys("CC CXX CPP LDSHARED LDCXXSHARED AR".split(), programs)
        choices |= dict.fromkeys("CFLAGS CXXFLAGS CPPFLAGS LDFLAGS ARFLAGS".split(), flags)
        for name in ("a.c", "b.cpp"):
            open(name, "w").close()
        for _ in range(100):
            for name, values in choices.items():
                os.environ.pop(name, None)
                if rng.random() < 0.4:
                    os.environ[name] = rng.choice(values)
            compiler = new()
            objects = compiler.compile(["a.c", "b.cpp"])
            for language in (None, "c++"):
                compiler.link_shared_object(objects, "m.so", target_lang=language)
                compiler.link_executable(objects, "m", target_lang=language)
            compiler.create_static_lib(objects, "m", "out")
            compiler.preprocess("a.c")
        """,
    )


def test_settings_reach_commands_in_order(project):
    project.write(dict.fromkeys(["a.c", "src/b.cc", "c.C", "lib/libown.a"], ""))
    same_output(
        project,
        """
        compiler = new()
        compiler.define_macro("A", "1"); compiler.undefine_macro("B"); compiler.define_macro("A")
        compiler.add_include_dir("inc"); compiler.add_library("m"); compiler.add_library_dir("L")
        compiler.add_runtime_library_dir("$ORIGIN"); compiler.add_link_object("extra.o")
        type(compiler).include_dirs = ["of-class"]
        objects = compiler.compile(
            ["a.c", pathlib.Path("src/b.cc"), os.path.abspath("c.C"), "../project/a.c"], "out",
            [("N", 0), ("S", '"a b"'), ("E", ""), ("U",)], [pathlib.Path("p"), "*.hpp"], True,
            ["-pre"], ["-D X", "-fPIC", "-fPIC"])
        print(objects)
        compiler.link_shared_lib(objects, "sub/own", "out", ["z", "lib/own", "lib/gone"], ["d"],
                                 ["r"], None, True, ["-pre"], ["-Wl,--rpath"])
        compiler.preprocess("a.c", "out/a.i", [("P", None)], ["i"], ["nice"], ["-P"])
        print(compiler._setup_compile("o", None, None, ["a.c"], None, {"cxx": []}))
        print(compiler._get_cc_args(["-Ix"], 1, ["-b"]), compiler._prep_compile(["a.c"], "o"))
        print(compiler.object_filenames(["./x//y.z.c"], True, "o"), compiler.out_extensions)
        print(compiler.library_filename("d/x", "shared", True, "o"),
              compiler.shared_object_filename("d/x", True), compiler.executable_filename("x"))
        print([compiler.detect_language(s) for s in ("a.C", ["a.c", "b.m"], ["a.cxx", "b.c"], [])])
        print(compiler.find_library_file(["none", "lib"], "own"))
        print(vars(copy.deepcopy(new(False))) == vars(new(False)), sorted(vars(new(False))))
        print(isinstance(raised(compiler.compile, ["a.f"]), errors.UnknownFileError))
        print(type(raised(compiler.compile, ["a.c"], macros=["X"])))
        print(type(raised(compiler.set_executables, nothing="x")))
        compiler.compiler_so = ["mine"]
        sysconfig.customize_compiler(compiler)
        print(compiler.compiler_so)
        """,
    )


def test_every_public_member_exists(project):
    project.write(
        {
            "ask.py": PRELUDE
            + textwrap.dedent("""
        from distutils.command.config import config
        from setuptools.command.build_clib import build_clib
        from setuptools.command.build_ext import build_ext
        print(*dir(new()), *dir(setuptools.Extension("a", [])))
        for kind in (config, build_clib, build_ext):
            command = kind(setuptools.Distribution())
            print(*(f"{kind.__name__}.{name}" for name in dir(command) if name[0] != "_"))
            print(*(f"{kind.__name__}:{long}{short}" for long, short, _ in kind.user_options))
        """)
        }
    )
    expected = {name for name in project.setuptools("ask.py").stdout.split() if name[0] != "_"}
    assert expected - set(project.pyext("ask.py").stdout.split()) == set()


def test_probes_answer_and_failures_have_the_right_class(project):
    project.write({"bad.c": "nonsense"})
    same_output(
        project,
        """
        import subprocess
        from distutils.command.config import config
        from distutils.spawn import find_executable, spawn
        compiler = new(False)
        print(compiler.has_function("cos", libraries=["m"]), compiler.has_function("no_such"))
        print(type(raised(compiler.compile, ["bad.c"])).__name__)
        print(type(raised(compiler.link_executable, ["bad.c"], "x")).__name__)
        failed = raised(compiler.call, ["sh", "-c", "exit 3"])
        print(isinstance(failed, subprocess.CalledProcessError), failed.returncode)
        print(isinstance(raised(compiler.call, ["no-such-program"]), OSError))
        for run in (spawn, compiler.spawn):
            print(isinstance(raised(run, ["false"]), errors.DistutilsExecError))
        print(find_executable("sh"), find_executable("bad.c"), find_executable("sh", ""))
        probe = config(setuptools.Distribution())
        probe.ensure_finalized()
        print(probe.check_header("stdio.h"), probe.check_header("none.h"), probe.check_lib("m"),
              probe.check_func("abort", decl=True, call=True), probe.try_compile("x"),
              probe.search_cpp("SEVEN 7", "#define N 7\\nSEVEN N"))
        print([name for name in os.listdir() if name.startswith("_configtest")])
        """,
    )


def test_extension_keeps_the_callers_lists(project):
    same_output(
        project,
        """
        flags, sources = [], [pathlib.Path("a.c")]
        one = setuptools.Extension("a", sources, ["inc"], None, extra_compile_args=flags, odd=1)
        print(one.extra_compile_args is flags, one.sources is sources, sorted(vars(one).items()))
        print(one == copy.deepcopy(one), one == setuptools.Extension("b", []), one)
        print([type(raised(setuptools.Extension, *a)) for a in ((1, []), ("a", "a.c"), ("a", [1]))])
        """,
    )


def test_sysconfig(project):
    project.write(
        {
            "Makefile": "AA = $(BB) x # note\nBB = 1\nCC = a \\\n  b $$c\n",
            "Setup": "LIBS = -lm\nmod a.c -Iinc -DFLAG $(LIBS) -Xlinker -s\n",
        }
    )
    same_output(
        project,
        """
        from distutils.extension import read_setup_file
        for prefix in (None, "/p"):
            for specific in (0, 1):
                print(sysconfig.get_python_inc(specific, prefix))
                print([sysconfig.get_python_lib(specific, standard, prefix) for standard in (0, 1)])
        print(sysconfig.get_config_vars("CC", "NONE"), sysconfig.get_python_version())
        print(sorted(sysconfig.parse_makefile("Makefile").items()))
        print(sysconfig.expand_makefile_vars("$(AA)/${BB}", {"AA": "a", "BB": "b"}))
        print(read_setup_file("Setup"))
        """,
    )


@pytest.mark.parametrize("name", ["msvc", "mingw32", "other"])
def test_a_compiler_of_another_system_imports_but_is_refused(project, name):
    project.write(
        {
            "setup.py": """
        from distutils import _msvccompiler, cygwinccompiler
        from setuptools import Extension, setup
        setup(name="a", ext_modules=[Extension("a", ["a.c"])])
        """
        }
    )
    result = project.pyext("setup.py", "build_ext", f"--compiler={name}", status=1)
    assert repr(name) in result.stderr
    assert "Traceback" not in result.stderr
