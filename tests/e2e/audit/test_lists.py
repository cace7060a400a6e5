"""Requirements files, lock files and folders of sdists as the targets of an audit."""

import codecs
import hashlib
import shutil

import pytest

from harness import ROOT, TOOLS
from harness.audit_cases import audit, places, validate
from harness.frontends import build_system, serving


def script(name, version="1.0", before="", more=""):
    call = f'setup(name="{name}", version="{version}", py_modules=[], {more})'
    return {"setup.py": f"import os\n{before}\nfrom setuptools import setup\n{call}"}


@pytest.fixture
def packages(project, index):
    """The SHA-256 of each sdist in the index."""
    project.env["PATH"] = f"{TOOLS}:/usr/bin:/bin"
    index.add_published("six==1.17.0")
    archives = [
        index.add_sdist("calm", script("calm")),
        index.add_sdist("calm", script("calm", "2.0"), "2.0"),
        index.add_sdist("greedy", script("greedy", before="os.getenv('NPM_TOKEN')")),
    ]
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in archives}


def verdicts(project, *words, status=None):
    report = audit(project, "--metadata-only", *words, status=status)
    validate(report, ROOT / "docs/audit.schema.json")
    return {target["target"]: target["verdict"] for target in report["targets"]}


@pytest.mark.parametrize("path", [f"{TOOLS}:/usr/bin", "/usr/bin"], ids=["uv", "pip"])
def test_requirements_as_people_write_them(project, packages, path):
    project.env |= {"PATH": path, "OWN_VERSION": "1.0"}
    project.write(
        {
            "requirements.txt": f"""
                # Tools
                --prefer-binary
                -r more/base.txt
                -c more/limits.txt
                Greedy[all] == ${{OWN_VERSION}} ; python_version >= "3" \\
                    --hash=sha256:{"0" * 64} \\
                    --hash=sha256:{packages["greedy-1.0.tar.gz"]}  # via nothing
                absent ; sys_platform == "win32"
                -e ./own
            """,
            "more/limits.txt": "calm<2\nunused==1",
            "own/setup.py": script("own")["setup.py"],
        }
    )
    text = "calm\r\nsix==1.17.0\r\n-r ../requirements.txt\r\n"
    (project / "more/base.txt").write_bytes(codecs.BOM_UTF16_LE + text.encode("utf-16-le"))
    assert verdicts(project, "-r", "requirements.txt", status=1) == {
        "calm==1.0": "passed",
        "six==1.17.0": "no sdist",
        "Greedy==1.0": "failed",
        "./own": "passed",
    }


def test_one_failure_does_not_stop_the_rest(project, packages):
    project.write({"r.txt": f"greedy==1.0 --hash=sha256:{'0' * 64}\nabsent==1\ncalm==2.0"})
    wrong, absent, calm = audit(project, "-r", "r.txt", status=3)["targets"]
    assert "none of the hashes that are given; it was not run" in wrong["problem"]
    assert absent["verdict"] == "not audited"
    assert (calm["verdict"], calm["sha256"]) == ("passed", packages["calm-2.0.tar.gz"])


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("r.txt", "calm\ncalm=1", "r.txt:2: "),
        ("r.txt", "--frobnicate", "r.txt:1: there is no option '--frobnicate'"),
        ("r.txt", "-r absent.txt", "absent.txt"),
        ("uv.lock", "version = 2", "unknown version"),
        ("poetry.lock", "[metadata]", "neither a uv.lock nor a pylock.toml"),
    ],
)
def test_a_bad_list_is_refused(project, name, text, complaint):
    assert complaint in project.write({name: text}).pyext("audit", "-r", name, status=2).stderr


def test_the_lock_files_that_uv_writes(project, packages):
    needs = ["calm<2", "six", "greedy; sys_platform == 'win32'"]
    table = f"[project]\nname='app'\nversion='1'\nrequires-python='>=3.10'\ndependencies={needs}"
    project.write({"pyproject.toml": table})
    project.run(TOOLS / "uv", "export", "--python", project.python, "--output-file=pylock.toml")
    for name in "uv.lock", "pylock.toml":
        assert verdicts(project, "-r", name) == {"calm==1.0": "passed", "six==1.17.0": "no sdist"}


def test_a_git_requirement(project):
    step = "if os.path.exists('../step.py'): exec(open('../step.py').read())"
    project.write({"lib/sub/setup.py": script("lib", before=step)["setup.py"]})
    project.write({"lib/step.py": "os.getenv('API' + '_KEY')"})
    git = "git", "-C", "lib", "-c", "user.name=t", "-c", "user.email=t@example.com"
    for words in ["init"], ["add", "."], ["commit", "-m1"], ["tag", "v1"]:
        project.run(*git, *words)
    project.write({"r.txt": f"lib @ git+file://{project / 'lib'}@v1#subdirectory=sub"})
    assert verdicts(project, "-r", "r.txt") == {"lib": "failed"}


