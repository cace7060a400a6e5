"""The job pool: its size, its output, its failures, and its children's ends."""

import itertools
import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from harness import PYEXT
from harness.native import (
    BUILD,
    build,
    is_running,
    most_at_once,
    overlap_logger,
    program,
    script,
    source,
    value,
    wait_until,
    with_sources,
)
from harness.terminal import shown_on_terminal

CLANGD = shutil.which("clangd") or shutil.which("clangd-22")


def test_sources_of_one_extension_overlap_and_link_in_order(project):
    with_sources(project, 8)
    project.env["CC"] = overlap_logger(project, gather=4)
    project.pyext(*BUILD, "-j4")
    assert most_at_once(project) == 4
    link = (project.scratch / "link").read_text()
    assert re.findall(r"s(\d)\.o", link) == list("01234567")


@pytest.mark.parametrize(
    ("options", "env", "expected"),
    [
        (["-j1"], {"MAX_JOBS": 4}, 1),
        ([], {"MAX_JOBS": 3}, 3),
        ([], {"CMAKE_BUILD_PARALLEL_LEVEL": 1}, 1),
        (["-j4", "--job-memory=250"], {}, 2),
    ],
)
def test_pool_size(project, options, env, expected):
    with_sources(project, 4)
    project.env["CC"] = overlap_logger(project, gather=expected)
    build(project, *options, env=env)
    assert most_at_once(project) == expected


def test_sources_with_torchs_headers_are_taken_to_need_much_memory(project):
    extension = 'Extension("m", ["a.cpp", "b.cpp"], include_dirs=["x/torch/csrc/api/include"])'
    project.write({"setup.py": script(f"[{extension}]"), "a.cpp": "", "b.cpp": ""})
    project.env["CXX"] = overlap_logger(project, gather=1)
    build(project, "-j2", "--job-memory=3000")
    assert most_at_once(project) == 1


def test_pool_follows_the_affinity(project):
    project.write({"size.py": "from pyext._engine import jobs; print(jobs.slots())"})
    core = min(os.sched_getaffinity(0))
    assert project.run("taskset", "-c", core, PYEXT, "size.py").stdout == "1\n"


def test_one_job_keeps_the_scripts_order(project):
    with_sources(project, 3).write({"s1.c": "int s1;" + " " * 100_000})
    assert list(build(project, "-j1")) == ["s0.c", "s1.c", "s2.c", "m"]


def test_sources_that_import_each_other_keep_the_scripts_order(project):
    padding = "".join(f"int pad{n}() {{ return {n}; }}\n" for n in range(200))
    flags = 'extra_compile_args=["-std=c++20", "-fmodules-ts"]'
    project.env["CXX"] = "g++"
    project.write(
        {
            "setup.py": script(f'[Extension("m", ["a.cpp", "b.cpp"], {flags})]'),
            "a.cpp": "export module first;\nexport int one() { return 1; }\n",
            "b.cpp": 'import first;\nextern "C" int value() { return one() + 1; }\n' + padding,
        }
    )
    build(project, "-j4")
    assert value(project) == 2


def test_many_jobs_fit_into_few_descriptors(project):
    with_sources(project, 40)
    project.env["CC"] = overlap_logger(project, gather=4)
    options = "-j64", "--job-memory=20000"
    project.run("sh", "-c", 'ulimit -n 100; exec "$@"', "-", PYEXT, *options, *BUILD)
    assert 4 <= most_at_once(project) <= 6
    assert value(project) == 1


def test_each_output_is_printed_whole(project):
    with_sources(project, 3)
    wrapper = '#!/bin/sh\nfor n in 1 2 3; do echo "from $$" >&2; sleep 0.02; done\nexec gcc "$@"'
    project.env["CC"] = program(project, "cc", wrapper)
    lines = re.findall(r"from \d+", project.pyext("-j3", *BUILD).stderr)
    assert [len(list(run)) for _, run in itertools.groupby(lines)] == [3, 3, 3, 3]


def test_failed_command_shows_itself_and_its_output(project):
    with_sources(project, 2).write({"s1.c": "int broken = ;"})
    result = project.pyext(*BUILD, status=1)
    assert re.search(r"s1.c:1:\d+: error", result.stderr)
    assert re.search(r"failed with exit code 1:\n  .* -c s1.c -o objects/s1.o", result.stderr)
    assert "Traceback" not in result.stderr
    assert "pyext-" not in result.stderr.replace("pyext-dev", "")


