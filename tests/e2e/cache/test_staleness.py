"""Whatever can change a result must give the new result, for the right reason."""

import concurrent.futures
import ctypes
import os
import shutil

import pytest

from harness import Project
from harness.frontends import new_venv
from harness.native import (
    build,
    build_with_mounts,
    module_file,
    one_module,
    program,
    rewrite_keeping_times,
    script,
    settle,
    source,
    steps,
    value,
)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_header_edited_with_size_and_time_unchanged(project, compiler):
    project.env["CC"] = compiler
    project.write(
        {
            "setup.py": script('[Extension("m", ["m.c", "other.c"])]'),
            "m.c": source("N", '#include "n.h"'),
            "other.c": "int other;",
            "n.h": "#define N 1\n",
        }
    )
    settle(project, 1)
    rewrite_keeping_times(project / "n.h", "#define N 2\n")
    steps = build(project)
    assert value(project) == 2
    assert steps["m.c"].why in ("input-changed (n.h)", "input-changed (./n.h)")
    assert steps["other.c"].verb == "reused"
    assert steps["m"].why == "input-changed (m.o)"

    rewrite_keeping_times(project / "n.h", "#define N 1\n")
    assert build(project)["m.c"].verb == "reused"
    assert value(project) == 1


def test_changed_source_macro_and_flag(project):
    one_module(project, source("X"), 'define_macros=[("X", os.environ["X"])]')
    settle(project, 1, env={"X": "1"})
    assert build(project, env={"X": "2"})["m.c"].why == "command-changed (-DX=2)"
    assert value(project) == 2

    project.write({"m.c": source("X + ((char)-1 > 0)")})
    assert build(project, env={"X": "2"})["m.c"].why == "input-changed (m.c)"
    steps = build(project, env={"X": "2", "CPPFLAGS": "-funsigned-char"})
    assert steps["m.c"].why == "command-changed (-funsigned-char)"
    assert value(project) == 3


def test_changed_cpath(project):
    headers = {"one/n.h": "#define N 1", "two/n.h": "#define N 2"}
    one_module(project, source("N", "#include <n.h>"), **headers)
    settle(project, 1, env={"CPATH": "one"})
    assert build(project, env={"CPATH": "two"})["m.c"].why == "variable-changed (CPATH)"
    assert value(project) == 2


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("shadow", ["early/n.h", "absent/n.h", "n.h"])
def test_new_header_shadows_an_old_one(project, compiler, shadow):
    project.env["CC"] = compiler
    files = {"early/other.h": "", "late/n.h": "#define N 1"}
    folders = 'include_dirs=["absent", "early", "late"]'
    one_module(project, source("N", '#include "n.h"'), folders, **files)
    settle(project, 1)
    project.write({shadow: "#define N 2"})
    assert build(project)["m.c"].why.startswith("input-appeared")
    assert value(project) == 2


def test_has_include_finds_a_header_and_loses_it(project):
    test = '#if __has_include("n.h")\n#define N 2\n#else\n#define N 1\n#endif'
    one_module(project, source("N", test), **{"n.h": ""})
    settle(project, 2)
    (project / "n.h").unlink()
    assert build(project)["m.c"].why == "input-removed (n.h)"
    assert value(project) == 1
    project.write({"n.h": "/* back */"})
    assert build(project)["m.c"].why == "input-appeared (n.h)"
    assert value(project) == 2


def test_link_to_a_system_folder_is_retargeted(project):
    """GCC opens a system header by its real path, if that is shorter."""
    headers = {"1/n.h": "#define N 1", "2/n.h": "#define N 2"}
    flags = 'extra_compile_args=["-isystem", os.path.abspath("a_long_link")]'
    one_module(project, source("N", "#include <n.h>"), flags, **headers)
    (project / "a_long_link").symlink_to("1")
    settle(project, 1)
    (project / "a_long_link").unlink()
    (project / "a_long_link").symlink_to("2")
    build(project)
    assert value(project) == 2


def test_incbin(project):
    data = r'__asm__(".data\n.hidden blob\nblob: .incbin \"blob.bin\"\n.text"); extern char blob[];'
    one_module(project, source("blob[0]", data), **{"blob.bin": b"\1"})
    settle(project, 1)
    project.write({"blob.bin": b"\2"})
    assert build(project)["m.c"].why == "input-changed (blob.bin)"
    assert value(project) == 2


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("macro", ["__DATE__", "__TIME__", "__TIMESTAMP__", "JOIN(__TI, ME__)"])
def test_time_macros_are_never_reused(project, compiler, macro):
    project.env["CC"] = compiler
    one_module(project, f"#define JOIN(a, b) a##b\nconst char* value(void) {{ return {macro}; }}")
    assert build(project)["m.c"].not_kept == "clock"
    assert build(project)["m.c"].verb == "compiled"


