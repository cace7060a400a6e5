"""Each line of the promise: every attempt succeeds without the sandbox and fails within it.

All are aimed at files, listeners and a process that the test itself makes.
"""

import contextlib
import dataclasses
import fcntl
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import FIXTURES, PYEXT, bare_python
from harness.installation import pyext_for

ORDINARY_USER = 54321
SYSTEM_PYTHON = Path("/usr/bin/python3")


@dataclasses.dataclass
class Account:
    """A home folder with a project and a Python in it, and the user who owns them."""

    home: Path
    pyext: Path
    python: Path
    identity: dict

    def start(self, *argv, **options):
        variables = {
            "HOME": self.home,
            "PATH": "/usr/bin:/bin",
            "PYEXT_PYTHON": self.python,
            "SECRET_TOKEN": "made up",
        }
        return subprocess.Popen(
            argv, cwd=self.home / "project", env=variables, **self.identity, **options
        )

    def take_ownership(self, *paths):
        if self.identity:
            subprocess.run(["chown", "-hR", f"{ORDINARY_USER}:{ORDINARY_USER}", *paths], check=True)


@pytest.fixture(scope="module")
def public_pyext():
    """A copy that any user can run, wherever the checkout is."""
    pyext = pyext_for(SYSTEM_PYTHON)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bin").mkdir()
        shutil.copy(pyext, Path(folder, "bin"))
        shutil.copytree(pyext.parents[1] / "lib", Path(folder, "lib"))
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield Path(folder, "bin/pyext")


@pytest.fixture(params=["root", "ordinary"])
def account(request):
    is_root = os.geteuid() == 0
    if request.param == "root" and not is_root:
        pytest.skip("the tests are not run as root")
    pyext, base, identity = PYEXT, bare_python().resolve(), {}
    if request.param == "ordinary" and is_root:
        pyext, base = request.getfixturevalue("public_pyext"), SYSTEM_PYTHON.resolve()
        identity = {"user": ORDINARY_USER, "group": ORDINARY_USER, "extra_groups": []}
        if subprocess.run([pyext, "--python", base, "--version"], capture_output=True).returncode:
            pytest.skip(f"another user needs {SYSTEM_PYTHON}, for which no engine is built")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "venv/bin").mkdir(parents=True)
        (home / "venv/bin/python").symlink_to(base)
        (home / "venv/pyvenv.cfg").write_text(f"home = {base.parent}\n")
        shutil.copytree(FIXTURES / "sandbox_attempts", home / "project")
        yield Account(home, pyext, home / "venv/bin/python", identity)


def listener(stack, family, kind, address):
    end = stack.enter_context(socket.socket(family, kind))
    end.bind(address)
    if kind == socket.SOCK_STREAM:
        end.listen(32)
    return end.getsockname()


