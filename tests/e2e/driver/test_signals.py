"""Signals reach a build or a command once, never restart it, and leave nothing running."""

import os
import signal
import subprocess

import pytest

from harness.faults import survivors
from harness.native import wait_until

COUNTING = """
    import os, signal, sys
    number = int(sys.argv[1])
    signal.pthread_sigmask(signal.SIG_BLOCK, [number, signal.SIGUSR2])
    open("started", "w").close()
    count = 0
    while signal.sigwait([number, signal.SIGUSR2]) == number:
        count += 1
        open("counted", "w").close()
    sys.exit(10 + count)
"""
WAITING = """
    import os, sys
    from collections import Mapping
    open({runs!r}, "a").write("x")
    os.system("sleep 600 | (sleep 0.1; touch {started}); true")
    import imp, lib2to3.absent
"""


def start(project, *words, ready="started"):
    process = subprocess.Popen(
        ["env", "--default-signal", project.executable, *map(str, words)],
        cwd=project / ".",
        env=project.environment(),
        start_new_session=True,
    )
    wait_until((project / ready).exists)
    return process


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["process", "group"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_reaches_the_command_once(project, send, number):
    project.write({"count.py": COUNTING})
    process = start(project, "run", project.python, "count.py", int(number))
    send(process.pid, number)
    wait_until((project / "counted").exists)
    process.send_signal(signal.SIGUSR2)
    assert process.wait() == 11


def test_run_ends_by_the_signal_that_ended_its_command(project):
    process = start(project, "run", "sh", "-c", "sleep 600 | (sleep 0.1; touch started)")
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == -signal.SIGINT


@pytest.mark.parametrize("words", [("setup.py", "bdist_wheel"), ("build", "--wheel")], ids=str)
@pytest.mark.parametrize(
    ("send", "number"),
    [
        (os.killpg, signal.SIGINT),
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGKILL),
        (os.kill, signal.SIGUSR1),
    ],
    ids=["ctrl-c", "term", "kill", "usr1"],
)
def test_a_stopped_build_leaves_nothing_running(sdist, words, send, number):
    runs, started = sdist / "../runs", sdist / "../started"
    sdist.write({"setup.py": WAITING.format(runs=str(runs), started=started)})
    process = start(sdist, *words, ready="../started")
    send(process.pid, number)
    assert process.wait() in ([130] if number == signal.SIGINT else [-number, 128 + number])
    assert survivors(sdist) == []
    assert runs.read_text() == "x"


def test_a_program_that_outlives_run_starts_others_without_errors(project):
    later = "while [ ! -e go ]; do sleep 0.05; done; env true; touch done"
    project.pyext("run", "sh", "-c", f"({later}) >/dev/null 2>errors </dev/null &")
    (project / "go").touch()
    wait_until((project / "done").exists)
    assert (project / "errors").read_text() == ""
