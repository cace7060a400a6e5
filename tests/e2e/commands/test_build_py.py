"""What build_py, build_scripts and egg_info stage: as in setuptools, and never stale."""

import os
import textwrap

import pytest

from harness import compare, read_wheel

PACKAGE = {"pkg/__init__.py": "", "pkg/a.py": "A = 1\n", "pkg/b.py": "B = 1\n", "pkg/d.txt": "d"}


def write_setup(project, keywords="", before=""):
    usual = "dict(name='demo', version='1', packages=['pkg'])"
    call = f"setuptools.setup(**{usual} | dict({keywords}))"
    project.write({"setup.py": f"import os, setuptools\n{textwrap.dedent(before)}\n{call}\n"})


def built(project, **options):
    project.pyext("setup.py", "bdist_wheel", **options)
    members = read_wheel(project.wheel())
    return {name: content for name, content in members.items() if ".dist-info/" not in name}


def test_package_data_of_every_kind(project):
    names = (
        "__init__.py m.pyi py.typed .hidden.json a.json skip.json deep/er/b.json sub/__init__.py"
    )
    more = "sub/listed.txt sub/x-y.py loose/mod.py sub/.dot.txt sub/secret.txt"
    project.write({f"src/pkg/{name}": name for name in f"{names} {more}".split()})
    project.write({"src/pkg/sp ace,$é.json": "", "src/single.py": "", "src/other/part.py": ""})
    project.write(
        {"MANIFEST.in": "graft src/pkg/sub\ninclude src/pkg/loose/*\nexclude src/*/*/secret*"}
    )
    (project / "src/pkg/linked.json").symlink_to("a.json")
    (project / "src/pkg/dangling.json").symlink_to("nowhere")
    write_setup(
        project,
        """packages=setuptools.find_packages("src"), package_dir={"": "src"},
        py_modules=["single", "other.part", "absent"], include_package_data=True,
        package_data={"": ["**/*.json"]}, exclude_package_data={"pkg": ["skip.*"]}""",
    )
    build = compare(project)
    assert {"pkg/loose/mod.py", "pkg/sub/.dot.txt", "pkg/deep/er/b.json"} <= build.members.keys()
    assert "b.json" not in build.result.output
    assert (project / "build/lib/pkg/a.json").stat().st_nlink == 1


def test_scripts(project):
    scripts = {
        "crlf": b"#!/usr/bin/env python3 -u\r\nprint(1)\r\n",
        "latin": b"#!/usr/bin/python\n# coding: latin-1\n'\xe9'",
        "shell": b"#!/bin/sh\r\necho python\n",
    }
    write_setup(project.write(PACKAGE | scripts), f"scripts={list(scripts)}")
    assert compare(project).members["demo-1.data/scripts/crlf"] == b"#!python -u\nprint(1)\n"
    write_setup(project, "scripts=['shell']")
    assert [name for name in built(project) if "scripts" in name] == ["demo-1.data/scripts/shell"]


@pytest.mark.parametrize("base", ["setuptools", "distutils"])
def test_hooks_fire_in_setuptools_order(project, base):
    hooks = f"""
        from {base}.command.build_py import build_py
        def watch(name):
            def method(self, *args, **keywords):
                print("HOOK", name, *args[:1])
                return getattr(build_py, name)(self, *args, **keywords)
            return method
        names = '''build_modules build_packages build_package_data build_module copy_file mkpath
            find_package_modules find_modules find_data_files get_module_outfile check_package
            byte_compile get_outputs'''.split()
        Watched = type("build_py", (build_py,), {{name: watch(name) for name in names}})
    """
    keywords = "py_modules=['m'], package_data={'': ['*.txt']}, cmdclass={'build_py': Watched}"
    write_setup(project.write(PACKAGE | {"m.py": ""}), keywords, hooks)
    expected, actual = (
        [line for line in run("setup.py", "build_py").stdout.splitlines() if "HOOK" in line]
        for run in (project.setuptools, project.pyext)
    )
    assert actual == expected
    assert "HOOK copy_file pkg/d.txt" in actual


def test_a_patched_copy_function_sees_every_file(project):
    patch = """
        from distutils import file_util
        def shout(source, target, *more, **keywords):
            open(target, "w").write(open(source).read().upper())
            return target, True
        file_util.copy_file = shout
    """
    write_setup(project.write(PACKAGE), "package_data={'': ['*.txt']}", patch)
    assert compare(project).members["pkg/d.txt"] == b"D"