def test_log_gets_plain_lines_and_quiet_gets_none(project):
    with_sources(project, 2)
    errors = project.pyext(*BUILD).stderr
    assert re.findall(r"^\[(\d/\d)\] (\w+)", errors, re.MULTILINE) == [
        ("1/3", "compiled"),
        ("2/3", "compiled"),
        ("3/3", "linked"),
    ]
    assert re.search(
        r"pyext: 2 compiled, 0 reused in [\d.]+ s; slowest: \S+ \([\d.]+ s\)\n$", errors
    )
    assert "\r" not in errors
    assert project.pyext("setup.py", "-q", *BUILD[1:]).output == ""


def build_on_terminal(project, **variables):
    variables = project.environment({"TERM": "xterm", "NO_COLOR": None} | variables)
    command = [PYEXT, *BUILD]
    return shown_on_terminal(command, ["stderr"], cwd=project.path, env=variables, check=True)


def test_terminal_gets_one_line(project):
    shown = build_on_terminal(with_sources(project, 2))
    assert re.search(r"\r\x1b\[K\[\d/3\] compiling s\d.c\r", shown)
    assert not re.search(r"\[\d/3\][^\r]*\r\n", shown)


def test_compiler_keeps_its_colours_on_a_terminal_and_nowhere_else(project):
    with_sources(project, 1).write({"s0.c": source("1", "#warning mind")})

    def shown(**variables):
        text = build_on_terminal(project, **variables)
        return next(line for line in text.split("\n") if "mind" in line)

    assert "35m" in shown()
    assert "35m" not in shown(NO_COLOR="1")
    logged = project.pyext(*BUILD).stderr
    assert "s0.c:1:2: warning: #warning mind" in logged
    assert "\x1b" not in logged


STUCK_COMPILER = """
    #!/bin/sh
    sleep 600 &
    echo $$ $! >> ../children
    wait
"""

CRASHING_COMPILER = """
    #!/bin/sh
    while [ "$1" != -o ]; do shift; done
    echo half an object > "$2"
    ulimit -c 0
    kill -SEGV $$
"""

FROM_THREADS = """
    class Build(build_ext):
        def build_extension(self, extension):
            from concurrent.futures import ThreadPoolExecutor
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(self.compiler.compile, [["s0.c"], ["s1.c"]]))
"""


