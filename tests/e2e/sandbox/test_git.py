"""Git gives the same answers in a private copy as in the original, and shows no more."""

import os

import pytest

from harness.requirements import require_backend
from harness.sandboxed import BACKENDS

QUESTIONS = """
git diff-index --name-status HEAD; git describe --dirty; git status --porcelain; git ls-files
git rev-parse HEAD --show-prefix --abbrev-ref HEAD; git log --format=%s; git submodule status
"""
SCRIPT = f"""
import subprocess, setuptools
print("<<", subprocess.getoutput({QUESTIONS!r}.strip()), ">>")
setuptools.setup(name="demo", version="1", py_modules=[])
"""
START = """
commit() { git add -A; git commit -qm "$1"; git tag -fam tag v1; }
git init -q $FORMAT; printf '*.egg-info\\n' > .gitignore; echo a > a; commit first
"""
SUBMODULE = "git clone -q . ../part; git submodule -q add ../part sub; commit second"
SUBFOLDER = "mkdir py; cp setup.py py; touch py/x.egg-info; commit second"

# What to do to a fresh checkout, and the folder to build in.
CHECKOUTS = {
    "links": ("ln -s ../shared out; ln -s $PWD/a absolute; ln -s .. up; commit second", "."),
    "tracked output": (
        "mkdir -p build/lib dist env/bin; touch build/lib/a dist/a.whl env/pyvenv.cfg env/bin/a;"
        "commit second",
        ".",
    ),
    "modes": ("touch b c; chmod 555 b; commit second; chmod 0 c; git status > /dev/null", "."),
    "changes": ("echo b > b; commit second; echo c > a; rm b; touch new", "."),
    "index version 4": ("touch ab abc; commit second; git update-index --index-version 4", "."),
    "split index": ("git update-index --split-index", "."),
    "user's ignores": ("mkdir -p ~/.config/git; echo note > ~/.config/git/ignore; touch note", "."),
    "absolute work tree": ("git config core.worktree $PWD", "."),
    "worktree": ("git worktree add -q ../other", "../other"),
    "worktree in a bare clone": (
        "git clone -q --bare . ../bare; git -C ../bare worktree add -q tree",
        "../bare/tree",
    ),
    "superproject": (SUBMODULE, "."),
    "submodule": (SUBMODULE, "sub"),
}
# These need what only the project's own files point to, which is the last field.
BEYOND = {
    "shared clone": ("git clone -q --shared . ../other", "../other", "project/.git/objects"),
    "separate folder": ("git init -q --separate-git-dir ../store", ".", "store"),
    "subfolder": (SUBFOLDER, "py", "project"),
    "subfolder of a changed checkout": (SUBFOLDER + "; echo c > a", "py", "project"),
}


@pytest.fixture(params=["build", *BACKENDS, "both"])
def copied(request, project):
    """The arguments of a build that works on a copy."""
    build = ["build", "-w", "-o", project.scratch / "out"]
    if request.param == "build":
        return build
    backend = "namespaces" if request.param == "both" else request.param
    require_backend(backend)
    return [f"--sandbox={backend}", *(build if request.param == "both" else ["setup.py", "-V"])]


def make_checkout(project, steps, folder=".", **variables):
    settings = "[user]\nname = a\nemail = a@example.invalid\n[protocol.file]\nallow = always"
    project.env |= {"HOME": project.scratch / "home", "XDG_CONFIG_HOME": None}
    project.write({"setup.py": SCRIPT, "../home/.gitconfig": settings})
    project.run("sh", "-ec", START + steps, env=variables)
    project.cwd = folder


def answers(result):
    return result.output.partition("<<")[2].partition(">>")[0].strip()


def check_same_answers(project, *args):
    stored = project.scratch.rglob("index")
    before = {file: file.read_bytes() for file in stored}
    result = project.pyext(*args)
    assert {file: file.read_bytes() for file in before} == before
    expected = project.run("sh", "-c", f"exec 2>&1\n{QUESTIONS}").stdout.strip()
    assert "v1" in expected
    assert answers(result) == expected
    assert "git needs" not in result.stderr


@pytest.mark.parametrize("kind", CHECKOUTS)
def test_git_gives_the_same_answers(project, copied, kind):
    make_checkout(project, *CHECKOUTS[kind])
    check_same_answers(project, *copied)


def test_a_repository_with_long_hashes(project):
    make_checkout(project, CHECKOUTS["tracked output"][0], FORMAT="--object-format=sha256")
    check_same_answers(project, "build", "-w", "-o", "../out")


@pytest.mark.parametrize("kind", BEYOND)
def test_what_lies_beyond_is_named_and_can_be_allowed(project, copied, kind):
    steps, folder, needed = BEYOND[kind]
    make_checkout(project, steps, folder)
    options = []
    if copied[0] != "build":
        options = ["--allow-read", project.scratch / needed]
        refused = project.pyext(*copied)
        assert f"--allow-read {options[1]})" in refused.stderr
        assert "first" not in answers(refused)
    check_same_answers(project, *options, *copied)


# Each makes the project point at another repository of the same user.
POINTERS = {
    "gitdir": "echo gitdir: ../private/.git > .git",
    "link": "ln -s ../private/.git .git",
    "another's worktree": "echo gitdir: ../private/.git/worktrees/tree > .git",
    "commondir": "git init -q; echo ../../private/.git > .git/commondir",
    "alternates": "git init -q; echo $PWD/../private/.git/objects > .git/objects/info/alternates",
    "objects": "git init -q; rm -r .git/objects; ln -s ../../private/.git/objects .git",
    "index": "git init -q; ln -s ../../private/.git/index .git",
}


@pytest.mark.parametrize("kind", POINTERS)
def test_the_projects_pointers_open_nothing(project, confined, kind):
    steps = "touch unseen; commit unseen; git worktree add -q ../tree; mkdir ../private;"
    make_checkout(project, steps + "mv .git unseen ../private;" + POINTERS[kind])
    head = project.run("git", "-C", "../private", "rev-parse", "HEAD").stdout.strip()
    probe = f"git log -1 {head}; git ls-files; grep -Rah unseen .git ../private"
    project.write({"s.py": f"import os; os.system({probe!r})"})
    assert "unseen" not in confined("s.py").stdout


def test_an_audit_sees_the_version_of_a_worktree(project, backend):
    make_checkout(project, *CHECKOUTS["worktree"])
    check = "assert subprocess.getoutput('git describe') == 'v1'\n"
    project.write({"../other/setup.py": SCRIPT + check})
    assert "[file/" not in project.pyext("audit", f"--sandbox={backend}", ".").stdout


def test_no_program_of_the_projects_runs_outside(project, confined):
    mark = project.scratch / "ran"
    make_checkout(project, f"git config core.fsmonitor 'touch {mark}; false'")
    assert "v1" in answers(confined("setup.py", "--version"))
    assert not mark.exists()


def test_a_link_out_of_the_project_leads_to_what_is_allowed(project, confined):
    project.write({"../shared/a": "shown", "../shared/b": "", "s.py": "print(open('l/a').read())"})
    (project / "l").symlink_to("../shared")
    assert f"--allow-read {project.scratch}/shared/a" in confined("s.py", status=1).stderr
    assert confined("--allow-read", project.scratch / "shared/a", "s.py").stdout == "shown\n"
    assert sorted(os.listdir(project.scratch / "shared")) == ["a", "b"]
