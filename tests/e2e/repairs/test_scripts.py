"""Scripts written for an older Python, setuptools or pip."""

import textwrap

import pytest

from harness import read_wheel
from harness.environment import minor_version
from harness.repairs import build, metadata_of, repairs_in

SETUP = "\nfrom setuptools import setup\nsetup(name='p', version=version, py_modules=['about'])\n"
# For each case: the repair, the Python from which it is needed, and code that sets `version`.
OLD_PYTHON = {
    "imp": ("removed-module", 12, "import imp\nversion = imp.load_source('a', 'about.py').v"),
    "pipes": ("removed-module", 13, "import pipes\nversion = pipes.quote('2.5')"),
    "readfp": (
        "configparser",
        12,
        """
        import configparser, io
        parser = configparser.SafeConfigParser()
        parser.readfp(io.StringIO('[a]\\nv=2.5'))
        version = parser.get('a', 'v')
        """,
    ),
    "Mapping": ("collections", 10, "from collections import Mapping\nversion = '2.5'"),
    "ast.Str": (
        "ast",
        14,
        """
        import ast
        node = ast.parse(open('about.py').read()).body[0].value
        version = isinstance(node, ast.Str) and not isinstance(node, ast.Num) and node.s
        """,
    ),
    "exec": (
        "exec-locals",
        13,
        "def get():\n    exec(open('about.py').read())\n    return locals()['v']\nversion = get()",
    ),
    "getargspec": (
        "inspect",
        11,
        "import inspect\nversion = inspect.getargspec(lambda v='2.5': 0).defaults[0]",
    ),
    "dist": ("platform", 10, "import platform\nversion = len(platform.dist()) - 0.5"),
    "ImpImporter": ("import-system", 12, "from pkgutil import ImpImporter\nversion = '2.5'"),
    "flags": ("re", 11, "import re\nversion = re.search('V(.*)(?i)', 'v2.5')[1]"),
    "escape": ("re", 10, "import re\nversion = re.search(r'\\y(.*)', 'y2.5')[1]"),
    "rU": ("open-mode", 11, "version = open('about.py', 'rU').read()[5:8]"),
    "SO": (
        "config-var",
        11,
        "import sysconfig\nversion = ('2.5' + sysconfig.get_config_var('SO'))[:3]",
    ),
    "clock": ("removed-function", 10, "import time\ntime.clock()\nversion = '2.5'"),
    "caught": (
        "removed-module",
        12,
        "try:\n    import imp\nexcept ImportError:\n    raise SystemExit('no')\nversion = '2.5'",
    ),
    "script helpers": (
        "setuptools-names",
        10,
        "from setuptools.command.easy_install import get_script_args\nversion = '2.5'",
    ),
    "index": (
        "setuptools-names",
        10,
        "from setuptools.package_index import PackageIndex\nversion = '2.5'",
    ),
    "tags": ("setuptools-names", 10, "import setuptools.pep425tags\nversion = '2.5'"),
}


@pytest.mark.parametrize("case", OLD_PYTHON)
def test_what_has_been_dropped(sdist, case):
    repair, since, code = OLD_PYTHON[case]
    sdist.write({"setup.py": textwrap.dedent(code) + SETUP, "about.py": "v = '2.5'"})
    assert repairs_in(build(sdist)) == ([repair] if minor_version() >= since else [])
    assert "\nVersion: 2.5\n" in metadata_of(sdist)


@pytest.mark.parametrize(
    ("repair", "arguments", "line"),
    [
        ("version", "version='v2.5.0-4-g1a2b3c4', packages=[]", "Version: 2.5.0+4.g1a2b3c4"),
        ("specifier", "python_requires='>3.6.*', packages=[]", "Requires-Python: >=3.6"),
        ("specifier", "install_requires={'b', 'a'}, packages=[]", "Requires-Dist: a"),
        (
            "absolute-source",
            "packages=['one'], include_package_data=True, scripts=[__file__ + '']",
            "Name: p",
        ),
    ],
)
def test_what_setuptools_once_accepted(sdist, repair, arguments, line):
    script = "import os, setuptools\n__file__ = os.path.abspath('two/tool')\n"
    script += f"setuptools.setup(name='p', {arguments})"
    sdist.write({"setup.py": script, "one/__init__.py": "", "two/tool": "#!/bin/sh\n"})
    assert repairs_in(build(sdist)) == [repair]
    assert line in metadata_of(sdist).splitlines()
    assert ("one/__init__.py" in read_wheel(sdist.wheel())) == (repair == "absolute-source")


def test_an_incomplete_project_table(sdist):
    sdist.write({"setup.py": "version = '2.5'" + SETUP, "about.py": ""})
    sdist.write({"pyproject.toml": "[project]\nrequires-python = '>=3.6'"})
    assert repairs_in(build(sdist)) == ["project-table"]


def test_builtins_is_a_module_under_a_backend(sdist):
    sdist.write({"setup.py": "__builtins__.__SETUP__ = version = '2.5'" + SETUP, "about.py": ""})
    assert repairs_in(sdist.pyext("build", "--wheel")) == ["builtins-module"]


@pytest.mark.parametrize("home", ["pip.req", "pip._internal.req"])
def test_requirements_read_with_pip(sdist, home):
    script = f"""
        from {home} import parse_requirements
        from setuptools import setup
        needs = [str(line.req) for line in parse_requirements("needs.txt", session=False)]
        setup(name="p", py_modules=[], install_requires=needs)
    """
    sdist.layers = ["pip"]
    sdist.write({"setup.py": script, "needs.txt": "six>=1.10 # why\n-r more", "more": "idna"})
    assert repairs_in(build(sdist)) == ["pip-internals"]
    assert "Requires-Dist: six>=1.10\nRequires-Dist: idna\n" in metadata_of(sdist)


def test_2to3_needs_no_lib2to3(sdist):
    script = "import setuptools\nsetuptools.setup(name='p', py_modules=['old'], use_2to3=True)"
    build(sdist.write({"setup.py": script, "old.py": "print 'hello', long(1)\n"}))
    assert sdist.run_from_wheel("import old") == "hello 1"


@pytest.mark.parametrize("probe", ["pass", "from setuptools.command.build_py import Mixin2to3"])
def test_a_fallback_without_2to3_does_not_ship_python_2(sdist, probe):
    script = f"""
        from distutils.core import setup
        try:
            {probe}
            from distutils.command.build_py import build_py_2to3 as build_py
        except ImportError:
            from distutils.command.build_py import build_py
        setup(name="p", py_modules=["old"], cmdclass=dict(build_py=build_py))
    """
    build(sdist.write({"setup.py": script, "old.py": "print(unicode('hello'))\n"}))
    assert sdist.run_from_wheel("import old") == "hello"
