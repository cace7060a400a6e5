"""Old, untidy and wrong metadata: repaired where the meaning is plain, else one clear message."""

import email

import pytest

from harness.compare import read_wheel

BARE = "from setuptools import setup\nsetup()\n"
PROJECT = '[project]\nname = "demo"\nversion = "1.0"\n'


def script(keywords):
    return {"setup.py": f"from setuptools import setup\nsetup(name='demo', {keywords})\n"}


def build(project, files):
    """The fields of METADATA, and what the build printed."""
    result = project.write({"setup.py": BARE} | files).pyext("setup.py", "bdist_wheel")
    (text,) = (data for name, data in read_wheel(project.wheel()).items() if "METADATA" in name)
    return email.message_from_string(text.decode()), result.stderr


@pytest.mark.parametrize(
    ("files", "field", "value", "place"),
    [
        (script("extras_require={'x': ['opencv-python>=3.']}"), "Requires-Dist",
         'opencv-python>=3; extra == "x"', "setup.py:2"),
        (script("python_requires='>=3.6.*'"), "Requires-Python", ">=3.6", "setup.py:2"),
        (script("version='1.0 beta 2'"), "Version", "1.0b2", "setup.py:2"),
        ({"setup.cfg": "[options]\n\ninstall_requires = a>=1 <2"}, "Requires-Dist", "a<2,>=1",
         "setup.cfg:3"),
        ({"setup.cfg": "[metadata]\nversion = 2.0-final"}, "Version", "2.0", "setup.cfg:2"),
        ({"setup.cfg": "[metadata]\nAuthor-Email = a@b.c\n"}, "Author-email", "a@b.c",
         "setup.cfg:2"),
        ({"setup.cfg": "[metadata]\nname = n\ndescription-file = README\n"}, "Name", "n",
         "setup.cfg:3"),
        ({"pyproject.toml": PROJECT + 'dependencies = ["a>=1.*"]'}, "Requires-Dist", "a>=1",
         "pyproject.toml:4"),
    ],
)  # fmt: skip
def test_old_spelling_builds_with_one_warning(project, files, field, value, place):
    metadata, printed = build(project, files)
    assert metadata[field] == value
    assert printed.count(f"{place}: warning: ") == 1, printed


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (script("install_requires=['pytz>dev']"), "install_requires: invalid requirement 'pytz>"),
        (script("install_requires={'a'}"), "install_requires must be a list or tuple"),
        (script("install_requires=[1]"), "install_requires must be a string or a list"),
        (script("extras_require={'x': ['a>1.*']}"), "extras_require['x']: invalid requirement"),
        (script("extras_require={'x:odd': []}"), "extras_require['x:odd']: invalid marker"),
        (script("python_requires='3.6'"), "python_requires: invalid version specifier '3.6'"),
        (script("version='1.0-SNAPSHOT'"), "version: invalid version '1.0-SNAPSHOT'"),
        (script("package_data={'': '*.txt'}"), "package_data[''] must be a list or tuple"),
        (script("entry_points={'g': ['a b']}"), "entry_points: invalid entry point 'a b'"),
        (script("zip_safe='no'"), "zip_safe must be True or False, not 'no'"),
        (script("project_urls=['u']"), "project_urls must be a dict"),
        (script("long_description=[1]"), "long_description must be a string, not [1]"),
        (script("keywords=3"), "keywords must be a string or a list"),
        (script("requires=['a>=1']"), "requires: 'a>=1' is not of the form"),
        ({"setup.cfg": "[metadata]\nname\n"}, "setup.cfg:2: 'name' is neither"),
        ({"setup.cfg": b"[metadata]\nauthor = Jos\xe9\n"}, "setup.cfg:2: the text is not UTF-8"),
        ({"setup.cfg": "[metadata]\nversion = attr: no.v"}, "setup.cfg:2: version = attr: no.v"),
        ({"setup.cfg": "[options]\ninstall_requires = a b"},
         "setup.cfg:2: [options] install_requires"),
        ({"setup.cfg": "\n[options.entrypoints]\na = b"}, "did you mean [options.entry_points]?"),
        ({"pyproject.toml": "[project]\nname = demo"}, "pyproject.toml:2: invalid TOML"),
        ({"pyproject.toml": PROJECT + "licence = 'MIT'"}, "pyproject.toml:4: project.licence"),
        ({"pyproject.toml": PROJECT + "license = 'BSD'"}, "'BSD' is not an SPDX identifier"),
        ({"pyproject.toml": PROJECT + "dynamic = ['readme']"}, "project.dynamic lists 'readme'"),
        ({"pyproject.toml": PROJECT + "license = 'MIT'\nclassifiers = ['License :: X']"},
         "replaces the classifier 'License :: X'"),
    ],
)  # fmt: skip
def test_a_mistake_gets_one_message_and_no_wheel(project, files, message):
    result = project.write({"setup.py": BARE} | files).pyext("setup.py", "bdist_wheel", status=1)
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(project.path.glob("dist/*"))


