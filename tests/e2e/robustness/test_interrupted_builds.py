"""Kills, full disks, closed streams, damage and company: an archive is right, or is not written."""

import os
import random
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import PYEXT, read_wheel
from harness.c_projects import returning, values_in_wheel
from harness.faults import (
    ALLOCATING,
    CHANGING,
    HOOKS,
    calls_of,
    contents,
    needs_strace,
    struck,
    survivors,
)
from harness.requirements import machine_lacks

SCRIPT = """
    import os
    from setuptools import Extension, setup
    from setuptools.command.build_py import build_py
    from setuptools.command.install import install

    class BuildPy(build_py):
        def run(self):
            super().run()
            self.copy_file("extra.dat", os.path.join(self.build_lib, "pkg", "extra.dat"))

    class Install(install):
        pass

    setup(
        name="demo", version="1", packages=["pkg"], include_package_data=True, scripts=["tool"],
        entry_points={"console_scripts": ["demo = pkg:main"]}, install_requires=["other"],
        ext_modules=[Extension("pkg.ext", ["ext.c"])] if os.path.exists("ext.c") else [],
        cmdclass={"build_py": BuildPy} | ({"install": Install} if os.path.exists("stage") else {}),
    )
"""
FIRST = {
    "setup.py": SCRIPT,
    "MANIFEST.in": "include pkg/data.txt extra.dat",
    "README": "",
    "extra.dat": "first",
    "tool": "#!/usr/bin/python\n",
    "pkg/__init__.py": "EDITION = 1",
    "pkg/data.txt": "data",
    "pkg/draft.txt": "draft",
}
BUILDS = {
    "pure": ({}, (PYEXT, "setup.py", "sdist", "bdist_wheel")),
    "staged": ({"stage": "", "ext.c": returning(1)}, (PYEXT, "setup.py", "sdist", "bdist_wheel")),
    "hooks": ({"../hooks.py": HOOKS, "ext.c": returning(1)}, (PYEXT, "../hooks.py")),
    "private": ({"ext.c": returning(1)}, (PYEXT, "build")),
}


class Story:
    """A project in three editions: one was built, one meets a fault, and one must come out right.

    The second has a module and a rule that the third has lost again.
    """

    def __init__(self, project, kind):
        self.project = project
        files, self.argv = BUILDS[kind]
        self.temporary = project.scratch / "temporary"
        self.temporary.mkdir()
        project.env["TMPDIR"] = self.temporary
        self.first = self.build(project.write(FIRST | files))
        rules = FIRST["MANIFEST.in"] + " pkg/draft.txt"
        project.write({"pkg/draft.py": "", "extra.dat": "second", "MANIFEST.in": rules}).save()
        self.second = self.clean_build()
        self.write_third()
        self.third = self.clean_build()

    def build(self, project):
        project.run(*self.argv)
        return contents(project / "dist")

    def clean_build(self):
        for folder in ("build", "dist", "demo.egg-info"):
            shutil.rmtree(self.project / folder, ignore_errors=True)
        return self.build(self.project)

    def write_third(self):
        (self.project / "pkg/draft.py").unlink()
        self.project.write({"MANIFEST.in": FIRST["MANIFEST.in"], "pkg/__init__.py": "EDITION = 3"})

    def check(self, fault, status):
        """The second edition's build has just ended with `status`."""
        assert survivors(self.project) == [], fault
        found = contents(self.project / "dist")
        assert found.keys() == self.first.keys(), fault
        for name, archive in found.items():
            is_earlier = status != 0 and archive == self.first[name]
            assert is_earlier or archive == self.second[name], (fault, name)
        self.write_third()
        found = self.build(self.project)
        assert [name for name in found if found[name] != self.third[name]] == [], fault
        assert sorted(os.listdir(self.project / "dist")) == sorted(self.third), fault
        # A compiler that is killed leaves its own temporary files, which GCC names cc*.
        assert list(self.temporary.glob("*pyext*")) == [], fault

    def moments(self, calls, count):
        self.project.restore()
        moments = calls_of(self.project, self.argv, calls)
        return random.Random(8).sample(moments, min(count or len(moments), len(moments)))


