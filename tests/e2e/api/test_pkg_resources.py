"""`pkg_resources` answers as it did in setuptools 65, and distutils' version classes as in 84."""

import pytest

from harness.environment import minor_version

LAST_WITH_LEGACY_VERSIONS = "setuptools==65.7.0"

SITE = {
    "site/My_Tool-1.2.dist-info/METADATA": """
        Metadata-Version: 2.1
        Name: My.Tool
        Version: 1.2
        Requires-Dist: old (>=0.5)
        Requires-Dist: gone; python_version < "3"
        Provides-Extra: more
        Requires-Dist: missing; extra == "more"
    """,
    "site/My_Tool-1.2.dist-info/entry_points.txt": "[tools]\nrun = my_tool:Runner.go\n",
    "site/my_tool/__init__.py": "class Runner:\n    go = 'going'\n",
    "site/my_tool/data/a.txt": "content",
    "site/old.egg-info/PKG-INFO": "Metadata-Version: 1.1\nName: old\nVersion: 0.6\n",
    "site/old.egg-info/requires.txt": "plain\n[docs]\nsphinx>=1\n[:python_version<'3']\ngone\n",
    "site/plain-3.0-py3.11.egg-info": "Metadata-Version: 1.0\nName: plain\nVersion: 3.0\n",
    "site/space/__init__.py": "__import__('pkg_resources').declare_namespace(__name__)",
    "other/space/__init__.py": "__import__('pkg_resources').declare_namespace(__name__)",
    "other/space/part.py": "found = True",
}

PRELUDE = """
import os, sys
sys.path[1:1] = [os.path.abspath("site"), os.path.abspath("other")]
from {module} import *
import {module} as module
for expression in {expressions!r}:
    try:
        value = eval(expression)
    except Exception as error:
        value = type(error).__name__
    print(expression, "->", value)
"""

PKG_RESOURCES = [
    "[str(v) for v in sorted(map(parse_version, '1.10 1.9 1.9rc1 x1 2.4p1 2.4-x 1!0 X0'.split()))]",
    "parse_version('1.0') == parse_version('1'), parse_version('V1.2a').release",
    "parse_version('1.0') < module.packaging.version.parse('1.1')",
    "module.extern.packaging.specifiers.SpecifierSet('>1').contains('2')",
    "[(r.project_name, r.key, r.extras, sorted(r.specs), str(r.marker), str(r)) for r in "
    "parse_requirements(['A_b[x]>=1,<2 # c', '', 'c; os_name==\"nt\"'])]",
    "'1.5' in Requirement.parse('a>1,<2'), '2.0a1' in Requirement.parse('a>1'), "
    "Requirement.parse('A>1') == Requirement.parse('a >1')",
    "Requirement.parse('a').url",
    "safe_name('a_b c'), safe_version('1 x'), safe_extra('A b'), to_filename('a-b')",
    "evaluate_marker('os_name == \"posix\"'), invalid_marker('os_name == \"x\"')",
    "bool(invalid_marker('nonsense')), list(yield_lines(' a \\n#b'))",
    "list(split_sections('a\\n[s]\\nb\\n[t]')), list(split_sections('[s]'))",
    "get_distribution('my-tool').version, get_distribution('My_Tool>=1').project_name",
    "get_distribution('old').location, get_distribution('old').parsed_version",
    "get_distribution('old').requires(['docs']), get_distribution('old').extras",
    "get_distribution('plain').as_requirement(), get_distribution('old').egg_name()",
    "get_distribution('old').has_metadata('requires.txt'), get_distribution('plain').version",
    "get_distribution('absent')",
    "get_distribution('old>1')",
    "get_distribution('old').requires(['absent'])",
    "require('my-tool')",
    "require('my-tool[more]')",
    "sorted(d.key for d in find_distributions('site')), 'old' in working_set.by_key",
    "Environment(['site'])['old'], WorkingSet([]).find(Requirement.parse('old'))",
    "Distribution(project_name='a', version='1.0') in Requirement.parse('a>=1')",
    "[(e.name, e.module_name, e.attrs, e.load(), e.dist.key) for e in iter_entry_points('tools')]",
    "load_entry_point('my-tool', 'tools', 'run'), get_entry_map('my-tool')",
    "EntryPoint.parse('a = b.c:d.e [x]'), EntryPoint.parse_map({'g': ['a=b']})",
    "EntryPoint.parse('nonsense')",
    "resource_filename('my_tool', 'data/a.txt'), resource_string('my_tool', 'data/a.txt')",
    "resource_listdir('my_tool', 'data'), resource_isdir('my_tool', 'data')",
    "resource_exists(Requirement.parse('my-tool'), 'my_tool/data'), normalize_path('site/.')",
    "__import__('space.part').part.found, get_platform()",
]

VERSIONS = [
    "LooseVersion('1.10.2b-X').version, repr(LooseVersion('1.a')), LooseVersion('1.10') > '1.9'",
    "LooseVersion('1.a') < LooseVersion('1.1')",
    "LooseVersion('1.0') == 1, hasattr(LooseVersion(), 'version'), LooseVersion('1') != '1.0'",
    "sorted(map(StrictVersion, ['1.0.0', '1.0b1', '1.0a2', '0.10.1']))",
    "StrictVersion('1.0') == '1.0.0', StrictVersion('1.0') < '1.0a1'",
    "StrictVersion('1.2.3a4').version, StrictVersion('1.2.3a4').prerelease",
    "StrictVersion('1')",
    "hash(StrictVersion('1.0'))",
]

PREDICATES = [
    "str(VersionPredicate(' a.b (>1.0, != 1.5.1 )')), VersionPredicate('a').pred",
    "[VersionPredicate('a (>=1.0,<2.0)').satisfied_by(v) for v in ('0.9', '1.0', '2.0b1', '2.0')]",
    "VersionPredicate('a >1.0')",
    "VersionPredicate('a (1.0)')",
    "split_provision(' a.b( 1.2 ) '), split_provision('a')",
    "split_provision('a-b')",
]


@pytest.mark.parametrize(
    ("module", "expressions", "oracle"),
    [
        ("pkg_resources", PKG_RESOURCES, LAST_WITH_LEGACY_VERSIONS),
        ("distutils.version", VERSIONS, "setuptools"),
        ("distutils.versionpredicate", PREDICATES, "setuptools"),
    ],
    ids=["pkg_resources", "version", "versionpredicate"],
)
def test_answers_match(project, module, expressions, oracle):
    if oracle == LAST_WITH_LEGACY_VERSIONS and minor_version() >= 12:
        pytest.skip("the oracle's pkg_resources cannot be imported from Python 3.12 on")
    project.oracle = oracle
    project.write(SITE | {"ask.py": PRELUDE.format(module=module, expressions=expressions)})
    expected = project.setuptools("ask.py").stdout.splitlines()
    assert len(expected) == len(expressions)
    assert project.pyext("ask.py").stdout.splitlines() == expected


def test_script_that_imports_pkg_resources_builds_with_one_warning(project):
    project.write({"setup.py": """
        import setuptools
        from pkg_resources import get_distribution, parse_requirements, parse_version
        assert parse_version(setuptools.__version__) > parse_version("18.5")
        setuptools.setup(name="demo", version=get_distribution("setuptools").version,
                         install_requires=list(parse_requirements("a >= 1")))
    """})  # fmt: skip
    printed = project.pyext("setup.py", "bdist_wheel").stderr
    assert project.wheel().name == "demo-84.0.0-py3-none-any.whl"
    assert printed.count("warning") == 1
    assert "setup.py:2: warning: pkg_resources" in printed
