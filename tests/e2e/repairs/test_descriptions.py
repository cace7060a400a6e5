"""A repair of what a project says about itself is exact, or it is not made."""

import pytest

from harness import read_wheel
from harness.c_projects import write_script
from harness.repairs import build, metadata_of, repairs_in
from harness.requirements import require_backend

TWO_FOLDERS = {"p/__init__.py": "", "p/inner/__init__.py": "", "patches/fix.diff": ""}


def describe(project, arguments):
    return write_script(project, f"setup(name='p', py_modules=[], {arguments})")


def values_of(project, field):
    lines = metadata_of(project).splitlines()
    return [line.partition(": ")[2] for line in lines if line.startswith(f"{field}: ")]


@pytest.mark.parametrize(
    ("written", "recorded", "version"),
    [
        ("unknown", "2.3.1", "2.3.1"),
        ("1.0-dev-abc", "1.0-dev-abc", "1.0.dev0+abc"),
        ("release-1.2_ubuntu", None, "1.2+ubuntu"),
        ("unknown", None, None),
        ("1a2b3c4", None, None),
    ],
)
def test_versions(sdist, written, recorded, version):
    if recorded:
        sdist.write({"PKG-INFO": f"Name: p\nVersion: {recorded}\n"})
    build(describe(sdist, f"version={written!r}"), status=0 if version else 1)
    assert not version or values_of(sdist, "Version") == [version]


def test_requirements_with_one_reading(sdist):
    meanings = {
        "a>==1.10": "a>=1.10",
        "b>dev": "b",
        "c>=2011k": "c>2011",
        "d (>1.2.*, !=1.4*)": "d!=1.4.*,>=1.2",
        "git+https://example.invalid/e.git#egg=e": "e@git+https://example.invalid/e.git#egg=e",
    }
    build(describe(sdist, f"install_requires={list(meanings)}"))
    found = [each.replace(" ", "") for each in values_of(sdist, "Requires-Dist")]
    assert found == list(meanings.values())


@pytest.mark.parametrize(
    "line", ["git+https://example.invalid/e.git", "attrs, six", "a 1.0", "a~=3", "a==dev", "a>1,b"]
)
def test_any_other_requirement_is_refused(sdist, line):
    assert line in build(describe(sdist, f"install_requires=[{line!r}]"), status=1).stderr


def test_a_flat_layout_ships_what_the_sdist_records(sdist):
    write_script(sdist.write(TWO_FOLDERS), "setup(name='p')")
    build(sdist, status=1)
    assert repairs_in(build(sdist.write({"p.egg-info/top_level.txt": "p\n"}))) == ["flat-layout"]
    modules = [name for name in read_wheel(sdist.wheel()) if ".dist-info/" not in name]
    assert sorted(modules) == ["p/__init__.py", "p/inner/__init__.py"]


def test_a_flat_layout_with_only_scripts(sdist):
    write_script(sdist, "setup(name='p', scripts=['one/tool'])")
    build(sdist.write({"one/tool": "#!/bin/sh\n", "two/helper.py": ""}))
    assert not any(name.endswith(".py") for name in read_wheel(sdist.wheel()))


@pytest.mark.parametrize("more", ["dependencies = ['attrs']", "scripts = {p = 'p:main'}"])
def test_a_project_table_is_not_left_unread_if_it_says_more(sdist, more):
    table = f"[project]\nname = 'p'\nversion = '1'\nauthors = ['A']\n{more}"
    build(describe(sdist, "version='1'").write({"pyproject.toml": table}), status=1)


def test_a_licence_keeps_its_classifier(sdist):
    classifier = "License :: OSI Approved :: MIT License"
    build(describe(sdist, f"license_expression='mit', classifiers=[{classifier!r}]"))
    assert values_of(sdist, "License-Expression") == ["MIT"]
    assert values_of(sdist, "Classifier") == [classifier]


def test_files_that_were_never_shipped(sdist):
    script = """
        import codecs
        text = open("README.md").read() + codecs.open("CHANGES.rst", encoding="utf-8").read()
        needs = open("requirements.txt").read().splitlines()
        setup(name="p", py_modules=[], long_description=text, install_requires=needs)
    """
    record = {
        "PKG-INFO": "Metadata-Version: 2.1\nName: p\n\nGrüße\n",
        "p.egg-info/requires.txt": "six>=1.10\n",
    }
    assert set(repairs_in(build(write_script(sdist, script).write(record)))) == {"unshipped-file"}
    assert values_of(sdist, "Requires-Dist") == ["six>=1.10"]
    assert metadata_of(sdist).endswith("\nGrüße\n")


@pytest.mark.parametrize("use", ["install_requires=[text]", "keywords=text", "url=text[:0]"])
def test_no_file_is_made_up(sdist, use):
    write_script(sdist, f"text = open('needs.txt').read()\nsetup(name='p', py_modules=[], {use})")
    assert "the sdist lacks needs.txt" in build(sdist, status=1).stderr


def test_a_file_elsewhere_on_the_machine_is_not_the_sdists(sdist):
    script = (
        f"setup(name='p', py_modules=[], description=open('{sdist.path.parent}/sdk.txt').read())"
    )
    assert repairs_in(build(write_script(sdist, script), status=1)) == []


def test_a_repair_does_not_hide_a_denial(sdist):
    require_backend("landlock")
    (sdist.path.parent / "README.md").write_text("Outside.")
    write_script(sdist, "setup(name='p', py_modules=[], description=open('../README.md').read())")
    result = sdist.pyext("build", "--wheel", "--sandbox")
    assert repairs_in(result) == ["unshipped-file"]
    assert f"the sandbox denied:\n  reading {sdist.path.parent}/README.md" in result.stderr


def test_a_version_that_is_compared_as_text_is_named(sdist):
    script = "import sys\nif sys.version < '3.5':\n    sys.exit('too old')"
    errors = build(sdist.write({"setup.py": script}), status=1).stderr
    assert "setup.py:2 reads Python's version as text" in errors