def test_date_follows_source_date_epoch(project):
    project.env["CC"] = "gcc"
    one_module(project, "/* __TIME__ */ const char* value(void) { return __DATE__; }")
    for epoch, verb, date in [
        (0, "compiled", b"Jan  1 1970"),
        (0, "reused", b"Jan  1 1970"),
        (86400, "compiled", b"Jan  2 1970"),
    ]:
        assert build(project, env={"SOURCE_DATE_EPOCH": epoch})["m.c"].verb == verb
        assert value(project, kind=ctypes.c_char_p) == date


@pytest.mark.parametrize("linker", ["bfd", "gold"])
def test_changed_archive_named_only_by_l(project, linker):
    def make_archive(folder, number):
        project.write({f"{folder}/n.c": f"int n(void) {{ return {number}; }}"})
        project.run("gcc", "-fPIC", "-c", f"{folder}/n.c", "-o", f"{folder}/n.o")
        project.run("ar", "rcs", f"{folder}/libn.a", f"{folder}/n.o")

    project.env["LDFLAGS"] = f"-fuse-ld={linker}"
    one_module(project, source("n()", "int n(void);"), 'libraries=["n"], library_dirs=["a", "b"]')
    make_archive("b", 1)
    settle(project, 1)
    make_archive("b", 2)
    steps = build(project)
    assert (steps["m.c"].verb, steps["m"].why) == ("reused", "input-changed (b/libn.a)")
    assert value(project) == 2
    make_archive("a", 3)
    assert build(project)["m"].verb == "linked"
    assert value(project) == 3


@pytest.mark.parametrize("edited", ["m.c", "n.h"])
def test_file_edited_during_its_compile(project, edited):
    one_module(project, source("N + 1", '#include "n.h"'), **{"n.h": "#define N 1"})
    # The assembler waits for this file, after the compiler has read the others.
    os.mkfifo(project / "gate.s")
    project.write({"m.c": (project / "m.c").read_text() + '__asm__(".include \\"gate.s\\"");'})
    project.env["CC"] = "gcc"
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        building = pool.submit(build, project, "-j1")
        with open(project / "gate.s", "w"):
            (project / edited).write_text((project / edited).read_text().replace("1", "2"))
        # It opens the file twice, and may come to the second time only now.
        while not concurrent.futures.wait([building], 0.05).done:
            os.close(os.open(project / "gate.s", os.O_RDWR))
        assert building.result()["m.c"].not_kept.startswith("changed-while-running")
    assert value(project) == 2
    (project / "gate.s").unlink()
    assert build(project.write({"gate.s": ""}))["m.c"].verb == "compiled"
    assert value(project) == 3


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_copy_of_a_header_becomes_a_link_to_it(project, compiler):
    project.env["CC"] = compiler
    headers = dict.fromkeys(["a.h", "b.h"], "#pragma once\n+1\n")
    one_module(project, source('0\n#include "a.h"\n#include "b.h"\n'), **headers)
    os.utime(project / "b.h", (1, 1))
    settle(project, 2)
    (project / "b.h").unlink()
    (project / "b.h").symlink_to("a.h")
    assert build(project)["m.c"].why.startswith("input-changed")
    assert value(project) == 1


def twin_of(project):
    twin = Project(project.scratch / "another place")
    shutil.copytree(project.path, twin.path, dirs_exist_ok=True, symlinks=True)
    twin.cache, twin.env = project.cache, project.env
    return twin


@pytest.mark.parametrize("options", [(), ("--portable-paths",)])
def test_two_trees_that_differ_in_one_header(project, options):
    folders = 'include_dirs=[os.path.abspath("include")]'
    one_module(project, source("N", "#include <n.h>"), folders, **{"include/n.h": "#define N 1"})
    twin = twin_of(project)
    rewrite_keeping_times(twin / "include/n.h", "#define N 2")
    settle(project, 1, *options)
    assert build(twin, *options)["m.c"].verb == "compiled"
    assert value(twin) == 2


def test_macro_whose_value_is_the_build_folder(project):
    macro = """define_macros=[("FOLDER", f'"{os.getcwd()}"')]"""
    one_module(project, "const char* value(void) { return FOLDER; }", macro)
    for tree in (project, twin_of(project)):
        assert build(tree, "--portable-paths")["m.c"].verb == "compiled"
        assert value(tree, kind=ctypes.c_char_p) == os.fsencode(tree.path)


def test_source_that_spells_out_the_first_tree(project):
    one_module(project, source("N", f'#include "{project.path}/n.h"'), **{"n.h": "#define N 1"})
    twin = twin_of(project)
    settle(project, 1, "--portable-paths")
    project.write({"n.h": "#define N 2"})
    build(twin, "--portable-paths")
    assert value(twin) == 2


