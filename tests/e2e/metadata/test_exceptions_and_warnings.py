"""A script that catches an error or reads a value back sees what it sees under setuptools."""

import pytest

from harness.printed import same_stdout

PROJECT = '[project]\nname = "demo"\nversion = "1"\n'
BAD_FILES = [
    ("setup.cfg", text)
    for text in (
        b"name = x",
        b"[metadata]\nname",
        b"[metadata]\n[metadata]",
        b"[metadata]\nname = a\nname = b",
        b"[metadata]\nauthor = 5%",
        b"[metadata]\nauthor = %(who)s",
        b"[metadata]\nauthor = %(author)s",
        b"[metadata]\nauthor = Jos\xe9",
        b"[metadata]\ndescription = file: latin.txt",
        b"[metadata]\ndescription = file: ../outside.txt",
        b"[metadata]\nlicense = file: COPYING",
        b"[metadata]\nlicense_files = /COPYING",
        b"[metadata]\nproject_urls = nothing",
        b"[metadata]\nversion = attr: gone.version",
        b"[metadata]\nversion = attr: module.gone",
        b"[metadata]\nversion = file: words.txt",
        b"[options]\ninstall_requires = a b",
        b"[options]\ninstall_requires = a; os_name == 'nt'",
        b"[options]\npython_requires = three",
        b"[options]\ncmdclass = build = module.Gone",
        b"[options.extras_require]\nx = a b",
        b"[global]\nverbose = odd",
        b"[options.odd]\na = b",
    )
] + [
    ("pyproject.toml", (PROJECT + text).encode("latin-1"))
    for text in (
        "name",
        "description = 'Jos\xe9'",
        "colour = 'red'",
        "dependencies = ['a b']",
        "license = 'Mine'",
        "license = 'MIT'\nclassifiers = ['License :: X']",
        "license-files = []\n[tool.setuptools]\nlicense-files = []",
        "readme = 'notes.org'",
        "readme = 'latin.txt'",
        "keywords = []\ndynamic = ['keywords']",
        "dynamic = ['readme']",
        "dynamic = ['dependencies']\n[tool.setuptools.dynamic]\ndependencies.file = 'words.txt'",
        "import-names = []",
        "dynamic = ['import-namespaces']",
        "[tool.setuptools]\npy-modules = ['a-stubs']",
        "[tool.setuptools]\npackages = ['a.b-stubs']",
        "[tool.setuptools]\npackages = ['a-stubs', 'a-stubs.b']",
        "[tool.setuptools]\next-modules = [{name = 'a-stubs', sources = []}]",
        "[tool.setuptools]\ncmdclass.build = 'gone.Build'",
    )
]
BAD_KEYWORDS = [
    {"version": "one"},
    {"packages": [1]},
    {"keywords": 3},
    {"python_requires": 3},
    {"install_requires": ["a b"]},
    {"extras_require": {"x": ["a b"]}},
    {"python_requires": "three"},
    {"license_expression": "Mine"},
    {"requires": ["a>=1"]},
    {"provides": ["a b c"]},
    {"entry_points": {"g": ["a b"]}},
]


def test_each_mistake_raises_setuptools_class(project):
    project.write({"latin.txt": b"\xe9", "words.txt": "a b", "module.py": "", "../outside.txt": ""})
    script = f"""
        import os
        from setuptools import Distribution

        def show(subject, keywords):
            try:
                Distribution(keywords).parse_config_files()
                print(">", subject, "is accepted")
            except Exception as error:
                print(">", subject, type(error).__name__, bool(str(error)))

        for name, content in {BAD_FILES!r}:
            with open(name, "wb") as file:
                file.write(content)
            show(content, {{"py_modules": []}})
            os.remove(name)
        for keywords in {BAD_KEYWORDS!r}:
            show(repr(keywords), keywords)
    """
    same_stdout(project, script)