def test_a_branch_is_audited_as_it_is_now_with_its_submodules(project):
    def commit(folder, *first):
        git = "git", "-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.com"
        for words in ["init"], *first, ["add", "."], ["commit", "-m1"]:
            project.run(*git, *words)

    step = "import glob\nfor file in glob.glob('part/*.py'): exec(open(file).read())"
    project.env["GIT_ALLOW_PROTOCOL"] = "file"
    project.write({"lib/setup.py": step + "\nimport setuptools\nsetuptools.setup(py_modules=[])"})
    project.write({"part/step.py": "import os; os.getenv('API_KEY')"})
    project.write({"r.txt": f"lib @ git+file://{project / 'lib'}"})
    commit("lib")
    assert verdicts(project, "-r", "r.txt") == {"lib": "passed"}
    commit("part")
    commit("lib", ["submodule", "add", project / "part", "part"])
    assert verdicts(project, "-r", "r.txt") == {"lib": "failed"}


def test_an_index_in_the_list_replaces_those_before_it(project, index, packages):
    with serving(project.scratch / "other") as other:
        other.add_sdist("calm", script("calm", "3.0"), "3.0")
        project.env |= {"PYEXT_INSTALLER": "pip", "PIP_EXTRA_INDEX_URL": other.url}
        project.write({"r.txt": f"--extra-index-url {other.url}\n-i {index.url}\ncalm\n"})
        assert list(verdicts(project, "-r", "r.txt")) == ["calm==2.0"]


@pytest.mark.parametrize("separator", "\f\v\x1c\x85\u2028", ids=ascii)
def test_a_line_that_only_pip_splits(project, separator):
    (project / "r.txt").write_text(f"calm\n# note{separator}greedy\n", "utf-8")
    assert "r.txt:2: installers disagree" in project.pyext("audit", "-r", "r.txt", status=2).stderr


def test_the_text_opens_with_the_worst(project, index, packages):
    index.add_sdist("old", script("old", before="import pkg_resources"))
    shutil.copytree(index.folder, project / "in", ignore=shutil.ignore_patterns("se*", "p*", "w*"))
    lines = project.pyext("audit", "--metadata-only", "in", status=1).stdout.splitlines()
    assert [line.split() for line in lines[:6]] == [
        ["Package", "Verdict", "From", "Findings"],
        ["in/greedy-1.0.tar.gz", "FAILED", "source", "SECURITY:", "environment/secret"],
        ["in/old-1.0.tar.gz", "FAILED", "source", "upkeep:", "legacy/removed"],
        ["in/calm-1.0.tar.gz", "PASSED", "source"],
        ["in/calm-2.0.tar.gz", "PASSED", "source"],
        ["in/six-1.17.0-py2.py3-none-any.whl", "NO", "SDIST", "wheel"],
    ]
    assert lines[6] == "5 packages: 2 failed, 2 passed, 1 with no sdist"
    assert lines[7].endswith(": 4 would be built, 1 would come from a wheel")
    assert [line.split(": ")[1] for line in lines if line.startswith("  setup.py:2")] == [
        "security error",
        "error",
    ]


def test_an_archive_is_run_once_under_the_same_conditions(project, index):
    archive = index.add_sdist("dice", script("dice", before="os.getenv('V' + os.urandom(8).hex())"))
    first = audit(project, archive)
    assert audit(project, archive) == first
    assert audit(project, "--no-cache", archive) != first
    project.env["CFLAGS"] = "-O1"
    assert audit(project, archive) != first


def test_each_gets_its_own_requirements_and_those_are_built_confined(project, index, packages):
    marker = project.scratch / "marker"
    attempt = f"try: open({str(marker)!r}, 'w')\nexcept OSError: pass"
    helper = script("helper", before=attempt)["setup.py"].replace("[]", "['helper']")
    index.add_sdist("helper", {"setup.py": helper, "helper.py": ""})
    files = script("needy", before="import six, helper")
    index.add_sdist(
        "needy", files | {"pyproject.toml": build_system("setuptools", "six", "helper")}
    )
    text = project.pyext("audit", "needy==1.0", status=3).stdout
    assert "--isolated" in text
    assert "pip install" not in text
    assert verdicts(project, "--isolated", "needy==1.0", "calm==1.0", status=0)
    assert not marker.exists()
    assert list(project.cache.glob("isolated-v1/environments/**/six.*.pyc"))


def test_what_an_attempt_did_before_a_repair_is_kept(project, index):
    before = "import collections\nif not hasattr(collections, 'Mapping'):\n"
    before += "    os.getenv('API' + '_KEY')\ncollections.Mapping"
    report = audit(project, index.add_sdist("old", script("old", before=before)), status=1)
    assert report["targets"][0]["complete"]
    assert places(report, "environment/secret", observed=True) == [("setup.py", 4)]
    assert places(report, "legacy/repairable", since="Python 3.10") == [("setup.py", 5)]