def some_and_all(count):
    kinds = "pure", "staged", "hooks"
    cases = [(kind, count) for kind in kinds[1:]]
    cases += [pytest.param(kind, None, marks=pytest.mark.exhaustive) for kind in kinds]
    return pytest.mark.parametrize(("kind", "count"), cases)


@needs_strace
@some_and_all(6)
def test_a_kill_at_a_system_call(project, kind, count):
    story = Story(project, kind)
    statuses = set()
    for moment in story.moments(CHANGING, count):
        project.restore()
        result = project.run(*struck(project, moment, "signal=KILL"), *story.argv, status=None)
        statuses.add(result.status)
        story.check(moment, result.status)
    assert -9 in statuses


@needs_strace
@some_and_all(4)
def test_a_disk_that_is_full_from_a_system_call_on(project, kind, count):
    story = Story(project, kind)
    statuses = set()
    for name, number in story.moments(ALLOCATING, count):
        project.restore()
        full = struck(project, (name, f"{number}+"), "error=ENOSPC")
        result = project.run(*full, *story.argv, status=None)
        statuses.add(result.status)
        assert "Traceback" not in result.stderr, (name, number, result.stderr)
        story.check((name, number), result.status)
    assert statuses - {0}


@pytest.mark.parametrize(
    ("kind", "count"),
    [("staged", 3), ("private", 3)]
    + [pytest.param(kind, 40, marks=pytest.mark.exhaustive) for kind in BUILDS],
)
def test_a_kill_at_a_random_moment(project, kind, count):
    story = Story(project, kind)
    chance = random.Random(8)
    cold = {"PYEXT_NO_CACHE": "1"}
    project.restore()
    start = time.monotonic()
    project.run(*story.argv, env=cold)
    length = time.monotonic() - start
    for share in (chance.random() for _ in range(count)):
        project.restore()
        with subprocess.Popen(story.argv, cwd=project.path, env=project.environment(cold)) as build:
            time.sleep(share * length)
            build.kill()
        story.check(share, build.returncode)


def test_a_build_that_compiles_nothing_removes_what_a_killed_one_left(project):
    story = Story(project, "staged")
    (story.temporary / "pyext-0123456789abcdef.tmp").mkdir()
    story.build(project)
    assert os.listdir(story.temporary) == []


def test_a_scripts_own_copy_that_was_cut_short_is_made_again(project):
    project.write(FIRST | {"extra.dat": "x" * 100_000})
    mortal = "import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
    project.write({"setup.py": mortal + (project / "setup.py").read_text()})
    project.run(
        "sh", "-c", 'ulimit -c 0; ulimit -f 100; exec "$0" setup.py build', PYEXT, status=None
    )
    assert 0 < (project / "build/lib/pkg/extra.dat").stat().st_size < 100_000
    project.pyext("setup.py", "bdist_wheel")
    assert len(read_wheel(project.wheel())["pkg/extra.dat"]) == 100_000


def test_a_hook_tells_its_own_failure_in_a_line_and_the_scripts_in_full(project):
    project.write(FIRST | {"../hooks.py": HOOKS, "dist": "a file"})
    result = project.pyext("../hooks.py", status=1)
    assert result.stderr == f"error: [Errno 17] File exists: '{project / 'dist'}'\n"
    (project / "dist").unlink()
    project.write({"setup.py": "open('missing')"})
    assert 'setup.py", line 1' in project.pyext("../hooks.py", status=1).stderr


