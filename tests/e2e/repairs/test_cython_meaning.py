"""A source that pyext translates does what it did under Cython 0.29, which is the oracle here."""

import shutil

import pytest

from harness.c_projects import write_script
from harness.environment import minor_version
from harness.frontends import build_system
from harness.repairs import build, last_lines, repairs_in

OLD = "Cython==0.29.37"
needs_0_29 = pytest.mark.skipif(minor_version() > 12, reason="Cython 0.29 ends with Python 3.12")
CYTHONIZE = "from Cython.Build import cythonize\nsetup(name='p', ext_modules=cythonize('m.pyx'))"
FROM_C = "setup(name='p', ext_modules=[Extension('m', ['m.c'])])"
SOURCE = '''
    from typing import Dict, List, Optional
    def whole(x: int): return x * 2
    def real(x: float, y: float = None): return x, y
    def listed(x: list): return x
    def generic(x: List[int], y: Optional[str], z: List, w: Dict[str, int]): return x, y, z, w
    def sized(x: Py_ssize_t, y: double): return x, y
    def returned(x) -> int: return x
    def local(x):
        y: int = x
        return y
    def ratio(int a, int b): return a / b
    def floor(int a, int b): return a // b, a % b
    def power(int a, int b): return a ** b
    def product(int a, int b): return a * b
    def inferred(int a):
        b = 2147483647
        return b * b * b * a
    def one(x):
        """Documented."""
        return x
    def leaked():
        x = 'outer'
        [x for x in 'ab']
        return x
    def stopped():
        yield 1
        raise StopIteration
    cdef int fails(): raise ValueError
    def swallowed(): return fails()
    cdef class Number:
        cdef public int __secret
        def __add__(left, right): return type(left).__name__
        def __hidden(self): return 1
'''
QUESTIONS = """
    import m
    class Holder: function = m.one
    for question in '''
        m.whole(2.5); m.real(1, 'y'); m.listed(None); m.listed(()); m.generic((), 1, (), ());
        m.sized(1, 2); m.sized('1', 2); m.returned(2.5); m.local(2.5); m.ratio(7, 2);
        m.floor(-7, 2); m.power(2, -1); m.product(2**20, 2**20); m.inferred(1); m.one(x=1);
        m.one.__doc__.split(); Holder().function(1); m.leaked(); list(m.stopped()); m.swallowed();
        1 + m.Number(); m.Number().__secret; m.Number().__hidden()
    '''.split(';'):
        try:
            print(question.strip(), '=', repr(eval(question.strip())))
        except Exception as error:
            print(question.strip(), 'raises', type(error).__name__)
"""


@pytest.fixture(autouse=True)
def with_cython(project):
    project.layers, project.env = ["cython"], {"CFLAGS": "-O0 -DNDEBUG"}


def answers_under_0_29(project, directives=""):
    """Leaves its C in the project."""
    write_script(project, FROM_C).write({"m.pyx": SOURCE})
    project.layers = [OLD]
    project.run(project.python, "-m", "cython", *directives.split(), "m.pyx")
    project.setuptools("setup.py", "bdist_wheel")
    answers = project.run_from_wheel(QUESTIONS)
    for folder in "dist", "build":
        shutil.rmtree(project / folder)
    project.layers = ["cython"]
    return answers.splitlines()


@needs_0_29
@pytest.mark.parametrize(
    "directives",
    [
        "",
        "-3 -X embedsignature=True,overflowcheck=True,always_allow_keywords=True",
        "-X cdivision=True,binding=True,infer_types=True",
    ],
)
def test_shipped_c_is_made_again_with_the_directives_that_it_shows(sdist, directives):
    expected = answers_under_0_29(sdist, directives)
    with open(sdist / "m.c", "a") as shipped:
        shipped.write("#error Too old for this Python.\n")
    with open(sdist / "setup.py", "a") as script:
        script.write("\n# Never set cdivision=True or language_level=3.\n")
    assert "stale-cython" in repairs_in(build(sdist))
    assert sdist.run_from_wheel(QUESTIONS).splitlines() == expected


