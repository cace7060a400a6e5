"""Limits, and that nothing outlives a build. Every script here would end by itself."""

import os
import select
import signal
import subprocess
import time

import pytest

from harness import PYEXT

GREEDY = {
    "time": ("--max-time=1s", "pass", "ran for more than 1 s; --max-time"),
    "memory": ("--max-memory=64M", "held = b'x' * (96 << 20)", "64 MiB of memory; --max-memory"),
    "memory in children": (
        "--max-memory=64M",
        "os.fork(); os.fork(); held = b'x' * (24 << 20)",
        "64 MiB of memory; --max-memory",
    ),
    "processes": (
        "--max-processes=4",
        "[subprocess.Popen(['sleep', '30']) for _ in range(4)]",
        "more than 4 processes; --max-processes",
    ),
    "files": (
        "--max-output=1M",
        "[open(f'f{n}', 'wb').write(b'x' * 400_000) for n in range(3)]",
        "wrote more than 1 MiB of files; --max-output",
    ),
    "files without names": (
        "--max-output=1M",
        "[os.write(os.memfd_create('f'), b'x' * 400_000) for n in range(3)]",
        "wrote more than 1 MiB of files; --max-output",
    ),
    "printing": ("--max-output=1M", "print('x' * (2 << 20))", "printed more than 1 MiB"),
}


@pytest.mark.parametrize("kind", GREEDY)
def test_a_build_is_stopped_at_a_limit(project, confined, kind):
    flag, code, message = GREEDY[kind]
    project.write({"greedy.py": f"import os, subprocess, time\n{code}\ntime.sleep(30)\n"})
    assert message in confined(flag, "greedy.py", status=1).stderr


def test_a_build_within_its_limits_is_left_alone(project, confined):
    project.write(
        {
            "large": b"x" * (2 << 20),
            "modest.py": """
                import os, time
                shared = b"x" * (40 << 20)
                os.fork()
                time.sleep(0.2)
            """,
        }
    )
    confined("--max-memory=64M", "--max-processes=2", "--max-output=1M", "modest.py")


def test_the_kernel_bounds_one_file(project, confined):
    project.write({"big.py": "open('big', 'wb').write(b'x' * (2 << 20))"})
    assert "--max-output" in confined("--max-output=1M", "big.py", status=1).stderr


@pytest.mark.parametrize("flag", ["--max-time=soon", "--max-memory=0", "--max-output=1X"])
def test_a_bad_limit_is_wrong_use(project, flag):
    project.write({"empty.py": ""})
    name, value = flag.split("=")
    message = project.pyext("--sandbox", flag, "empty.py", status=2).stderr
    assert f"{name} (or " in message and f"'{value}'" in message


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_build(project, backend, ending):
    """The daemon holds a FIFO open, so the end of that is the end of the daemon."""
    fifo, temporary = project.scratch / "fifo", project.scratch / "tmp"
    os.mkfifo(fifo)
    temporary.mkdir()
    project.write(
        {
            "daemon.py": f"""
                import os, signal, time
                held = os.open({str(fifo)!r}, os.O_WRONLY)
                ready, tell = os.pipe()
                if os.fork() == 0:
                    os.setsid()
                    if os.fork() == 0:
                        signal.signal(signal.SIGTERM, signal.SIG_IGN)
                        os.write(tell, b"x")
                        time.sleep(30)
                    os._exit(0)
                os.write(held, os.read(ready, 1))
                time.sleep({30 if ending else 0})
            """
        }
    )
    command = [PYEXT, f"--sandbox={backend}", "--allow-write", fifo, "daemon.py"]
    variables = project.environment({"TMPDIR": temporary})
    default_interrupt = ["env", "--default-signal=INT"]
    build = subprocess.Popen([*default_interrupt, *command], cwd=project.path, env=variables)
    with build, open(fifo, "rb", buffering=0) as alive:
        assert alive.read(1) == b"x"
        if ending:
            build.send_signal(ending)
        assert build.wait() == {None: 0, signal.SIGKILL: -signal.SIGKILL}.get(ending, 130)
        patience = 10 if ending == signal.SIGKILL else 0
        assert select.select([alive], [], [], patience)[0] and alive.read() == b""
    deadline = time.monotonic() + patience
    while any(temporary.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not any(temporary.iterdir())
