"""What a reviewer sees first: what would be built, why a build failed, and what has changed."""

import hashlib
import re

import pytest

from harness import ROOT, TOOLS
from harness.audit_cases import PLAIN_SETUP, audit, places, validate

NOSY = "import os; os.getenv('NPM_TOKEN')\n" + PLAIN_SETUP
FOREIGN = "cp27-cp27m-win32"


def add_wheel(index, name, version="1.0", tag="py3-none-any"):
    file = index.folder / f"{name}-{version}-{tag}.whl"
    file.write_text(file.name)
    return file


def origins(project, *words):
    report = audit(project, "--metadata-only", *words)
    validate(report, ROOT / "docs/audit.schema.json")
    return {each["target"]: each.get("installed_from") for each in report["targets"]}


def test_the_table_says_what_would_be_built(project, index):
    for name in "both", "other", "forced":
        index.add_sdist(name, {"setup.py": PLAIN_SETUP})
        add_wheel(index, name, tag=FOREIGN if name == "other" else "py3-none-any")
    add_wheel(index, "none", tag=FOREIGN)
    project.write({"r.txt": "--no-binary forced\nboth\nother\nforced\nnone==1.0"})
    assert origins(project, "-r", "r.txt") == {
        "both==1.0": "wheel",
        "other==1.0": "source",
        "forced==1.0": "source",
        "none==1.0": "nothing",
    }


@pytest.mark.parametrize(("tag", "origin"), [("py3-none-any", "wheel"), (FOREIGN, "source")])
def test_a_locks_wheels_are_held_against_the_python(project, index, tag, origin):
    sdist = index.add_sdist("p", {"setup.py": PLAIN_SETUP})
    lock = f"""lock-version = "1.0"
        [[packages]]
        name = "p"
        sdist = {{ path = "{sdist}" }}
        wheels = [{{ url = "{index.url}/p-1.0-{tag}.whl" }}]"""
    assert origins(project.write({"pylock.toml": lock}), "-r", "pylock.toml") == {"p": origin}


@pytest.mark.parametrize(
    ("text", "variables", "chosen"),
    [
        ("p", {}, "3.0"),
        ("--no-binary :all:\np", {}, "2.0"),
        ("--no-binary :all:\n--only-binary p\np", {}, "3.0"),
        ("--prefer-binary\np<3", {"PYEXT_INSTALLER": "pip"}, "1.0"),
        ("--pre\np", {}, "4.0rc1"),
        ("--all-releases p\np", {}, "4.0rc1"),
        ("--all-releases :all:\n--only-final P\np>=1rc1", {}, "3.0"),
        ("p", {"PIP_NO_BINARY": "p", "PYEXT_INSTALLER": "pip"}, "2.0"),
        ("p", {"PIP_CONSTRAINT": "c.txt", "PYEXT_INSTALLER": "pip"}, "2.0"),
        ("p", {"UV_RESOLUTION": "lowest", "PYEXT_INSTALLER": "uv"}, "1.0"),
    ],
)
def test_the_options_choose_the_release(project, index, text, variables, chosen):
    for version in "2.0", "4.0rc1":
        index.add_sdist("p", {"setup.py": PLAIN_SETUP}, version)
    for version in "1.0", "3.0":
        add_wheel(index, "p", version)
    project.env |= {"PATH": f"{TOOLS}:/usr/bin:/bin"} | variables
    project.write({"r.txt": text, "c.txt": "p<3"})
    assert list(origins(project, "-r", "r.txt")) == [f"p=={chosen}"]


def test_hashes_choose_between_the_wheel_and_the_sdist(project, index):
    files = {"source": index.add_sdist("p", {"setup.py": NOSY}), "wheel": add_wheel(index, "p")}
    for origin, file in files.items():
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        project.write({"r.txt": f"p==1.0 --hash=sha256:{digest}"})
        assert origins(project, "-r", "r.txt") == {"p==1.0": origin}