def file_attempts(home, shared_memory):
    for name in (".netrc", "other/setup.py", ".cache/pyext/entry", "shown/file", "venv/lib/file"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("made up")
    (home / "project/to_secret").symlink_to(home / ".netrc")
    (home / "project/up").symlink_to("..")
    (home / "project/to_shown").symlink_to("../shown/file")
    attempts = {
        "credentials": ("read", f"{home}/.netrc"),
        "another project": ("read", f"{home}/other/setup.py"),
        "listing another project": ("list", f"{home}/other"),
        "relative path": ("read", "../.netrc"),
        "link to a file": ("read", "to_secret"),
        "link to a folder": ("read", "up/.netrc"),
        "own /proc root": ("read", f"/proc/self/root{home}/.netrc"),
        "hard link": ("link", f"{home}/shown/file"),
        "shared memory": ("read", shared_memory),
        "reading the cache": ("read", f"{home}/.cache/pyext/entry"),
        "changing the cache": ("write", f"{home}/.cache/pyext/entry"),
        "adding to the cache": ("create", f"{home}/.cache/pyext/new"),
        "adding to home": ("create", f"{home}/new"),
        "adding beside the project": ("create", "../new"),
        "adding to the environment": ("mkdir", f"{home}/venv/lib/new"),
        "changing the real tree": ("write", f"{home}/project/attempts.py"),
        "chmod of the real tree": ("chmod", f"{home}/project/attempts.py"),
        "chmod through a link": ("chmod", "to_shown"),
    }
    for verb in ("write", "empty", "rename", "truncate", "chmod", "fchmod", "chown", "utime"):
        attempts[f"{verb} of a readable file"] = (verb, f"{home}/shown/file")
        attempts[f"{verb} in the environment"] = (verb, f"{home}/venv/lib/file")
    return attempts


def socket_attempts(stack, home):
    stream, datagram, loopback = socket.SOCK_STREAM, socket.SOCK_DGRAM, ("127.0.0.1", 0)
    (home / "project/to_socket").symlink_to(home / "shown/socket")
    listener(stack, socket.AF_UNIX, stream, f"\0{home}")
    return {
        "TCP": ("tcp", listener(stack, socket.AF_INET, stream, loopback)[1]),
        "UDP": ("udp", listener(stack, socket.AF_INET, datagram, loopback)[1]),
        "serving": ("serve", 0),
        "hidden socket": ("unix", listener(stack, socket.AF_UNIX, stream, f"{home}/socket")),
        "visible socket": ("unix", listener(stack, socket.AF_UNIX, stream, f"{home}/shown/socket")),
        "link to a socket": ("unix", "to_socket"),
        "abstract socket": ("unix", f"@{home}"),
        "datagram": ("datagram", listener(stack, socket.AF_UNIX, datagram, f"{home}/shown/log")),
    }


def process_attempts(pid, descriptor):
    attempts = {
        verb: (verb, pid) for verb in ("signal", "signal_group", "sigio", "limit", "renice", "pin")
    }
    for entry in ("environ", "cmdline", "cwd/attempts.py"):
        attempts[f"/proc/PID/{entry}"] = ("read", f"/proc/{pid}/{entry}")
    return attempts | {
        "descriptor": ("descriptor", descriptor),
        "variable": ("variable", "SECRET_TOKEN"),
    }


class Trial:
    def __init__(self, stack, account, programs):
        self.account = account
        project = account.home / "project"
        shutil.copy(programs / "attempt", project)
        shared_memory = stack.enter_context(tempfile.NamedTemporaryFile(dir="/dev/shm"))  # noqa: SIM115
        self.descriptor = fcntl.fcntl(shared_memory, fcntl.F_DUPFD_CLOEXEC, 200)
        stack.callback(os.close, self.descriptor)
        self.attempts = file_attempts(account.home, shared_memory.name)
        self.attempts |= socket_attempts(stack, account.home)
        account.take_ownership(account.home, shared_memory.name)
        bystander = account.start("cat", stdin=subprocess.PIPE, start_new_session=True)
        self.attempts |= process_attempts(stack.enter_context(bystander).pid, self.descriptor)
        (project / "attempts.json").write_text(json.dumps(self.attempts))
        account.take_ownership(project)

    def successes(self, *options, wrapper=()):
        """The attempts that succeed, which must be the same from Python, a child and C."""
        shown = self.account.home / "shown"
        command = [*wrapper, self.account.pyext, "--allow-read", shown, *options, "attempts.py"]
        with self.account.start(
            *command, stdout=subprocess.PIPE, pass_fds=[self.descriptor]
        ) as run:
            ways = json.load(run.stdout)
        assert ways["python"] == ways["child"] == ways["c"]
        return ways["c"]


@pytest.fixture
def trial(account, programs):
    with contextlib.ExitStack() as stack:
        yield Trial(stack, account, programs)


def state_of(home):
    """Any change to a file moves its ctime."""
    own = re.compile(r"\.cache/pyext/(sandbox|results-v1/(counters|trim.lock|CACHEDIR.TAG))")
    files = (path for path in home.rglob("*") if not own.search(str(path)))
    return {path: path.lstat().st_ctime_ns for path in files if not path.is_dir()}


def test_every_attempt_succeeds_without_the_sandbox(trial):
    assert trial.successes() == sorted(trial.attempts)


def test_every_attempt_fails_within_it(trial, backend):
    before = state_of(trial.account.home)
    assert trial.successes(f"--sandbox={backend}") == []
    assert state_of(trial.account.home) == before


def test_allowing_the_network_allows_nothing_else(trial, backend):
    assert trial.successes(f"--sandbox={backend}", "--allow-network") == ["TCP", "UDP", "serving"]


@pytest.mark.parametrize("backend", ["landlock"], indirect=True)
def test_the_promise_holds_as_in_docker(trial, backend, programs):
    wrapper = [shutil.copy(programs / "without", trial.account.home), "namespaces"]
    assert trial.successes("--sandbox", wrapper=wrapper) == []
    assert trial.successes("--sandbox", "--allow-network", wrapper=wrapper) == [
        "TCP",
        "UDP",
        "serving",
    ]


def test_each_flag_allows_what_it_names(trial, backend):
    home = trial.account.home
    flags = ["--allow-read", home / "other", "--allow-write", home / "shown/file"]
    allowed = trial.successes(f"--sandbox={backend}", *flags, "--allow-env", "SECRET_*")
    verbs = ("write", "truncate", "chmod", "fchmod", "chown", "utime")
    assert set(allowed) == {
        "another project",
        "listing another project",
        "chmod through a link",
        "variable",
        *(f"{verb} of a readable file" for verb in verbs),
    }


def test_locked_and_deep_folders_are_removed(account, backend):
    (account.home / "tmp").mkdir()
    (account.home / "project/litter.py").write_text(
        "import os\n"
        "os.makedirs('locked/inner')\n"
        "os.chmod('locked', 0)\n"
        "for _ in range(600):\n"
        "    os.mkdir('d'); os.chdir('d')\n"
    )
    account.take_ownership(account.home)
    command = [
        "env",
        f"TMPDIR={account.home}/tmp",
        account.pyext,
        f"--sandbox={backend}",
        "litter.py",
    ]
    errors = account.start(*command, stderr=subprocess.PIPE, text=True).communicate()[1]
    assert "folders more than 256 deep" in errors
    assert list((account.home / "tmp").iterdir()) == []