@pytest.mark.parametrize(
    ("number", "status", "code"),
    [
        (signal.SIGINT, 130, ""),
        (signal.SIGINT, 130, FROM_THREADS),
        (signal.SIGKILL, -signal.SIGKILL, ""),
        (signal.SIGTERM, 9, "import signal; signal.signal(15, lambda *_: sys.exit(9))"),
    ],
    ids=["ctrl-c", "ctrl-c with threads", "killed", "the script's own handler"],
)
def test_no_child_outlives_pyext(project, number, status, code):
    with_sources(project, 2, code)
    temporary, children = project.scratch / "temporary", project.scratch / "children"
    temporary.mkdir()
    children.touch()
    variables = {"CC": program(project, "cc", STUCK_COMPILER), "TMPDIR": temporary}
    with subprocess.Popen(
        [PYEXT, "-j2", *BUILD],
        cwd=project.path,
        env=project.environment(variables),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        wait_until(lambda: len(children.read_text().split()) >= 4)
        running.send_signal(number)
        errors = running.communicate(timeout=120)[1]
    assert running.returncode == status
    assert b"Traceback" not in errors
    wait_until(lambda: not any(map(is_running, children.read_text().split())))
    assert number == signal.SIGKILL or not os.listdir(temporary)


def test_script_may_fork_while_guesses_run(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                if (child := os.fork()) == 0:
                    super().build_extension(extension)
                    os._exit(0)
                assert os.waitpid(child, 0)[1] == 0
    """
    files = {f"{name}.c": source(ord(name)) for name in "abc"}
    project.write({"setup.py": script('[Extension(n, [n + ".c"]) for n in "abc"]', code), **files})
    build(project, "-j3")
    assert [value(project, name) for name in "abc"] == [97, 98, 99]


def test_probe_in_another_folder_with_redirected_streams(project):
    code = """
        class Build(build_ext):
            def probe(self, text):
                write("s0.c", text)
                saved = os.dup(2)
                with open("messages", "w") as messages:
                    os.dup2(messages.fileno(), 2)
                self.compiler.compile(["s0.c"])
                os.dup2(saved, 2)
                return open("messages").read()

            def build_extension(self, extension):
                os.mkdir("probe")
                os.chdir("probe")
                assert self.probe("int quiet;") == ""
                assert "loud" in self.probe("#warning loud")
                os.chdir("..")
                super().build_extension(extension)
    """
    with_sources(project, 2, code)
    assert "loud" not in project.pyext("-j3", *BUILD).output
    assert (project / "probe/s0.o").exists()
    assert value(project) == 1


def test_link_line_past_the_argument_limit(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                (empty,) = self.compiler.compile(["e m'p\\"ty.c"])
                word = "./" * 1500 + empty
                extension.extra_objects = [word] * (os.sysconf("SC_ARG_MAX") // len(word) + 1)
                super().build_extension(extension)
    """
    with_sources(project, 1, code).write({"e m'p\"ty.c": ""})
    project.run("sh", "-c", 'ulimit -s 2048; exec "$@"', "-", PYEXT, *BUILD)
    assert value(project) == 1


@pytest.mark.parametrize(
    "end", ["kill -9 $$", "echo 'virtual memory exhausted: Cannot allocate memory' >&2; exit 1"]
)
def test_compiler_without_memory_in_company_is_tried_again_alone(project, end):
    with_sources(project, 3)
    # Stands for the kernel, with room for one compiler.
    wrapper = """
        #!/bin/sh
        mkdir ../memory 2>/dev/null || { : > ../killed; END; }
        for try in $(seq 6000); do [ -e ../killed ] && break; sleep 0.01; done
        gcc "$@" && rmdir ../memory
    """.replace("END", end)
    result = project.pyext("-j2", *BUILD, env={"CC": program(project, "cc", wrapper)})
    assert result.stderr.count("of memory; trying again with fewer jobs") == 1
    assert value(project) == 1


@pytest.mark.parametrize("flood", ["yes", "yes >&2", "trap '' TERM PIPE; yes >&2; sleep 9999"])
@pytest.mark.parametrize("role", ["CC", "PYEXT_LAUNCHER"])
def test_compiler_that_never_stops_printing_is_cut_off(project, role, flood):
    with_sources(project, 1)
    tool = program(project, "cc", f'#!/bin/sh\ncase "$*" in *s0.c*) {flood};; esac\n')
    result = project.pyext(*BUILD, env={role: tool}, status=1)
    assert "because it printed more than" in result.stderr[-2000:]
    assert len(result.output) < 8_000_000


# The limit on processor time only turns a runaway into a failure.
CAPPED = "sh", "-c", 'ulimit -t 60; exec "$@"', "sh", PYEXT


@pytest.mark.parametrize(
    "error",
    [
        "something is wrong",
        "'PyInt_Check' undeclared",
        "lvalue required as left operand of assignment",
        "implicit declaration of function 'f' [-Wimplicit-function-declaration]",
    ],
)
def test_a_great_many_errors_are_diagnosed_in_linear_time(project, error):
    with_sources(project, 1)
    flood = f'yes "s0.c:1:1: error: {error}" | head -c 5000000 >&2; exit 1'
    tool = program(project, "cc", f'#!/bin/sh\ncase "$*" in *s0.c*) {flood};; esac\n')
    result = project.run(*CAPPED, *BUILD, env={"CC": tool}, status=1)
    assert "failed with exit" in result.stderr[-2000:]


def test_a_great_many_undeclared_functions_are_diagnosed_in_linear_time(project):
    with_sources(project, 1)
    names = [f"f{number}" for number in range(20_000)]
    calls = "".join(f"sum += {name}();\n" for name in names)
    project.write({"all.h": "".join(f"int {name}(void);\n" for name in names)})
    project.write({"s0.c": f"int all(void) {{ int sum = 0;\n{calls} return sum; }}"})
    flags = "-Werror=implicit-function-declaration -fno-diagnostics-show-caret"
    result = project.run(*CAPPED, *BUILD, env={"CFLAGS": flags}, status=1)
    assert "without declaring it" not in result.stderr


def test_very_long_warnings_are_shortened_and_the_build_goes_on(project):
    with_sources(project, 1)
    wrapper = """
        #!/bin/sh
        case "$*" in *s0.c*) (echo first; yes warning | head -c 30000000; echo last) >&2;; esac
        exec gcc "$@"
    """
    errors = project.pyext(*BUILD, env={"CC": program(project, "cc", wrapper)}).stderr
    assert errors.index("first\n") < errors.index("[pyext left out ") < errors.index("last\n")
    assert len(errors) < 8_000_000


def test_killed_compiler_is_explained(project):
    with_sources(project, 1)
    program(project, "cc1", "#!/bin/sh\nkill -9 $$\n")
    variables = {"CC": "gcc", "CPPFLAGS": f"-B{project.scratch / 'tools'}"}
    errors = project.pyext(*BUILD, env=variables, status=1).stderr
    assert "ran out of memory" in errors
    assert "fewer jobs with -j" in errors


@pytest.mark.parametrize("part", ["driver", "cc1"])
def test_crashed_compiler_is_reported_and_leaves_nothing(project, part):
    with_sources(project, 1)
    crash = program(project, "cc1", CRASHING_COMPILER)
    variables = {"CC": crash} if part == "driver" else {"CPPFLAGS": f"-B{crash.parent}"}
    errors = project.pyext(*BUILD, env={"CC": "gcc", **variables}, status=1).stderr
    assert "Segmentation fault" in errors
    assert "Traceback" not in errors and "memory" not in errors
    assert not list(project.cache.glob("*/entries/*/*/*")) + list(project.path.glob("out/*"))
    assert build(project)["s0.c"].verb == "compiled"
    assert value(project) == 1


def test_failure_elsewhere_is_shown_while_a_compiler_hangs(project):
    """The build waits for running jobs, so the error must not wait with it."""
    with_sources(project, 2).write({"s1.c": "int broken = ;"})
    wrapper = '#!/bin/sh\ncase "$*" in *s0.c*) exec sleep 600 ;; esac\nexec gcc "$@"'
    variables = project.environment({"CC": program(project, "cc", wrapper)})
    with subprocess.Popen(
        [PYEXT, "-j2", *BUILD], cwd=project.path, env=variables, stderr=subprocess.PIPE, text=True
    ) as running:
        assert any("s1.c:1" in line for line in running.stderr)
        running.terminate()


def test_trace_and_compile_commands(project):
    with_sources(project, 3)
    for reused in (False, True):
        build(project, "-j3", "--trace=t/trace.json", "--compile-commands=commands.json")
        events = json.loads((project / "t/trace.json").read_text())["traceEvents"]
        assert sorted(event["cat"] for event in events) == ["compile"] * 3 + ["link"]
        assert {(event["ph"], event["args"]["reused"]) for event in events} == {("X", reused)}
        for one, other in itertools.combinations(events, 2):
            assert one["tid"] != other["tid"] or one["ts"] + one["dur"] <= other["ts"]

        entries = json.loads((project / "commands.json").read_text())
        assert [entry["file"] for entry in entries] == ["s0.c", "s1.c", "s2.c"]
    made = (project / entries[0]["output"]).read_bytes()
    (project / entries[0]["output"]).unlink()
    subprocess.run(entries[0]["arguments"], cwd=entries[0]["directory"], check=True)
    assert (project / entries[0]["output"]).read_bytes() == made


@pytest.mark.skipif(not CLANGD, reason="clangd is not installed")
def test_clangd_accepts_the_compile_commands(project):
    options = 'include_dirs=["in clude"], define_macros=[("TEXT", \'"a b"\')]'
    project.write({"setup.py": script(f'[Extension("m", ["src/m.c"], {options})]')})
    project.write({"src/m.c": source("N + sizeof TEXT", "#include <n.h>")})
    project.write({"in clude/n.h": "#define N 1"})
    project.run(CLANGD, "--check=src/m.c", status=3)
    build(project, "--compile-commands=compile_commands.json")
    assert "All checks completed, 0 errors" in project.run(CLANGD, "--check=src/m.c").stderr


def test_report_files_are_written_for_a_build_without_compiles(project):
    project.write({"setup.py": script("[]")})
    project.pyext("--trace=trace.json", "--compile-commands=commands.json", "setup.py", "build")
    assert json.loads((project / "trace.json").read_text())["traceEvents"] == []
    assert json.loads((project / "commands.json").read_text()) == []


def test_options_outlast_a_script_that_clears_its_variables(project):
    code = """
        kept = {name: os.environ[name] for name in ("PATH", "CC")}
        os.environ.clear()
        os.environ.update(kept, HOME=os.path.abspath("../home"))
    """
    with_sources(project, 3, code)
    project.env["CC"] = overlap_logger(project, gather=1)
    assert build(project, "-j1", "--no-cache")["s0.c"].why == "cache-off"
    assert most_at_once(project) == 1
    build(project)
    assert project.cache.exists()
    assert not (project.scratch / "home").exists()
