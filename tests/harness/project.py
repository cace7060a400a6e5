"""A source tree in a scratch folder, and ways to run things in it."""

import dataclasses
import shutil
import subprocess
import tempfile
import textwrap
import zipfile
from pathlib import Path

from harness.environment import FIXTURES, bare_python, build_environment
from harness.installation import PYEXT, pyext_for


@dataclasses.dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr


class Project:
    """`scratch/project` is the tree; pyext's cache is beside it and starts empty.

    `layers`, `env`, `python`, `oracle` and `cwd` (relative to the tree) apply to every run.
    """

    def __init__(self, scratch):
        self.scratch = Path(scratch)
        self.path = self.scratch / "project"
        self.path.mkdir(parents=True, exist_ok=True)
        self.cache = self.scratch / "cache"
        self.python = bare_python()
        self.executable = PYEXT
        self.layers = []
        self.env = {}
        self.oracle = "setuptools"
        self.cwd = "."

    def __truediv__(self, name):
        return self.path / name

    def write(self, files):
        """Adds {name: content}. Text is dedented; bytes are written as they are."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            file.write_bytes(content)
        return self

    def use_fixture(self, name):
        shutil.copytree(FIXTURES / name, self.path, symlinks=True, dirs_exist_ok=True)
        return self

    def use_python(self, python):
        """Builds for an interpreter of any version, with the pyext that is installed for it."""
        self.python, self.executable = python, pyext_for(python)
        return self

    def environment(self, env=None, oracle=None):
        variables = build_environment(self.python, self.layers, oracle)
        variables |= {"PYEXT_PYTHON": self.python, "PYEXT_CACHE_DIR": self.cache}
        variables["XDG_STATE_HOME"] = self.scratch / "state"
        variables |= self.env | (env or {})
        return {name: str(value) for name, value in variables.items() if value is not None}

    def run(self, *argv, env=None, oracle=None, status=0, timeout=1800):
        """Runs `argv` in the tree and checks its exit status, unless `status` is None."""
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=self.path / self.cwd,
            env=self.environment(env, oracle),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout,
        )
        result = Result(done.returncode, done.stdout, done.stderr)
        assert status in (None, result.status), (
            f"{argv} exited with {result.status}:\n{result.output[-6000:]}"
        )
        return result

    def pyext(self, *args, **options):
        """`pyext ARGS...`, such as `pyext("setup.py", "bdist_wheel")`."""
        return self.run(self.executable, *args, **options)

    def setuptools(self, *args, **options):
        """`python ARGS...` with the real setuptools."""
        return self.run(self.python, *args, oracle=self.oracle, **options)

    def wheel(self, folder="dist"):
        """The one wheel that has been built."""
        (found,) = (self.path / self.cwd / folder).glob("*.whl")
        return found

    def run_from_wheel(self, code, wheel=None):
        """What `code` prints when run away from the tree, with the unpacked wheel importable."""
        site = tempfile.mkdtemp(dir=self.scratch)
        with zipfile.ZipFile(wheel or self.wheel()) as archive:
            archive.extractall(site)
        start = f"import os; os.chdir({site!r})\n"
        return self.run(self.python, "-c", start + textwrap.dedent(code)).stdout.strip()

    def save(self):
        """Remembers the tree, for `restore`."""
        saved = self.scratch / "saved"
        shutil.rmtree(saved, ignore_errors=True)
        subprocess.run(["cp", "-a", self.path, saved], check=True)

    def restore(self):
        # Moved aside, since removing thousands of folders takes longer than any build of them.
        self.path.rename(tempfile.mkdtemp(prefix="used-", dir=self.scratch))
        subprocess.run(["cp", "-a", self.scratch / "saved", self.path], check=True)