def test_values_compare_as_those_of_packaging(project):
    project.write({"setup.cfg": "[options]\npython_requires = >=3.9, <4, ~=3.9.0"})
    script = """
        from setuptools import Distribution, _reqs
        from packaging.requirements import Requirement
        from packaging.specifiers import Specifier, SpecifierSet

        dist = Distribution()
        dist.parse_config_files()
        read = dist.python_requires
        for text in (">=3.9, <4, ~=3.9.0", "~=3.9.0,<4.0,>=3.9.0", "~=3.9,<4,>=3.9", ""):
            other = SpecifierSet(text)
            print(">", read == text, text != read, read == other, other == read, read in {other})
        print(">", read == None, Specifier("<4.0") in list(read), SpecifierSet("!=3.9.1") & read)
        print(">", read.prereleases, list(read.filter(["3.9.2a1", "3.9.2"])))
        (wanted,) = _reqs.parse("A_b[y,x] >= 1.0; os_name=='nt'")
        for text in ('a-b[x,y]>=1; os_name == "nt"', "a-b[x,y]>=1", str(wanted)):
            other = Requirement(text)
            print(">", wanted == other, other == wanted, wanted == text)
            print(">", wanted.marker == other.marker, wanted.marker == str(other.marker))
    """
    same_stdout(project, script)


def warnings_of(project, keywords, files, **options):
    script = f"from setuptools import setup\nsetup(py_modules=[], {keywords})"
    return (
        project.write({"setup.py": script} | files)
        .pyext("setup.py", "-q", "egg_info", **options)
        .stderr
    )


@pytest.mark.parametrize(
    ("keywords", "files", "message"),
    [
        ("install_requires=['a']", {"pyproject.toml": PROJECT + "dependencies = []"},
         "install_requires is overwritten"),
        ("install_requires=['a']", {"pyproject.toml": PROJECT}, "install_requires is overwritten"),
        ("", {"setup.cfg": "[options.extras_require]\nx = a",
              "pyproject.toml": PROJECT + "optional-dependencies.y = []"},
         "extras_require is overwritten"),
        ("license='Mine'", {"pyproject.toml": PROJECT + "license = 'MIT'"},
         "license is overwritten"),
        ("", {"setup.cfg": "[options]\ninstall_requires = a; python_version<3"},
         "counts as a second requirement"),
        ("extras_require={'a_b': [], 'a-b': []}", {}, "'a_b' and 'a-b' are merged"),
        (r"description='one\ntwo'", {}, "only its first is kept"),
    ],
)  # fmt: skip
def test_what_is_dropped_or_misread_gets_a_warning(project, keywords, files, message):
    assert warnings_of(project, keywords, files).count(message) == 1


def test_dynamic_requirements_from_the_script_get_no_warning(project):
    files = {"pyproject.toml": PROJECT + "dynamic = ['dependencies']"}
    assert warnings_of(project, "install_requires=['a']", files) == ""


def test_only_overdue_deprecations_are_enforced(project):
    project.env = {"SETUPTOOLS_ENFORCE_DEPRECATION": "On"}
    project.write({"setup.cfg": "[options]\ninstall_requires = a"})
    script = """
        from setuptools import Distribution, SetuptoolsDeprecationWarning as Deprecation

        class Overdue(Deprecation):
            _SUMMARY, _DUE_DATE = "gone", (2001, 2, 3)

        dist = Distribution()
        dist.parse_config_files()
        for action in (
            Overdue.emit,
            lambda: Deprecation.emit("gone", due_date=(2001, 2, 3)),
            lambda: Deprecation.emit("going", due_date=(2999, 1, 1)),
            lambda: Deprecation.emit("undated"),
            lambda: dist.install_requires.append("b"),
        ):
            try:
                print(">", action())
            except Deprecation as error:
                print(">", type(error).__name__)
    """
    same_stdout(project, script)
    old_key = {"setup.cfg": "[metadata]\nauthor-email = a@b.c"}
    assert warnings_of(project, "", old_key, status=1).startswith("error: setup.cfg:2: ")
