"""The headers of compat/c_api by themselves, on every Python that the machine has."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from harness.environment import (
    DEV_HOME,
    FIXTURES,
    ROOT,
    base_python,
    base_pythons,
    layer,
    version_of,
)

HEADERS = ROOT / "compat/c_api"
SOURCES = FIXTURES / "removed_api"
REMOVALS = (ROOT / "src/repair/removed_api.inc").read_text()
RESTORING = ("-DPYEXT_C_API", f"-I{HEADERS}/python", f"-idirafter{HEADERS}/moved")


def python_of(minor):
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    found = [
        *pyenv.glob(f"versions/3.{minor}.*/bin/python3"),
        *DEV_HOME.glob(f"conda-3.{minor}/bin/python"),
    ]
    found += [python for python in base_pythons() if version_of(python) == f"3.{minor}"]
    return (
        found[0] if found else pytest.skip(f"neither pyenv nor scripts/setup has Python 3.{minor}")
    )


def output_of(*argv, **options):
    done = subprocess.run([*map(str, argv)], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def include_flag(python):
    return "-I" + output_of(python, "-c", "import sysconfig; print(sysconfig.get_path('include'))")


def value_in(folder, python, module, expression, *flags, compiler=("gcc",), path=""):
    """Builds a module of the fixture, and gives what `expression` prints."""
    strict = ["-Werror=implicit-function-declaration", "-Werror=incompatible-pointer-types"]
    source, output = SOURCES / f"{module}.c", folder / f"{module}.so"
    output_of(
        *compiler, "-shared", "-fPIC", *strict, *flags, include_flag(python), source, "-o", output
    )
    variables = {"PYTHONMALLOC": "debug", "PYTHONPATH": str(path)}
    code = f"from {module} import *; print(ascii({expression}))"
    return output_of(python, "-Wignore", "-c", code, cwd=folder, env=variables)


def restored(library):
    rows = re.findall(rf"\{{{library}, \d+, restored,([^}}]*)", REMOVALS)
    return re.findall(r"[\w./]+", " ".join(rows))


@pytest.mark.parametrize("minor", range(10, 16))
def test_each_restored_name_has_its_value(tmp_path, minor):
    result = value_in(tmp_path, python_of(minor), "values", "faults()", *RESTORING)
    assert re.fullmatch(r"\(1\d\d, \[\]\)", result)


@pytest.mark.parametrize("minor", [7, 8, 9, 10, 11, 12, 14])
def test_those_are_the_values_of_the_last_python_with_the_name(tmp_path, minor):
    assert re.fullmatch(
        r"\([1-9]\d*, \[\]\)", value_in(tmp_path, python_of(minor), "values", "faults()")
    )


def test_no_restored_name_is_without_a_check():
    checked = set(re.findall(r"\w+", (SOURCES / "values.c").read_text()))
    names = {name for name in restored("python") if not name.endswith(".h")}
    assert len(names) > 150
    assert names - checked == set()


@pytest.mark.parametrize("minor", range(10, 16))
@pytest.mark.parametrize(
    "language", [["c", "-std=c11"], ["c++"], ["c", "-DPy_LIMITED_API=0x030A0000"]]
)
def test_moved_headers_and_strict_flags(minor, language):
    moved = ["Python.h", *(name for name in restored("python") if name.endswith(".h"))]
    flags = ["-DPYEXT_FORMATS", *RESTORING, "-Wall", "-Wextra", "-pedantic", "-Werror"]
    code = "".join(f"#include <{name}>\n" for name in moved)
    output_of(
        "gcc",
        "-fsyntax-only",
        *flags,
        include_flag(python_of(minor)),
        "-x",
        *language,
        "-",
        input=code,
    )


@pytest.mark.parametrize("minor", [7, *range(10, 16)])
def test_macros_of_pyconfig_are_as_in_python_3_7(minor):
    names = re.findall(r"#define (\w+)", (HEADERS / "python/pyext/configuration.h").read_text())
    assert "HAVE_STDARG_PROTOTYPES" in names
    flags = [*(() if minor == 7 else RESTORING), include_flag(python_of(minor))]
    macros = output_of("gcc", "-E", "-dM", *flags, "-", input="#include <Python.h>").splitlines()
    assert {f"#define {name} 1" for name in names} <= set(macros)


FORMATS = r"""tuple([], (1, 'ab')), tuple([], (1, 'ab'), 'wxyz'), keywords(text='\xe9'),
    wide('\xe9', 'a\0b', None), none()"""
FORMATTED = (
    r"((1, b'ab', 'def', 4, 5, 0.5), (1, b'ab', 'wxyz', 4, 5, 0.5),"
    r" (1, 2, 3, 4, 6, b'\xc3\xa9', 'all'), ('\xe9', 'a\x00b', 7, 1), None)"
)


@pytest.mark.parametrize("minor", range(9, 16))
@pytest.mark.parametrize("compiler", [("gcc", "-O1"), ("g++", "-xc++")])
def test_formats_mean_what_they_did_in_python_3_9(tmp_path, minor, compiler):
    flags = [] if minor == 9 else ["-DPYEXT_FORMATS", *RESTORING]
    assert (
        value_in(tmp_path, python_of(minor), "formats", f"({FORMATS})", *flags, compiler=compiler)
        == FORMATTED
    )


@pytest.fixture
def numpys():
    """Each numpy's folder, and the flags that give its headers."""
    python = base_python("3.11")
    old, new = layer("numpy==1.26.4", python), layer("numpy", python)
    new_flags = [f"-I{HEADERS}/numpy", f"-I{new}/numpy/_core/include"]
    return python, [(old, [f"-I{old}/numpy/core/include"]), (new, new_flags)]


