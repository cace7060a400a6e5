"""What pyext remembers about build/, and its lock on the tree: neither shows to a script."""

import fcntl
import os
import shutil

import pytest

from harness import FIXTURES, read_wheel
from harness.requirements import require_any_backend

MODULES = {"pkg/__init__.py": "", "pkg/kept.py": "A = 1\n", "pkg/gone.py": "B = 2\n"}
SCRIPT = "from setuptools import setup\nsetup(name='demo', version='1', packages=['pkg'])\n"


@pytest.fixture
def project(project):
    return project.write(MODULES | {"setup.py": SCRIPT})


def shipped(project, *options):
    result = project.pyext(*options, "setup.py", "bdist_wheel")
    assert "damaged" not in result.stderr
    return {name for name in read_wheel(project.wheel()) if name.startswith("pkg/")}


def test_build_holds_what_it_holds_under_setuptools(project):
    def listing(tool):
        project.restore()
        tool("setup.py", "bdist_wheel", "--keep-temp")
        return sorted(path.relative_to(project.path) for path in (project / "build").rglob("*"))

    project.save()
    assert listing(project.pyext) == listing(project.setuptools)


@pytest.mark.parametrize("change", ["move", "copy", "sandbox", "no cache", "no state folder"])
def test_a_module_that_left_the_project_does_not_ship(project, change):
    if change == "no state folder":
        project.env["XDG_STATE_HOME"] = project / "setup.py/impossible"
    assert "pkg/gone.py" in shipped(project)
    if change in ("move", "copy"):
        elsewhere = project.scratch / "elsewhere"
        project.run(*(["mv"] if change == "move" else ["cp", "-a"]), project.path, elsewhere)
        project.path = elsewhere
    elif change == "sandbox":
        require_any_backend()
    shutil.rmtree(project.cache, ignore_errors=True)
    (project / "pkg/gone.py").unlink()
    options = {"sandbox": ["--sandbox"], "no cache": ["--no-cache"]}.get(change, [])
    assert shipped(project, *options) == {"pkg/__init__.py", "pkg/kept.py"}


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_state_opens_whole(project, version):
    """The fixtures were written by the releases that had these formats, for these three files."""
    for name, text in MODULES.items():
        project.write({f"build/lib/{name}": text})
        os.utime(project / "build/lib" / name, (1_700_000_000, 1_700_000_000))
    project.write({"build/lib/pkg/scripts_own.py": ""})
    for name in ("lib", "lib.of-another-python"):
        stored = FIXTURES / f"build_state/version-{version}"
        shutil.copy(stored, project / f"build/.pyext-state-{name}")
    project.pyext("setup.py", "build_ext")
    (project / "pkg/gone.py").unlink()
    assert shipped(project) == {"pkg/__init__.py", "pkg/kept.py", "pkg/scripts_own.py"}
    assert not list(project.path.glob("build/.*"))
    (project / "pkg/kept.py").unlink()
    assert shipped(project) == {"pkg/__init__.py", "pkg/scripts_own.py"}


def test_an_older_mark_on_the_staging_folder_is_honoured(project):
    project.pyext("setup.py", "bdist_wheel", "--keep-temp")
    (staging,) = project.path.glob("build/bdist.*/wheel")
    shutil.rmtree(project.scratch / "state")
    project.write({staging / "pkg/left.py": "", f"{staging}.pyext-staging": ""})
    assert "pkg/left.py" not in shipped(project)
    assert not list(project.path.glob("build/*/*.pyext-*"))


@pytest.mark.parametrize("lock", [(fcntl.flock, fcntl.LOCK_EX), (fcntl.lockf, fcntl.LOCK_SH)])
def test_the_users_lock_on_the_folder_holds_no_build_up(project, lock):
    folder = os.open(project.path, os.O_RDONLY)
    lock[0](folder, lock[1])
    assert "waiting" not in project.pyext("setup.py", "build", timeout=60).stderr
    os.close(folder)


def test_a_command_can_lock_the_folder_and_start_a_build_in_it(project):
    script = """
        import subprocess, sys
        from setuptools import setup
        from setuptools.command.build import build

        class locking(build):
            def run(self):
                subprocess.check_call(["flock", "-n", ".", sys.executable, "setup.py", "egg_info"])

        setup(name="demo", version="1", packages=["pkg"], cmdclass={"build": locking})
    """
    project.write({"setup.py": script}).pyext("setup.py", "build", timeout=60)
    assert (project / "demo.egg-info/PKG-INFO").exists()
