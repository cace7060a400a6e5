"""A source that reads nothing of Python's is compiled once for all Pythons."""

import os
import shutil

import pytest

from harness.environment import PYTHON, base_pythons
from harness.machines import machine
from harness.native import build, needs, script, source, value

CODE = """
    class Build(build_ext):
        def finalize_options(self):
            super().finalize_options()
            self.include_dirs = [os.environ["PYTHON_HEADERS"], "later"]
"""


@pytest.fixture
def pythons(project):
    """Variables that give the build the headers of one of two Pythons."""
    for minor in (1, 2):
        project.write({f"../include/python3.{minor}/Python.h": f"#define MINOR {minor}\n"})
    folders = [project.scratch / f"include/python3.{minor}" for minor in (1, 2)]
    project.write({"setup.py": script('[Extension("m", ["m.c"])]', CODE)})
    return [{"PYTHON_HEADERS": folder} for folder in folders]


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=needs("clang"))])
def test_two_real_pythons(project, compiler):
    others = [each for each in base_pythons() if each.resolve() != PYTHON.resolve()]
    if not others:
        pytest.skip("there is one Python; scripts/setup --all adds more")
    files = {"plain.c": source("INT8_MAX", "#include <stdint.h>"), "m.c": "#include <Python.h>\n"}
    project.write({"setup.py": script('[Extension("m", ["m.c", "plain.c"])]'), **files})
    project.env = {"CC": compiler, "CFLAGS": "-g -O2"}
    first = machine(project, "first")
    second = machine(project.use_python(others[-1]), "second")
    second.cache = first.cache
    build(first)
    found = build(second)
    assert (found["plain.c"].why, found["m.c"].why) == ("cached", "python-changed")
    reused = (second / "objects/plain.o").read_bytes()
    build(second, "--no-cache")
    assert (second / "objects/plain.o").read_bytes() == reused


def test_each_python_keeps_its_own_result_of_a_source_that_reads_it(project, pythons):
    project.write({"m.c": source("MINOR", "#include <Python.h>")})
    for minor, why in (1, "first-build"), (2, "python-changed"), (1, "cached"), (2, "cached"):
        assert build(project, env=pythons[minor - 1])["m.c"].why == why
        assert value(project) == minor


HAS_IT = "#if __has_include(<{0}>)\n#define N 2\n#else\n#define N 1\n#endif"


@pytest.mark.parametrize("before", ["#include <n.h>", HAS_IT.format("new/n.h")])
def test_a_header_that_only_the_other_python_has(project, pythons, before):
    project.write({"m.c": source("N", before), "later/n.h": "#define N 1\n"})
    build(project, env=pythons[0])
    assert build(project, env=pythons[1])["m.c"].why == "cached"
    project.write({f"../include/python3.2/{name}": "#define N 2\n" for name in ("n.h", "new/n.h")})
    assert build(project, env=pythons[1])["m.c"].why.startswith("input-appeared")
    assert value(project) == 2


def test_a_header_that_is_only_asked_about(project, pythons):
    project.write({"m.c": source("N", HAS_IT.format("old.h")), "../include/python3.1/old.h": ""})
    build(project, env=pythons[0])
    build(project, env=pythons[1])
    assert value(project) == 1


@pytest.mark.parametrize("spelling", ["python3.1", "link"])
def test_a_folder_that_the_compiler_drops_as_a_duplicate(project, pythons, spelling):
    """As a system folder, the first Python's is searched after `later`; the second's is not."""
    include = project.scratch / "include"
    os.symlink("python3.1", include / "link")
    project.write({"m.c": source("N", "#include <n.h>"), "later/n.h": "#define N 1\n"})
    project.write({"../include/python3.2/n.h": "#define N 2\n"})
    project.env["C_INCLUDE_PATH"] = include / spelling
    for minor in (1, 2):
        build(project, env=pythons[minor - 1])
        assert value(project) == minor


def test_the_first_python_need_not_be_installed(project, pythons):
    project.write({"m.c": source("1", "#include <stdint.h>")})
    build(project, env=pythons[0])
    shutil.rmtree(pythons[0]["PYTHON_HEADERS"])
    assert build(project, env=pythons[1])["m.c"].why == "cached"
