"""make, ninja and CMake share pyext's slots and cache; launchers take compiles elsewhere."""

import json
import os
import shutil
import socket
import subprocess

import pytest

from harness import PYEXT
from harness.native import (
    BUILD,
    SCRIPT_START,
    build,
    module_file,
    most_at_once,
    needs,
    overlap_logger,
    script,
    source,
    steps,
    value,
    wait_until,
    with_sources,
)


@needs("make")
def test_pyext_takes_its_slots_from_an_outer_make(project):
    with_sources(project, 4)
    command = " ".join(BUILD)
    recipes = "".join(f"{n}:\n\t+cd {n} && {PYEXT} --no-cache {command}\n" for n in "ab")
    for name in "ab":
        shutil.copytree(project.path, project.scratch / name)
    (project.scratch / "Makefile").write_text(f".PHONY: a b\nall: a b\n{recipes}")
    project.env["CC"] = overlap_logger(project, gather=3)
    assert "jobserver" not in project.run("make", "-C", "..", "-j3", "all").output
    assert most_at_once(project) == 3


@needs("make")
@pytest.mark.parametrize(
    "call",
    [
        "self.spawn(['make'])",
        "import subprocess; subprocess.check_call(['make'])",
        "import subprocess; subprocess.check_call('make', shell=True, env=dict(os.environ))",
        "assert os.system('cd . && make') == 0 and 'MAKEFLAGS' not in os.environ",
    ],
)
def test_nested_make_takes_its_slots_from_pyext(project, call):
    code = f"""
        class Build(build_ext):
            def run(self):
                {call}
    """
    with_sources(project, 6, code)
    project.write({"Makefile": "all: s0.o s1.o s2.o s3.o s4.o s5.o\n"})
    project.env["CC"] = overlap_logger(project, gather=3)
    assert "jobserver" not in project.pyext("-j3", *BUILD).output
    assert most_at_once(project) == 3


def with_partitions(project, flag):
    flags = [flag, "-flto-partition=max", "-g0"]
    extension = f'[Extension("m", ["m.c"], extra_compile_args={flags}, extra_link_args={flags})]'
    functions = "".join(f"int f{n}(int x) {{ return x * {n}; }}\n" for n in range(4))
    project.write({"setup.py": script(extension), "m.c": source("1", functions)})


@needs("make")
def test_link_time_optimisation_borrows_idle_slots_and_gives_the_same_module(project):
    with_partitions(project, "-flto")
    serial = "using serial compilation"
    assert serial in project.setuptools(*BUILD).stderr
    expected = module_file(project).read_bytes()
    for options in (["-j1", "--no-cache"], ["-j3", "--no-cache"], ["-j3"]):
        module_file(project).unlink()
        assert (serial in project.pyext(*options, *BUILD).stderr) == ("-j1" in options)
        assert module_file(project).read_bytes() == expected


@needs("make")
@pytest.mark.parametrize("flag", ["-flto", "-flto=auto"])
def test_a_link_that_gcc_runs_through_make_is_cached(project, flag):
    with_partitions(project, flag)
    assert [build(project, "-j3")["m"].verb for _ in range(2)] == ["linked", "reused"]
    project.write({"m.c": source("2")})
    assert (build(project, "-j3")["m"].verb, value(project)) == ("linked", 2)


LAUNCHING = """
import subprocess
from pyext._engine import jobs
os.environ.update(jobs.nested_environment())
"""


@needs("cmake")
def test_cmake_compiles_come_from_the_cache(project):
    code = """
launcher = "-DCMAKE_C_COMPILER_LAUNCHER=" + ";".join(jobs.launcher())
subprocess.check_call(["cmake", "-B", "objects", "-DCMAKE_C_COMPILER_WORKS=1", launcher])
subprocess.check_call(["cmake", "--build", "objects"])
"""
    lists = """
        cmake_minimum_required(VERSION 3.16)
        project(m C)
        add_library(m MODULE m.c)
        set_target_properties(m PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ../out)
    """
    project.write(
        {
            "setup.py": SCRIPT_START + LAUNCHING + code,
            "CMakeLists.txt": lists,
            "m.c": source("N", '#include "n.h"'),
            "n.h": "#define N 1",
        }
    )
    label = str(project / "m.c")
    assert [build(project)[label].verb for _ in range(2)] == ["compiled", "reused"]

    # The restored dependency file tells the build tool of the header, also when pyext is not there.
    project.write({"n.h": "#define N 2"})
    project.run("cmake", "--build", "objects")
    assert value(project) == 2