def test_files_that_left_the_project_do_not_ship(project):
    write_setup(project.write(PACKAGE), "package_data={'': ['*.txt']}")
    built(project)
    project.write({"build/lib/pkg/from_script.py": ""})
    (project / "pkg/b.py").rename(project / "pkg/c.py")
    write_setup(project)
    assert built(project).keys() == {f"pkg/{n}.py" for n in ("__init__", "a", "c", "from_script")}
    write_setup(project, "packages=[]")
    project.pyext("setup.py", "build")
    assert os.listdir(project / "build/lib/pkg") == ["from_script.py"]
    project.pyext("setup.py", "clean", "--all")
    assert not (project / "build").exists()


def test_a_module_that_a_hook_now_skips_does_not_ship(project):
    choosy = """
        from setuptools.command.build_py import build_py
        class Choosy(build_py):
            def build_module(self, module, *more):
                if module != os.environ["SKIP"]:
                    super().build_module(module, *more)
    """
    write_setup(project.write(PACKAGE), "cmdclass={'build_py': Choosy}", choosy)
    built(project, env={"SKIP": "a"})
    assert built(project, env={"SKIP": "b"}).keys() == {"pkg/__init__.py", "pkg/a.py"}


def test_a_killed_build_leaves_nothing_that_ships(project):
    dying = """
        from setuptools.command.build_py import build_py
        if "DIE" in os.environ:
            build_py.build_package_data = lambda self: os.kill(os.getpid(), 9)
    """
    write_setup(project.write(PACKAGE), before=dying)
    project.pyext("setup.py", "build", env={"DIE": "1"}, status=-9)
    project.write({"build/lib/pkg/a.py": "A ="})
    (project / "pkg/b.py").unlink()
    assert built(project) == {"pkg/__init__.py": b"", "pkg/a.py": b"A = 1\n"}


def test_a_damaged_state_is_named_and_replaced(project):
    write_setup(project.write(PACKAGE))
    expected = built(project)
    project.write({"build/.pyext-state-lib": b"\0\xff nonsense"})
    assert "the files in 'build/lib' is damaged" in project.pyext("setup.py", "build").stderr
    assert "damaged" not in project.pyext("setup.py", "build").stderr
    assert built(project) == expected


def test_copies_follow_content_not_time(project):
    write_setup(project.write(PACKAGE))
    built(project)
    before = (project / "pkg/a.py").stat()
    project.write({"pkg/a.py": "A = 2\n"})
    os.utime(project / "pkg/a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert built(project)["pkg/a.py"] == b"A = 2\n"


def test_what_a_script_writes_in_this_run_stays(project):
    early = """
        os.makedirs("build/lib/pkg", exist_ok=True)
        open("build/lib/pkg/a.py", "w").write("generated")
    """
    write_setup(project.write(PACKAGE), before=early)
    os.utime(project / "pkg/a.py", (1e9, 1e9))
    assert compare(project).members["pkg/a.py"] == built(project)["pkg/a.py"] == b"generated"


def test_looping_links_give_the_clean_result(project):
    keywords = "packages=setuptools.find_packages(), package_data={'': ['**/*.txt']}"
    project.write(PACKAGE | {"MANIFEST.in": "recursive-include pkg *.txt"})
    write_setup(project, keywords + ", include_package_data=True")
    for name, target in {"self": ".", "again": ".", "up": "..", "knot": "knot"}.items():
        (project / "pkg" / name).symlink_to(target)
    assert built(project).keys() == PACKAGE.keys()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ("packages=['absent']", "package directory 'absent' does not exist"),
        ("scripts=['absent.sh']", "absent.sh"),
        ("packages=None", "several top-level packages"),
        ("package_dir={'pkg': os.path.abspath('pkg')}, include_package_data=True", "absolute path"),
    ],
)
def test_mistakes_get_one_message(project, keywords, message):
    write_setup(project.write(PACKAGE | {"second/m.py": ""}), keywords)
    result = project.pyext("setup.py", "bdist_wheel", status=1)
    assert message in result.stderr
    assert "Traceback" not in result.stderr
