"""What a script finds inside, and what its user is told."""

import os
import re
import socket
import subprocess

import pytest

from harness import PYEXT, ROOT
from harness.terminal import shown_on_terminal


def test_arguments_output_and_status_pass_through(project, confined, backend):
    project.write({"s.py": "import sys; print(sys.argv); print('e', file=sys.stderr); sys.exit(7)"})
    result = confined("s.py", "--flag", "a b", status=7)
    assert result.stdout == "['s.py', '--flag', 'a b']\n"
    assert result.stderr == f"pyext: sandbox: {backend}\ne\n"


def test_the_script_changes_only_a_copy(project, confined):
    project.write(
        {
            "data/kept": "old",
            "s.py": """
                import os, shutil
                assert os.path.basename(os.getcwd()) == "project"
                assert os.stat("data/kept").st_mtime == 1000
                assert os.listdir(os.path.expanduser("~")) == []
                open("absolute", "w").write("new")
                assert open("relative").read() == "new"
                shutil.rmtree("data")
            """,
        }
    )
    os.utime(project / "data/kept", (1000, 1000))
    (project / "data/kept").chmod(0o444)
    (project / "absolute").symlink_to(project / "data/kept")
    (project / "relative").symlink_to("data/kept")
    (project / "loop").symlink_to("loop")
    os.mkfifo(project / "fifo")
    confined("s.py")
    assert (project / "data/kept").read_text() == "old"


ORDINARY_WORK = """
    import ctypes, multiprocessing, os, shutil, signal, subprocess, tempfile

    if __name__ == "__main__":
        for method in ("fork", "forkserver"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                assert pool.map(abs, [-1, -2]) == [1, 2]
        with multiprocessing.Manager() as manager:
            assert list(manager.list([1])) == [1]

        open("a.c", "w").write("int main(void) { return 0; }")
        subprocess.run("cc a.c -o a && ./a && tar cf t a && tar xf t", shell=True, check=True)
        moved = shutil.move(shutil.copy2("a", "b"), tempfile.mkdtemp())
        os.chmod(moved, 0o4750)
        os.utime(moved, (5, 6))
        assert (os.stat(moved).st_mode & 0o7777, os.stat(moved).st_mtime) == (0o750, 6)
        os.symlink("/usr/bin/env", "link")
        os.utime("link", (7, 8), follow_symlinks=False)
        assert os.lstat("link").st_mtime == 8
        assert ctypes.CDLL(None).tmpfile()

        child = subprocess.Popen(["sleep", "30"], start_new_session=True)
        os.killpg(child.pid, signal.SIGTERM)
        assert child.wait() == -signal.SIGTERM
        assert f"Pid:\\t{os.getpid()}" in open("/proc/self/status").read()
        print("done", file=open("/dev/stdout", "w"))
"""


def test_ordinary_work_is_possible(project, confined):
    project.write({"s.py": ORDINARY_WORK})
    assert confined("s.py").stdout == "done\n"


@pytest.mark.parametrize("backend", ["landlock"], indirect=True)
def test_landlock_takes_over_where_namespaces_are_denied(project, backend, programs):
    project.write({"s.py": ORDINARY_WORK})
    result = project.run(programs / "without", "namespaces", PYEXT, "--sandbox", "s.py")
    assert (result.stdout, result.stderr) == ("done\n", "pyext: sandbox: landlock\n")


@pytest.mark.parametrize(
    ("lacking", "flag", "remedy"),
    [
        ("namespaces,landlock", "--sandbox", "install bubblewrap"),
        ("namespaces", "--sandbox=namespaces", "unprivileged user namespaces"),
        ("landlock", "--sandbox=landlock", "Linux 5.19"),
    ],
)
def test_without_a_back_end_nothing_runs(project, programs, lacking, flag, remedy):
    project.write({"s.py": "print('ran')"})
    result = project.run(programs / "without", lacking, PYEXT, flag, "s.py", status=2)
    assert result.stdout == ""
    assert "nothing was run" in result.stderr and remedy in result.stderr


def test_the_project_supplies_nothing_that_runs_outside(project, confined):
    mark = project.scratch / "mark"
    wrapper = project.scratch / "python3"
    wrapper.write_text(f'#!/bin/sh\nexec {project.python} "$@"\n')
    leave_mark = f"try:\n    open({str(mark)!r}, 'w')\nexcept OSError:\n    pass\n"
    project.write(
        {"s.py": "", "bwrap": f"#!/bin/sh\ntouch {mark}\n", "sitecustomize.py": leave_mark}
    )
    for program in (wrapper, project / "bwrap"):
        program.chmod(0o755)
    search = f".:{project.path}:/usr/bin:/bin"
    confined("--python", wrapper, "s.py", env={"PATH": search, "PYTHONPATH": "."})
    assert not mark.exists()


def test_the_set_up_loads_no_library_from_the_project(project, confined):
    project.write({"sub/s.py": "", "sub/libcap.so.2": "no library", "sub/libselinux.so.1": "none"})
    confined("sub/s.py", env={"LD_LIBRARY_PATH": "/usr/lib:"})


def test_only_documented_variables_are_inherited(project, confined):
    manual = (
        (ROOT / "docs/sandbox.md").read_text().partition("## Variables")[2].partition("\n## ")[0]
    )
    source = (
        (ROOT / "src/sandbox/policy/variables.cpp").read_text().partition("inherited_names =")[2]
    )
    documented = set(re.findall(r"`([A-Z0-9_*]+)`", manual))
    assert set(re.findall(r"[A-Z0-9_*]+", source.partition(";")[0])) <= documented
    project.write({"s.py": "import os; print(*os.environ)"})
    given = {"CFLAGS": "-O1", "LC_TIME": "C", "TOKEN": "made up", "OPTION": "1"}
    inside = set(confined("--allow-env", "OPTION", "s.py", env=given).stdout.split())
    assert "CFLAGS" in inside
    assert {name for name in inside - documented if not name.startswith("LC_")} == {"OPTION"}