def test_launchers_share_the_slots(project):
    code = """
command = [*jobs.launcher(), os.environ["CC"], "-c"]
assert subprocess.call([*jobs.launcher(), "sh", "-c", "exit 3"]) == 3
subprocess.check_call([*jobs.launcher(), "gcc", "-shared", "-o", "empty.so", "empty.a"])
children = [subprocess.Popen([*command, f"s{n}.c", "-o", f"s{n}.o"]) for n in range(5)]
assert [child.wait() for child in children] == [0] * 5
"""
    with_sources(project, 5).write({"setup.py": SCRIPT_START + LAUNCHING + code})
    project.write({"empty.a": "!<arch>\n"})
    project.env["CC"] = overlap_logger(project, gather=2)
    assert "pyext: 5 compiled" in project.pyext("-j2", "setup.py").stderr
    assert most_at_once(project) == 2


@needs("ccache")
@pytest.mark.parametrize("way", ["option", "CC", "disguise"])
def test_ccache_is_left_to_do_the_caching(project, way):
    with_sources(project, 2)
    project.env |= {"CCACHE_DIR": project.scratch / "ccache", "CC": "gcc"}
    if way == "option":
        project.env["PYEXT_LAUNCHER"] = "ccache"
    elif way == "CC":
        project.env["CC"] = "ccache gcc"
    else:
        project.env["CC"] = project.scratch / "gcc"
        project.env["CC"].symlink_to(shutil.which("ccache", path=os.defpath))
    for _ in range(2):
        step = build(project, "-j1")["s0.c"]
        assert "launcher" in (step.why, step.not_kept)
    assert value(project) == 1
    assert "direct_cache_hit\t2" in project.run("ccache", "--print-stats").stdout


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@needs("sccache")
@pytest.mark.parametrize("way", [{"PYEXT_LAUNCHER": "sccache"}, {"CC": "sccache gcc"}])
def test_sccache_is_left_to_do_the_caching(project, way):
    with_sources(project, 2)
    project.env |= {"SCCACHE_DIR": project.scratch / "sccache", "SCCACHE_SERVER_PORT": free_port()}
    project.env |= {"CC": "gcc", **way}
    try:
        # The first compile starts the server, which must outlive it.
        for jobs in ("-j1", "-j8"):
            assert build(project, jobs)["s0.c"].why == "launcher"
        report = json.loads(project.run("sccache", "--show-stats", "--stats-format=json").stdout)
    finally:
        project.run("sccache", "--stop-server", status=None)
    assert value(project) == 1
    assert report["stats"]["cache_misses"]["counts"] == {"C/C++": 2}
    assert report["stats"]["cache_hits"]["counts"]["C/C++"] >= 2


@pytest.fixture
def distccd(tmp_path):
    port = free_port()
    log = tmp_path / "distccd.log"
    argv = [
        *("distccd", "--daemon", "--no-detach", "--listen=127.0.0.1", "--allow=127.0.0.1"),
        *(f"--port={port}", "--jobs=4", "--enable-tcp-insecure", "--log-stderr", "--verbose"),
    ]
    with open(log, "w") as stream:
        server = subprocess.Popen(
            argv, stderr=stream, env={"PATH": "/usr/bin:/bin"}, start_new_session=True
        )
    try:
        wait_until(lambda: "listening on" in log.read_text() or server.poll() is not None)
        yield f"127.0.0.1:{port}/4", log
    finally:
        os.killpg(server.pid, 15)
        server.wait()


@needs("distccd")
def test_distcc_on_loopback(project, distccd):
    hosts, log = distccd
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                results = os.environ["TMPDIR"] + "/pyext-*/results-v*/entries/*/*/*"
                wait_until(lambda: len(glob.glob(results)) >= 4)
                super().build_extension(extension)
    """
    files = {f"{name}.c": source(ord(name)) for name in "abcd"}
    project.write({"setup.py": script('[Extension(n, [n + ".c"]) for n in "abcd"]', code), **files})
    project.env |= {"DISTCC_HOSTS": hosts, "DISTCC_FALLBACK": 0, "CC": "gcc"}
    project.env |= {"DISTCC_DIR": project.scratch, "TMPDIR": project.scratch}
    found = steps(project.pyext("-j8", "--launcher=distcc", "--explain", *BUILD))
    assert (found["d.c"].guess, found["d.c"].not_kept) == ("adopted", "launcher")
    assert [value(project, name) for name in "abcd"] == [97, 98, 99, 100]
    wait_until(lambda: log.read_text().count("COMPILE_OK") >= 4)
