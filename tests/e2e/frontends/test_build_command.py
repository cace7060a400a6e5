"""`pyext build`."""

import io
import os
import signal
import subprocess
import tarfile

import pytest

from harness import PYEXT, read_wheel

PYPROJECT = '[project]\nname = "demo"\nversion = "1"\n'


@pytest.fixture
def temporary(project):
    """The build's TMPDIR, which must end up empty."""
    folder = project.scratch / "tmp"
    folder.mkdir()
    project.env["TMPDIR"] = folder
    yield folder
    assert not list(folder.iterdir())


def snapshot(folder):
    return {file: file.lstat().st_ctime_ns for file in [folder, *folder.rglob("*")]}


def test_a_read_only_folder_and_its_sdist_give_one_wheel(project, temporary):
    project.use_fixture("hello").write({"build/lib/stale.py": ""})
    project.run("chmod", "-R", "a-w", ".")
    before = snapshot(project.path)
    project.pyext("build", "-o", "../first")
    (sdist,) = project.scratch.glob("first/*.tar.gz")
    project.pyext("--no-cache", "build", sdist, "--out-dir", "../second")
    assert snapshot(project.path) == before
    wheel = project.wheel("../second")
    assert os.listdir(wheel.parent) == [wheel.name]
    assert wheel.read_bytes() == project.wheel("../first").read_bytes()
    assert project.run_from_wheel("import hello; print(hello.greet('you'))", wheel) == "hello, you"
    project.run("chmod", "-R", "u+w", ".")


def test_a_project_needs_no_script(project, temporary):
    project.write({"pyproject.toml": PYPROJECT, "src/demo/__init__.py": ""})
    assert "pyext: wrote dist/demo-1-py3-none-any.whl" in project.pyext("build", "--wheel").stderr
    assert "demo/__init__.py" in read_wheel(project.wheel())
    assert sorted(os.listdir(project.path)) == ["dist", "pyproject.toml", "src"]


def test_the_script_can_ask_git_and_read_above_its_folder(project, temporary):
    script = """
        import setuptools, subprocess
        tag = subprocess.getoutput("git describe --tags --dirty")
        setuptools.setup(name=open("../NAME").read(), version=tag, py_modules=[])
    """
    project.write({"python/setup.py": script, "NAME": "demo"})
    git = "git -c user.name=a -c user.email=a@example.org"
    project.run("sh", "-ec", f"git init -q; git add .; {git} commit -qm a; git tag 1.5")
    before = snapshot(project / ".git")
    project.pyext("build", "-w", "--project-root", ".", "python")
    assert project.wheel().name == "demo-1.5-py3-none-any.whl"
    assert snapshot(project / ".git") == before


def test_an_in_tree_backend_is_used(project, temporary):
    system = '[build-system]\nrequires = ["pyext-build"]\nbuild-backend = "own"\n'
    system += 'backend-path = ["tools"]\n'
    backend = "from setuptools.build_meta import *\nopen('demo.py', 'w').close()\n"
    project.write({"pyproject.toml": system + PYPROJECT, "tools/own.py": backend})
    project.pyext("build", "-w")
    assert "demo.py" in read_wheel(project.wheel())


def test_missing_requirements_are_named_with_the_command(project, temporary):
    requires = """["setuptools<60", "wheel", "absent-tool>=2", "other; os_name == 'nt'"]"""
    project.write({"pyproject.toml": f"[build-system]\nrequires = {requires}\n" + PYPROJECT})
    message = project.pyext("build", status=1).stderr
    assert "pyproject.toml: the build needs absent-tool>=2\n" in message
    assert f"{project.python} -m pip install 'absent-tool>=2'" in message
    assert not (project / "dist").exists()


@pytest.mark.parametrize(
    ("name", "kind", "target"),
    [
        ("p/../../escaped", tarfile.REGTYPE, ""),
        ("p/link", tarfile.SYMTYPE, "../../escaped"),
        ("p/link", tarfile.LNKTYPE, "../escaped"),
        ("p/pipe", tarfile.FIFOTYPE, ""),
    ],
)
def test_unsafe_members_are_refused(project, temporary, name, kind, target):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    with tarfile.open(project / "p.tar.gz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO())
    message = project.pyext("build", "p.tar.gz", status=1).stderr
    assert f"p.tar.gz: refused, because its member '{name}'" in message


def test_wrong_use(project, temporary):
    assert "has none of pyproject.toml, setup.py" in project.pyext("build", status=2).stderr
    assert "cannot find the folder or sdist" in project.pyext("build", "absent", status=2).stderr
    project.write({"notes.txt": "words " * 200})
    assert "cannot be read as a tar or zip" in project.pyext("build", "notes.txt", status=1).stderr


def test_an_interrupt_reaches_the_script_and_cleans_up(project, temporary):
    project.write({"setup.py": "import time; print('started', flush=True); time.sleep(600)"})
    options = {"cwd": project.path, "env": project.environment(), "stdout": subprocess.PIPE}
    restore_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([PYEXT, "build"], preexec_fn=restore_sigint, **options) as process:
        assert process.stdout.readline() == b"started\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