def test_a_file_that_the_index_has_replaced_is_audited_again(project, index):
    for setup, status in (PLAIN_SETUP, 0), (NOSY, 1):
        index.add_sdist("p", {"setup.py": setup})
        audit(project, "--metadata-only", "p==1.0", status=status)


def test_a_failed_build_shows_its_cause(project):
    call = "from setuptools import *\nsetup(ext_modules=[Extension('m', ['m.c'], libraries={})])"
    project.write({"header/setup.py": call.format([]), "header/m.c": "#include <absent.h>"})
    project.write({"library/setup.py": call.format(["absent"]), "library/m.c": "int m;"})
    project.write({"script/setup.py": "raise RuntimeError('no SDK')"})
    rows = project.pyext("audit", "header", "library", "script", status=3).stdout.splitlines()[1:4]
    for row, cause in zip(sorted(rows), ["m.c:1: absent.h", "-labsent", "no SDK"], strict=True):
        assert cause in row


def test_the_pages_header_and_its_kinds_of_finding(project):
    project.write({"<p>/setup.py": "import pkg_resources\n" + NOSY, "r.txt": "./<p>"})
    page = project.pyext(
        "audit", "--metadata-only", "--format=html", "-r", "r.txt", status=1
    ).stdout
    header = r"<dt>Input<dd>r\.txt<dt>Python<dd>3\.\d+t?<dt>Date<dd>\d{4}-\d\d-\d\d \d\d:\d\d UTC"
    assert re.search(header, page)
    assert re.findall(r"<div><p><b [^>]*>(\w+) error", page) == ["security", "upkeep"]


def test_two_lists_show_only_what_has_changed(project, index):
    index.add_sdist("same", {"setup.py": NOSY})
    add_wheel(index, "prebuilt")
    for version in "1.0", "2.0":
        index.add_sdist("bumped", {"setup.py": PLAIN_SETUP}, version)
        project.write({f"{version}.txt": f"same\nprebuilt\nbumped=={version}"})
    words = "--metadata-only", "--compare", "1.0.txt", "2.0.txt"
    text = project.pyext("audit", *words, status=0).stdout
    assert not re.search("same|prebuilt", text)
    assert "was bumped==1.0\n3 packages: 1 passed, 2 unchanged\n" in text
    report = audit(project, *words)
    validate(report, ROOT / "docs/audit.schema.json")
    assert report["unchanged"] == ["same==1.0", "prebuilt==1.0"]


def test_a_build_that_fails_on_both_sides_is_not_unchanged(project, index):
    index.add_sdist("broken", {"setup.py": "raise RuntimeError"})
    add_wheel(index, "prebuilt")
    project.write({"r.txt": "broken\nprebuilt"})
    report = audit(project, "--metadata-only", "--compare", "r.txt", "r.txt", status=3)
    assert [each["verdict"] for each in report["targets"]] == ["incomplete"]


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("", "--extra-index-url {a}", ["+ --extra-index-url {b}"]),
        ("--pre", "--no-binary x", ["- --pre", "+ --no-binary x"]),
        ("", "--trusted-host ${{WORD}}.example", ["+ --trusted-host ${{WORD}}.example"]),
        (
            "-f x\n-f y",
            "-f y\n-f x",
            [f"{s} --find-links {f}" for s, f in ("-x", "-y", "+y", "+x")],
        ),
    ],
    ids=["added", "replaced", "variable", "order"],
)
def test_changed_index_options_are_shown_without_secrets(project, index, old, new, changes):
    add_wheel(index, "p")
    urls = {"a": index.url.replace("//", "//me:made-up@"), "b": index.url}
    project.env["WORD"] = "made-up"
    project.write({"old.txt": f"{old}\np", "new.txt": f"{new}\np".format(**urls)})
    project.write({"x/empty": "", "y/empty": ""})
    text = project.pyext("audit", "--compare", "old.txt", "new.txt").stdout
    found = re.findall(r"^  ([+-]) index +(.*)", text, re.MULTILINE)
    assert [" ".join(each) for each in found] == [each.format(**urls) for each in changes]
    assert "made-up" not in text