@pytest.mark.parametrize(("named", "verb"), [("tree", "reused"), ("venv", "compiled")])
def test_a_source_is_tied_only_to_the_folders_that_it_names(project, named, verb):
    first, second = (new_venv(project, name) for name in ("first", "second"))
    folder = project.path if named == "tree" else first.parents[1]
    one_module(project, source("1", f"// {folder}/n.h"))
    for python in first, second:
        shutil.rmtree(project / "build", ignore_errors=True)
        steps = build(project, "--portable-paths", f"--python={python}")
    assert steps["m.c"].verb == verb


def test_source_that_reaches_an_environment_through_the_trees_name(project):
    macros = f"#define ROOT {project.path}\n#define S(x) #x\n#define X(x) S(x)\n"
    one_module(project, source("N", macros + "#include X(ROOT/.one/n.h)"))
    first, second = (new_venv(project, project / name) for name in (".one", ".two"))
    project.write({".one/n.h": "#define N 1", ".two/n.h": "#define N 1"})
    build(project, "--portable-paths", f"--python={first}")
    project.write({".one/n.h": "#define N 2"})
    build(project, "--portable-paths", f"--python={second}")
    assert value(project) == 2


def test_an_object_that_includes_python_h_serves_another_venv_until_that_has_the_header(project):
    one_module(project, source("N", "#include <Python.h>\n#include <n.h>"))
    project.write({"late/n.h": "#define N 1"}).env["C_INCLUDE_PATH"] = project / "late"
    pythons = [new_venv(project, name) for name in ("first", "second", "third")]
    for python in pythons:
        (python.parents[1] / "include").mkdir(exist_ok=True)
    (pythons[2].parents[1] / "include/n.h").write_text("#define N 3")
    seen = [
        (build(project, f"--python={python}")["m.c"].verb, value(project))
        for python in (*pythons, pythons[0])
    ]
    assert seen == [("compiled", 1), ("reused", 1), ("compiled", 3), ("reused", 1)]


def test_debug_information_names_the_folder_unless_paths_are_portable(project):
    setup = script('[Extension("m", [os.path.abspath("m.c")], extra_compile_args=["-g"])]')
    project.write({"setup.py": setup, "m.c": "const char* value(void) { return __FILE__; }"})
    twin = twin_of(project)
    for tree in (project, twin):
        assert {step.verb for step in build(tree).values()} == {"compiled", "linked"}
        assert os.fsencode(tree.path) in module_file(tree).read_bytes()

    build(project, "--portable-paths")
    assert {step.verb for step in build(twin, "--portable-paths").values()} == {"reused"}
    assert value(twin, kind=ctypes.c_char_p) == b"./m.c"
    reused = module_file(twin).read_bytes()
    assert os.fsencode(project.scratch) not in reused
    build(twin, "--portable-paths", "--no-cache")
    assert module_file(twin).read_bytes() == reused


def test_portable_paths_leave_an_existing_map_alone(project):
    setup = script('[Extension("m", [os.path.abspath("m.c")])]')
    project.write({"setup.py": setup, "m.c": "const char* value(void) { return __FILE__; }"})
    project.env["CPPFLAGS"] = f"-ffile-prefix-map={project.scratch}=/mine"
    for tree in (project, twin_of(project)):
        build(tree, "--portable-paths")
        expected = f"/mine/{tree.path.relative_to(project.scratch)}/m.c"
        assert value(tree, kind=ctypes.c_char_p).decode() == expected


def test_deleted_source_is_an_error_and_not_a_hit(project):
    one_module(project, source("1"))
    settle(project, 1)
    (project / "m.c").unlink()
    assert "m.c" in project.pyext("setup.py", "build_ext", status=1).stderr


def test_header_that_is_written_just_before_its_compile(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                for number in range(1, 6):
                    write("n.h", f"#define N {number}")
                    extension.name = f"m{number}"
                    super().build_extension(extension)
    """
    setup = script('[Extension("m", ["m.c"])]', code)
    project.write({"setup.py": setup, "m.c": source("N", '#include "n.h"'), "n.h": ""})
    for _ in range(2):
        build(project)
        assert [value(project, f"m{number}") for number in range(1, 6)] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("place", ["flags", "wrapper", "nowhere"])
def test_march_native_follows_the_processor(project, place):
    one_module(project, source("7")).write({"../cpuinfo": "model : 1\nflags : fpu sse2\n"})
    if place == "flags":
        project.env["CPPFLAGS"] = "-march=native"
    elif place == "wrapper":
        project.env["CC"] = program(project, "cc", '#!/bin/sh\nexec gcc -march=native "$@"')
    assert [steps(build_with_mounts(project))["m.c"].verb for _ in "12"] == ["compiled", "reused"]
    moved = build_with_mounts(project, "--ro-bind", project.scratch / "cpuinfo", "/proc/cpuinfo")
    expected = "cached" if place == "nowhere" else "program-changed (processor)"
    assert steps(moved)["m.c"].why == expected
