"""A small header under torch's name stands for the real one, which takes minutes."""

import shutil

import pytest

from harness.native import build, module_file, script, value

HEADER = """
    #pragma once
    #include "scale.h"
    template <typename T> struct Box { T item; T scaled() const { return item * SCALE; } };
"""
BODY = "{ return Box<int>{7}.scaled(); }"


def operators(
    project, count, flags=("-g",), opening="// An operator.\n#include <torch/extension.h>"
):
    files = {
        f"s{number}.cpp": f'{opening}\nextern "C" int {name}() {BODY}\n'
        for number, name in enumerate(["value", *(f"f{n}" for n in range(1, count))])
    }
    options = f'include_dirs=["include"], extra_compile_args={list(flags)}'
    project.env |= {"CC": "gcc", "CXX": "g++"}
    return project.write(
        {
            "setup.py": script(f'[Extension("m", {list(files)}, {options})]'),
            "include/torch/extension.h": HEADER,
            "include/torch/scale.h": "#define SCALE 2",
            **files,
        }
    )


def made_header(steps):
    return "<torch/extension.h>" in steps


def test_header_is_made_once_kept_and_never_stale(project):
    operators(project, 6, ["-H"])
    assert made_header(build(project))
    assert value(project) == 14

    project.write({"s1.cpp": "#include <torch/extension.h>\nint edited;\n"})
    result = project.pyext("--explain", "setup.py", "build_ext", "-b", "out", "-t", "objects")
    assert "1 compiled, 5 reused" in result.stderr
    assert "precompiled <" not in result.stderr
    assert "! /precompiled/pyext-opening.h.gch" in result.stderr
    assert ".pyext" not in result.stderr

    project.write({"include/torch/scale.h": "#define SCALE 3"})
    steps = build(project)
    assert steps["<torch/extension.h>"].why == "input-changed (include/torch/scale.h)"
    assert steps["s0.cpp"].why == "input-changed (include/torch/scale.h)"
    assert value(project) == 21


def test_bytes_depend_on_neither_jobs_nor_cache(project):
    operators(project, 5)
    modules = set()
    for options in (["-j1"], ["-j4", "--no-cache"]):
        assert made_header(build(project, *options))
        modules.add(module_file(project).read_bytes())
    assert len(modules) == 1


def test_code_is_the_same_without_a_header(project):
    operators(project, 6, ["-g0", "-MMD"], '#include "common.h"')
    project.write({"common.h": "#pragma once\n#include <torch/extension.h>\n"})
    assert made_header(build(project))
    with_header = module_file(project).read_bytes()
    rules = (project / "objects/s0.d").read_text().replace("\\\n", "").split()
    assert not made_header(build(project, "--no-pch"))
    assert module_file(project).read_bytes() == with_header
    assert set(rules) == set((project / "objects/s0.d").read_text().replace("\\\n", "").split())


@pytest.mark.parametrize(
    ("count", "opening"),
    [(4, "#include <torch/extension.h>"), (6, "#define EARLY\n#include <torch/extension.h>")],
    ids=["too few sources", "a macro comes first"],
)
def test_no_header_where_it_would_not_pay_or_not_be_safe(project, count, opening):
    assert not made_header(build(operators(project, count, opening=opening)))


def test_damaged_header_is_made_again(project):
    build(operators(project, 6))
    outputs = project.cache.glob("results-v1/outputs/*/*")
    largest = max(outputs, key=lambda file: file.stat().st_size)
    shutil.copyfile(project / "s0.cpp", largest)
    project.write({"s1.cpp": "#include <torch/extension.h>\nint edited;\n"})
    assert build(project)["<torch/extension.h>"].why == "damaged-entry"
    assert value(project) == 14