@needs_0_29
def test_the_script_s_own_call_keeps_its_directives(sdist):
    expected = answers_under_0_29(sdist, "-X binding=True,cdivision=True")
    script = """
        from Cython.Build import cythonize
        from Cython.Compiler.Options import get_directive_defaults
        get_directive_defaults()['binding'] = True
        setup(name='p', ext_modules=cythonize('m.pyx', compiler_directives={'cdivision': True}))
    """
    write_script(sdist, script)
    with open(sdist / "m.pyx", "a") as source:
        source.write("def old(): print 'statement'\n")
    assert repairs_in(build(sdist)) == ["cython-0.29"]
    assert sdist.run_from_wheel(QUESTIONS).splitlines() == expected


@needs_0_29
@pytest.mark.parametrize("is_shipped", [True, False])
def test_an_included_file_is_not_taken_for_the_source(sdist, is_shipped):
    write_script(sdist, FROM_C).write(
        {
            "m.pyx": "include 'part.pyx'\nvalue = part() + 1",
            "part.pyx": "def part(): return int('6')",
        }
    )
    sdist.layers = [OLD]
    sdist.run(sdist.python, "-m", "cython", "m.pyx")
    sdist.layers = ["cython"]
    with open(sdist / "m.c", "a") as shipped:
        shipped.write("#error Too old for this Python.\n")
    if is_shipped:
        build(sdist)
        assert sdist.run_from_wheel("import m; print(m.value)") == "7"
    else:
        sdist.write({"m.pyx": "value = 'another module of that name'"})
        assert "stale-cython" not in repairs_in(build(sdist, status=1))


def project_with_an_old_name(project, *requirements):
    files = {"PKG-INFO": "Metadata-Version: 2.1\nName: p\nVersion: 0.0.0\n"}
    files["m.pyx"] = """
        from cpython.int cimport PyInt_AsLong
        cdef int check(): raise ValueError
        try:
            value = check()
        except ValueError:
            value = 'raised'
        value = value, PyInt_AsLong(7) / 2
    """
    files["pyproject.toml"] = build_system(*requirements)
    return write_script(project, CYTHONIZE).write(files)


@pytest.mark.parametrize(
    ("requirement", "repairs", "value"),
    [
        ("Cython>=3.0", ["cython-names"], "('raised', 3.5)"),
        ("Cython>=0.29,<3", ["cython-0.29", "cython-names"], "(0, 3)"),
    ],
)
def test_the_project_s_requirement_decides_the_defaults(project, requirement, repairs, value):
    assert repairs_in(build(project_with_an_old_name(project, requirement))) == repairs
    assert project.run_from_wheel("import m; print(m.value)") == value


def test_a_source_with_two_meanings_is_refused(project):
    lines = last_lines(build(project_with_an_old_name(project, "Cython"), status=1))
    assert "nothing shows whether this was written for Cython 0.29 or for 3.0" in lines[0]
    assert lines[2].strip() == "The two would differ in: exceptions, division."


def test_a_source_with_one_meaning_needs_no_sign(project):
    project_with_an_old_name(project, "Cython")
    project.write({"m.pyx": "from cpython.int cimport PyInt_AsLong\nvalue = PyInt_AsLong(7)"})
    assert repairs_in(build(project)) == ["cython-names"]


@pytest.mark.parametrize("code", ["def f((:", "cdef int value = absent"])
@pytest.mark.parametrize("options", [(), ("--repair",)], ids=str)
def test_a_typo_is_not_blamed_on_cython_3(project, code, options):
    result = build(write_script(project, CYTHONIZE).write({"m.pyx": code}), *options, status=1)
    assert "m.pyx:1" in result.stderr
    assert "0.29" not in result.stderr and "cython-names" not in result.stderr