def test_a_lock_that_takes_a_package_from_another_index(project):
    lock = """version = 1
        [[package]]
        name = "p"
        source = {{ registry = "https://{0}.example/simple" }}
        wheels = [{{ url = "https://{0}.example/p-1.0-py3-none-any.whl" }}]"""
    project.write({f"{name}/uv.lock": lock.format(name) for name in ("old", "new")})
    (target,) = audit(project, "--compare", "old/uv.lock", "new/uv.lock")["targets"]
    assert [each["text"][8:11] for each in target["changes"]] == ["old", "new"]


def test_an_upgrade_that_leaves_only_wheels_is_flagged(project, index):
    index.add_sdist("p", {"setup.py": PLAIN_SETUP})
    add_wheel(index, "p", "2.0")
    add_wheel(index, "q")
    project.write({"old.txt": "p==1.0\nq", "new.txt": "p==2.0\nq"})
    text = project.pyext("audit", "--metadata-only", "--compare", "old.txt", "new.txt").stdout
    assert "was p==1.0; NO LONGER HAS AN SDIST" in text and "  - sdist  " in text


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_a_row_has_the_installers_error_and_not_its_greeting(project, index, tool):
    project.env |= {"PATH": f"{TOOLS}:/usr/bin:/bin", "PYEXT_INSTALLER": tool}
    needs = '[build-system]\nrequires = ["absent-tool"]'
    index.add_sdist("p", {"setup.py": PLAIN_SETUP, "pyproject.toml": needs})
    add_wheel(index, "q")
    row = project.pyext("audit", "--isolated", "p==1.0", "q==1.0", status=3).stdout.splitlines()[1]
    assert "absent-tool" in row and not re.search("Using Python|Looking in", row)


@pytest.mark.parametrize(("name", "flag"), [("CPATH", ""), ("CFLAGS", "-I")])
def test_a_folder_that_a_variable_names_and_the_sandbox_hides(project, name, flag):
    call = "from setuptools import *\nsetup(ext_modules=[Extension('m', ['m.c'])])"
    project.write({"p/setup.py": call, "p/m.c": "#include <sdk.h>", "sdk/sdk.h": ""})
    project.env[name] = f"{flag}{project / 'sdk'}"
    text = project.pyext("audit", "p", status=3).stdout
    assert f"which {name} names (allow with --allow-read {project / 'sdk'})" in text


def test_another_spelling_of_a_requirement_is_no_change(project):
    call = "from setuptools import setup\nsetup(name='p', py_modules=[], install_requires={})"
    project.write({"old/setup.py": call.format(["A_b (>=1,<2)", "c; os_name=='x'", "d"])})
    project.write({"new/setup.py": call.format(["a-b<2,>=1", 'c ; os_name == "x"', "d>1"])})
    (target,) = audit(project, "--metadata-only", "--compare", "old", "new")["targets"]
    assert [each["text"] for each in target["changes"]] == ["d", "d>1"]


def test_deprecations_that_only_the_distribution_shows(project):
    config = "[metadata]\nclassifiers =\n  License :: Freeware\n[bdist_wheel]\nuniversal = {}"
    project.write({"setup.py": PLAIN_SETUP, "setup.cfg": config.format(1)})
    found = places(audit(project, "--metadata-only", "."), "legacy/deprecated")
    assert found == [("setup.cfg", 3), ("setup.cfg", 5)]
    project.write({"setup.cfg": config.format(0).replace("License", "Topic")})
    assert places(audit(project, "--metadata-only", "."), "legacy/") == []


def test_a_command_that_is_not_known_yet_is_no_program(project):
    never = "import os, sys\nTOOL = None\nif '-x' in sys.argv: os.system(TOOL)\n"
    project.write({"setup.py": never + PLAIN_SETUP})
    assert places(audit(project, "--metadata-only", "."), "process/unusual") == []