def test_numpys_functions_give_what_they_did_in_numpy_1(tmp_path, numpys):
    python, both = numpys
    call = "describe(__import__('numpy').array([[1.5, 2], [3, 4]]))"
    old, new = (
        value_in(tmp_path, python, "arrays", call, *flags, path=path) for path, flags in both
    )
    assert new == old
    assert old.endswith("(2, 2, 16, 8, 0), (12, 8, 4, 1, 1), (1.5, 'float64', 1, 1), (1, 0, 1))")


def test_numpys_constants_have_the_values_of_numpy_1(tmp_path, numpys):
    python, both = numpys
    called = set(re.findall(r"(\w+)\(", (SOURCES / "arrays.c").read_text()))
    types = {
        "PyArray_ORDER",
        "PyArray_SCALARKIND",
        "PyArray_SORTKIND",
        "PyArray_UCS4",
    }

    def use(name):
        if name in types:
            return f"sizeof({name})"
        if name in {"PyArray_TYPECHAR", "PyArray_TYPES"}:
            return f"sizeof(enum {name})"
        if name.startswith("PyDescr_") and name != "PyDescr_HASFIELDS":
            return "+".join(f"(dtype.type_num = {n}, {name}(&dtype)) * {2**n}" for n in range(21))
        return {
            "NPY_AO": "__builtin_offsetof(NPY_AO, flags)",
            "NPY_MAX": "NPY_MAX(1, 2)",
            "NPY_MIN": "NPY_MIN(1, 2)",
            "PyDescr_HASFIELDS": "PyDescr_HASFIELDS(&plain.d)",
        }.get(name, name)

    headers = [name for name in restored("numpy") if name.endswith(".h")]
    names = [name for name in restored("numpy") if name not in called and name not in headers]
    code = "".join(f"#include <{name}>\n" for name in ["numpy/arrayobject.h", *headers])
    code += "static PyArray_Descr dtype; static struct { PyArray_Descr d; char c[99]; } plain;"
    code += "int main(void) {\n"
    code += "".join(f'printf("{name} %g\\n", (double)({use(name)}));\n' for name in names) + "}"
    values = []
    for _, flags in both:
        unused = ["-ffunction-sections", "-Wl,--gc-sections"]
        output_of(
            "gcc",
            *unused,
            *flags,
            include_flag(python),
            "-xc",
            "-",
            "-o",
            tmp_path / "show",
            input=code,
        )
        values.append(output_of(tmp_path / "show").splitlines())
    assert values[1] == values[0]
    assert {"PyArray_DOUBLE 12", "NPY_IN_ARRAY 257"} <= set(values[0])