def test_the_terminal_gives_no_input_and_takes_no_commands(project, backend):
    project.write(
        {
            "s.py": """
                import os
                print("\\x1b[31mred\\x1b[0m \\x1b[6n")
                for number in (0, 1, 2, None):
                    try:
                        number = os.open("/dev/tty", os.O_RDWR) if number is None else number
                        print("terminal" if os.isatty(number) else "no")
                    except OSError:
                        print("no")
            """
        }
    )

    def shown(*options):
        streams = "stdin", "stdout", "stderr"
        command = ["setsid", "--wait", "--ctty", PYEXT, *options, "s.py"]
        variables = project.environment()
        return shown_on_terminal(command, streams, cwd=project.path, env=variables, check=True)

    assert shown().count("terminal") == 4
    inside = shown(f"--sandbox={backend}")
    assert "terminal" not in inside
    assert "\x1b[31mred\x1b[0m \\x1b[6n" in inside


def test_a_log_file_cannot_be_read_back_or_emptied(project, backend):
    project.write(
        {"s.py": "import os; os.write(os.open('/dev/stdout', os.O_WRONLY | os.O_TRUNC), b'new')"}
    )
    log = project.scratch / "log"
    log.write_text("earlier\n")
    with log.open("a") as output:
        command = [PYEXT, f"--sandbox={backend}", "s.py"]
        subprocess.run(
            command, cwd=project.path, env=project.environment(), stdout=output, check=True
        )
    assert log.read_text() == "earlier\nnew"


def test_a_failure_names_each_denial_and_its_flag(project, confined):
    outside = project.scratch / "outside"
    outside.mkdir()
    (outside / "a.h").write_text("")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        project.write(
            {
                "a.c": f'#include "{outside}/a.h"\n',
                "s.py": f"""
                    import socket, subprocess, sys
                    failures = subprocess.call(["cc", "-E", "a.c"])
                    failures += subprocess.call(["touch", "{outside}/new"])
                    failures += socket.socket().connect_ex(("127.0.0.1", {port}))
                    subprocess.call(["cat", "{outside}/absent"])
                    sys.exit(failures > 0 and len(sys.argv) == 1)
                """,
            }
        )
        assert confined("s.py", status=1).stderr.endswith(
            "pyext: the sandbox denied:\n"
            f"  connecting to 127.0.0.1:{port} (allow with --allow-network)\n"
            f"  writing {outside}/new (allow with --allow-write {outside})\n"
            f"  reading {outside}/a.h (allow with --allow-read {outside}/a.h)\n"
        )
        assert "sandbox denied" not in confined("s.py", "carry-on").stderr
        confined("--allow-network", "--allow-write", outside, "s.py")
    assert (outside / "new").exists()


def test_an_unrelated_failure_blames_no_denial(project, confined):
    project.write(
        {
            "a.c": "wrong",
            "s.py": "import ssl, subprocess; subprocess.run(['cc', 'a.c'], check=True)",
        }
    )
    assert "sandbox denied" not in confined("s.py", status=1).stderr


def test_reading_above_the_script_needs_a_project_root(project, confined):
    project.write({"VERSION": "1.0", "py/pip/s.py": "print(open('../../VERSION').read())"})
    project.cwd = "py/pip"
    assert f"--project-root {project.path} or" in confined("s.py", status=1).stderr
    assert confined("--project-root", "../..", "s.py").stdout == "1.0\n"
    assert confined("--allow-read", "../../VERSION", "s.py").stdout == "1.0\n"
    assert "does not hold" in confined("--project-root", "../../../cache", "s.py", status=2).stderr


def test_a_script_can_be_named_from_elsewhere(project, confined):
    project.write({"beside": "", "sub/s.py": "import os; print(os.listdir())"})
    assert confined("sub/s.py").stdout == "['s.py']\n"


def test_a_writable_folder_of_the_project_is_the_real_one(project, confined):
    project.write({"logs/old": "", "s.py": "open('logs/new', 'w'); open('other', 'w')"})
    confined("--allow-write", "logs", "s.py")
    assert (project / "logs/new").exists() and not (project / "other").exists()


def test_wrong_use_is_refused(project):
    project.write({"s.py": ""})
    (project / "logs").symlink_to(project.scratch)

    def refusal(*options, **more):
        return project.pyext("--sandbox", *options, "s.py", status=2, **more).stderr

    assert "leads out of the project" in refusal("--allow-write", "logs")
    assert "does not exist" in refusal("--allow-read", "absent")
    assert "home folder" in refusal(env={"HOME": project.path})


def test_a_cache_in_a_readable_place_stays_hidden(project, confined):
    project.write({"s.py": "import sys; open(sys.argv[1])"})
    library = project.scratch / "library"
    for cache in (project / "cache", library / "cache"):
        cache.mkdir(parents=True)
        (cache / "entry").write_text("")
        variables = {"PYEXT_CACHE_DIR": cache, "PYTHONPATH": library}
        confined("s.py", cache / "entry", env=variables, status=1)
        confined("s.py", os.path.relpath(cache / "entry", project.path), env=variables, status=1)


def test_a_new_checkout_inherits_no_cache(project, confined):
    enter = "import os; os.chdir(os.environ['PYEXT_CACHE_DIR'])"
    project.write({"s.py": f"{enter}; print(os.listdir()); open('mark', 'w')"})
    assert [confined("s.py").stdout for _ in range(2)] == ["[]\n", "['mark']\n"]
    project.save()
    project.restore()
    assert confined("s.py").stdout == "[]\n"