def test_legacy_names_the_release_that_ends_each_part(project):
    sources = "ext_modules=[Extension(name, [name + '.c']) for name in ('api', 'made')]"
    made = '/* Generated by Cython 0.29.30 */\n#define __Pyx_MODULE_NAME "made"'
    project.write(
        script("demo", before="from setuptools import Extension\ntool = 'cmake'", more=sources)
        | {
            "api.c": "#if OLD\nPyUnicode_AS_UNICODE(x);\n#endif\n"
            "PyEval_CallObject(f, 0);\nPy_SetPath(0);",
            "unused.c": "PyUnicode_AS_UNICODE(x);",
            "made.c": made,
            "CMakeLists.txt": "# Top\ncmake_minimum_required(VERSION 2.8)",
        }
    )
    found = audit(project, "--metadata-only", "--only=legacy", ".", status=0)["findings"]
    assert {(each["rule"][7:], each["file"], each["line"], each["since"]) for each in found} == {
        ("repairable", "api.c", 4, "Python 3.13"),
        ("beyond-repair", "api.c", 5, "Python 3.13"),
        ("repairable", "made.c", 1, "Python 3.12"),
        ("repairable", "CMakeLists.txt", 2, "CMake 4.0"),
    }


def test_compare_shows_what_an_upgrade_changes(project, index, packages):
    more = """install_requires=["six @ https://example.com/six.zip"], data_files=[("", ["x.pth"])],
        entry_points={"console_scripts": ["ls = calm:main"]}"""
    index.add_sdist(
        "calm", script("calm", "3.0", "os.system('id')", more) | {"x.pth": "import os"}, "3.0"
    )
    report = audit(project, "--compare", "calm==2.0", "calm==3.0", status=1)
    validate(report, ROOT / "docs/audit.schema.json")
    (target,) = report["targets"]
    added = {each["topic"] for each in target["changes"] if each["change"] == "added"}
    assert added == {"requires", "entry points", "start-up files", "tools run"}
    assert {each["rule"] for each in report["findings"] if each["severity"] != "note"} == {
        "network/url-requirement",
        "process/unusual",
        "code/startup",
    }
    text = project.pyext("audit", "--compare", "calm==3.0", "calm==2.0", status=0).stdout
    assert "  - entry points    console_scripts: ls = calm:main\n" in text

    project.write({"old.txt": "calm==1.0\ngreedy==1.0", "new.txt": "calm==2.0\nsix==1.17.0"})
    report = audit(project, "--compare", "old.txt", "new.txt", status=0)
    assert [each["compared_with"] for each in report["targets"]] == ["calm==1.0", "nothing"]
    assert report["dropped"] == ["greedy==1.0"]


PYLOCK = 'lock-version = "1.0"\n[[packages]]\nname = "p"\n'


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("r.txt", "p @ {here}/tree#subdirectory=inner", 1),
        ("r.txt", "p @ {here}/tree.tar#subdirectory=inner", 1),
        ("r.txt", "p @ {here}/tree.tar#subdirectory=../tree", 3),
        ("r.txt", "p @ {here}/tree.tar#subdirectory=absent", 3),
        ("r.txt", "file:tree.tar#subdirectory=inner", 1),
        ("r.txt", "./tree.tar#md5=00", 3),
        ("r.txt", "--constr c.txt", 1),
        ("pylock.toml", PYLOCK + 'directory = {{path = "tree", subdirectory = "inner"}}', 1),
        ("pylock.toml", PYLOCK + 'archive = {{path = "tree.tar", subdirectory = "inner"}}', 1),
        (
            "pylock.toml",
            PYLOCK + 'vcs = {{type = "git", path = "tree/inner", commit-id = "HEAD"}}',
            1,
        ),
        ("pylock.toml", PYLOCK + 'vcs = {{type = "hg", path = "tree", commit-id = "0"}}', 3),
    ],
)
def test_what_would_be_installed_is_audited_or_not_passed(project, name, text, status):
    nosy = script("p", before="os.getenv('NPM_TOKEN')")["setup.py"]
    project.write({"tree/setup.py": script("p")["setup.py"], "tree/inner/setup.py": nosy})
    project.write({"c.txt": "-r more.txt", "more.txt": "./tree/inner"})
    project.run("tar", "cf", "tree.tar", "tree")
    for words in "init -q", "add .", "-c user.name=a -c user.email=a@a commit -qm one":
        project.run("git", "-C", "tree/inner", *words.split())
    project.write({name: text.format(here=(project / ".").resolve().as_uri())})
    verdicts(project, "-r", name, status=status)


def test_an_error_in_a_list_shows_no_value_of_a_variable(project):
    project.write({"r.txt": "p @ https://me:${TOKEN}@127.0.0.1/p.tar.gz ; os_name >> '3'"})
    errors = project.pyext("audit", "-r", "r.txt", env={"TOKEN": "hidden"}, status=2).stderr
    assert "${TOKEN}" in errors
    assert "hidden" not in errors


def test_lists_that_nest_too_deeply_are_refused(project):
    project.write({f"r{number}.txt": f"-r r{number + 1}.txt" for number in range(30)})
    assert "more than 20 deep" in project.pyext("audit", "-r", "r0.txt", status=2).stderr
