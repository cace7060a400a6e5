"""C++ gets a private runtime where the tag needs one, unless its objects cross into a library."""

import uuid

import pytest

from harness.releases import NATIVE, expecting, module, readelf, refusal, release, script

LIBRARY_USE = """
#include <iostream>
#include <regex>
#include <sstream>
static std::string use() {
    std::ostringstream text;
    try {
        std::regex broken("(");
    } catch (const std::regex_error&) {
        text << "caught " << 1.5 << ' ' << 42;
    }
    std::cout << text.str() << std::endl;
    return std::regex_replace(text.str(), std::regex("[[:digit:]]+"), "n");
}
"""
USER = {
    "demo.cpp": module(LIBRARY_USE, "return PyUnicode_FromString(use().c_str());"),
    "setup.py": script(sources="'demo.cpp'"),
}
ANSWER = "caught n.n n"


@pytest.mark.parametrize("neighbour", ["numpy", pytest.param("torch", marks=pytest.mark.slow)])
def test_a_private_runtime_works_beside_a_shared_one(project, neighbour):
    release(project.write(USER), *expecting(ANSWER))
    assert "libstdc++" not in readelf(project, "--dynamic")
    assert "__cxa_throw" not in readelf(project, "--dyn-syms")
    assert project.wheel().stat().st_size < 1_000_000
    project.layers = [neighbour]
    shared = "import ctypes; ctypes.CDLL('libstdc++.so.6', ctypes.RTLD_GLOBAL)"
    for imports in f"{shared}; import {neighbour}, demo", f"import demo, {neighbour}":
        code = f"{imports}; print({neighbour}.ones(2).sum(), demo.answer())"
        assert project.run_from_wheel(code).endswith(ANSWER)


def test_vector_functions_of_glibc_are_no_objects(project):
    if NATIVE != "x86_64":
        pytest.skip("glibc 2.28 has them only for x86_64")
    vector = 'extern "C" void _ZGVeN8v_sin();\nvoid (*kept)() = _ZGVeN8v_sin;\n#include <iostream>'
    setup = script("libraries=['mvec']", sources="'demo.cpp'")
    release(project.write({"demo.cpp": module(vector), "setup.py": setup}), "--manylinux=2_28")
    assert "libstdc++" not in readelf(project, "--dynamic")


def test_a_precompiled_header_is_the_builds_own(project):
    sources = {f"part{each}.cpp": "#include <torch/extension.h>\n" for each in range(5)}
    files = {"torch/extension.h": f"// {uuid.uuid4()}\n", "MANIFEST.in": "graft torch"}
    setup = script("include_dirs=['.']", sources=f"'demo.c', *{list(sources)}")
    result = release(project.write(sources | files | {"setup.py": setup}), "--explain")
    assert "precompiled" in result.stderr


def test_old_symbols_keep_the_shared_runtime(project):
    body = "static long* kept = new long(42); return PyLong_FromLong(*kept);"
    release(project.write(USER | {"demo.cpp": module(body=body)}), *expecting(42))
    assert "libstdc++" in readelf(project, "--dynamic")


def test_objects_that_cross_keep_the_shared_runtime(project):
    before = "#include <iostream>\n#include <fmt/format.h>"
    body = 'return PyUnicode_FromString(fmt::format("{}", 42).c_str());'
    setup = script("libraries=['fmt']", sources="'demo.cpp'")
    project.write({"demo.cpp": module(before, body), "setup.py": setup})
    assert "exchanges C++ objects" in refusal(project, "--libraries=fmt 11.*", "--manylinux=2_28")
    result = release(project, "--libraries=fmt 11.*", *expecting("42"))
    assert "so it keeps the shared libstdc++" in result.stderr
    assert "libstdc++" in readelf(project, "--dynamic")