def test_failure_in_the_projects_module_keeps_its_traceback(project):
    project.write({"setup.py": BARE, "setup.cfg": "[metadata]\nversion = attr: m.v"})
    project.write({"m.py": "import gone\nv = gone.v"})
    assert 'm.py", line 1' in project.pyext("setup.py", "--version", status=1).stderr


def test_line_breaks_and_quotes_stay_inside_their_fields(project):
    keywords = r"""version='1', author='A "B"\nRequires-Dist: evil', description='one\rName: x',
        url='u\n\nbody', keywords=['k\nVersion: 9'], project_urls={'a\nb': 'c'}, license='L'"""
    metadata, _ = build(project, script(keywords))
    assert metadata["Author"].split() == ["A", '"B"', "Requires-Dist:", "evil"]
    assert metadata.get_all("Requires-Dist") is None
    assert (metadata.get_all("Name"), metadata.get_all("Version")) == (["demo"], ["1"])
    assert metadata["License"] == "L"
    assert not metadata.get_payload()


CLEAN = {
    "setup.cfg": "[metadata]\nname = demo\nlong_description = file: README\nclassifiers =\n    A\n"
    "    B\n[options]\ninstall_requires = file: needs.txt\n",
    "pyproject.toml": '[project]\nname = "demo"\nversion = "1"\nlicense.text = """a\nb"""\n'
    'dynamic = ["readme", "classifiers", "dependencies"]\n',
    "README": "Title\n\nText\n",
    "needs.txt": "a>=1\nb\n",
}


@pytest.mark.parametrize(
    "save",
    [
        lambda name, text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda name, text: text.replace("\n", "\r"),
        lambda name, text: text if name == "README" else "# note\n\n" + text.replace("    ", "\t"),
        lambda name, text: text if "." not in name else text.replace("]\n", "]  \t\n"),
    ],
    ids=["windows", "old-mac", "comments-and-tabs", "trailing-spaces"],
)
def test_untidy_files_give_the_clean_result(project, save):
    clean, _ = build(project, CLEAN)
    untidy, _ = build(project, {name: save(name, text).encode() for name, text in CLEAN.items()})
    assert clean.get_all("Requires-Dist") == ["a>=1", "b"]
    assert untidy.as_string() == clean.as_string()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Metadata]\nname = n", "setup.cfg:1: warning: the section [Metadata] is ignored"),
        ("[metadata]\ndescription = File: R", "the directive is spelled 'file:'"),
        ("[metadata]\nname = n # why", "setup.cfg:2: warning: [metadata] name: what follows"),
        ("[options]\nzip_safe = true # why", "'true # why' counts as false"),
    ],
)
def test_what_setuptools_misreads_silently_gets_a_warning(project, text, message):
    assert message in build(project, {"setup.cfg": text})[1]