def test_a_small_file_system_fills_up(project):
    if project.run("unshare", "-rm", "true", status=None).status != 0:
        machine_lacks("a private mount needs user namespaces")
    project.write(FIRST | {"ext.c": returning(1), "extra.dat": random.Random(8).randbytes(100_000)})
    (project.scratch / "disk").mkdir()
    story = """
        mount -t tmpfs -o size=4m none ../disk; cp -r . ../disk/p; cd ../disk/p; mkdir ../tmp
        export TMPDIR=$PWD/../tmp PYEXT_CACHE_DIR=$PWD/../cache
        "$0" setup.py sdist bdist_wheel; cp -r dist ../../right
        for room in 0 16 64 160 300; do
            rm -rf build ../cache
            cat /dev/zero > ../ballast 2> /dev/null || truncate -s -${room}K ../ballast
            "$0" setup.py sdist bdist_wheel || echo "refused with $?"
            diff -r dist ../../right; rm ../ballast
            "$0" setup.py sdist bdist_wheel; diff -r dist ../../right
        done
    """
    result = project.run("unshare", "-rm", "sh", "-ec", story, PYEXT)
    assert set(result.stdout.splitlines()) == {"refused with 1"}
    assert result.stderr.count("No space left on device") >= result.stdout.count("refused")
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("kind", ["staged", "private"])
def test_streams_that_are_closed_full_or_broken(project, kind):
    files, argv = BUILDS[kind]
    project.write(FIRST | files | {"ext.c": "#warning loud\n" + returning(1)})
    project.env["PYEXT_NO_CACHE"] = "1"
    project.run(*argv)
    expected = contents(project / "dist")
    reader, broken = os.pipe()
    os.close(reader)
    for streams in ("", ">&-", "2>&-", "<&- >&- 2>&-", ">/dev/full 2>&1"):
        shutil.rmtree(project / "dist")
        shutil.rmtree(project / "build", ignore_errors=True)
        shell = "sh", "-c", f'exec "$@" {streams}', "sh", *argv
        options = {"cwd": project.path, "env": project.environment()}
        status = subprocess.call(shell, stdout=broken, stderr=broken, **options)
        assert (status, contents(project / "dist") == expected) == (0, True), streams
    os.close(broken)


DAMAGE = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "cut after a record": lambda data: data[: data.find(b"\0") + 1],
    "zeroed": lambda data: bytes(len(data)),
    "renamed": lambda data: data.replace(b"draft", b"craft"),
}


def test_a_damaged_state_and_cache_give_the_clean_result(project):
    story = Story(project, "staged")
    for name, damage in DAMAGE.items():
        project.restore()
        project.run(*story.argv)
        key = os.getxattr(project / "build", "user.pyext.state").decode()
        stored = [*project.scratch.glob(f"state/*/*/{key}/*"), *project.cache.rglob("*")]
        for file in filter(os.path.isfile, stored):
            file.write_bytes(damage(file.read_bytes()))
        story.check(name, 0)


def test_six_different_builds_at_once_each_get_their_own_result(project):
    project.write(FIRST | {"ext.c": returning("NUMBER")})
    hooks = "import sys, pyext.build_meta as b; b.build_{}(sys.argv[1])"
    project.write({f"../{kind}.py": hooks.format(kind) for kind in ("sdist", "wheel")})
    project.pyext("setup.py", "sdist", "-d", "../alone")
    commands = [("setup.py", "sdist", "bdist_wheel", "-d"), ("../wheel.py",), ("../sdist.py",)] * 2

    def build(number):
        project.pyext(*commands[number], f"../{number}", env={"CFLAGS": f"-DNUMBER={number}"})

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(build, range(6)))
    for folder in ("project/dist", "2", "5"):
        assert contents(project.scratch / folder) == contents(project.scratch / "alone")
    for number in (0, 1, 3, 4):
        shutil.rmtree(project / "dist")
        shutil.copytree(project.scratch / str(number), project / "dist")
        assert values_in_wheel(project, "pkg/ext") == [number]
        assert read_wheel(project.wheel())["pkg/extra.dat"] == b"first"


def test_a_build_that_waited_does_not_take_the_others_copies_for_its_own(project):
    """The second build starts first, and is overtaken by one of another edition."""
    overtaken = """
        import os, time
        from setuptools import setup
        if edition := os.environ.get("EDITION"):
            open("../started", "w").close()
            while not os.path.exists("../overtaken"):
                time.sleep(0.01)
        setup(name="demo", version="1", packages=["pkg"], package_dir={"pkg": edition or "new"})
    """
    project.write({"setup.py": overtaken, "old/__init__.py": "old", "new/__init__.py": "new"})
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(project.pyext, "setup.py", "bdist_wheel", env={"EDITION": "old"})
        while not (slow.done() or (project.scratch / "started").exists()):
            time.sleep(0.01)
        project.pyext("setup.py", "bdist_wheel", status=None)
        project.write({"../overtaken": ""})
        slow.result()
    assert read_wheel(project.wheel())["pkg/__init__.py"] == b"old"
