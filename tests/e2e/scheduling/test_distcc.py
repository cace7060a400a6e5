"""Compiles on other machines, through two real distccd on loopback."""

import concurrent.futures
import json
import os
import signal

import pytest

from harness import servers
from harness.machines import machine, reasons, run_with
from harness.native import BUILD, build, module_file, one_module, script, source, value, wait_until

DISTCC = "--launcher=distcc"
NAMES = [f"m{number}" for number in range(16)]


@pytest.fixture
def hosts(project, tmp_path):
    with servers.distccd(tmp_path / "one", 4) as one, servers.distccd(tmp_path / "two", 4) as two:
        project.env |= {"DISTCC_HOSTS": f"{one.url} {two.url}", "DISTCC_DIR": tmp_path, "CC": "gcc"}
        yield one, two


def compiles(*hosts):
    return sum((host.folder / "log").read_text().count("COMPILE_OK") for host in hosts)


def many_modules(project):
    files = {
        f"{name}.c": source(number, "#include <Python.h>") for number, name in enumerate(NAMES)
    }
    setup = script(f'[Extension(n, [n + ".c"]) for n in {NAMES}]')
    return project.write({"setup.py": setup, **files})


def test_results_are_cached_and_shared_whatever_the_hosts(project, hosts, tmp_path):
    project.env["DISTCC_FALLBACK"] = 0
    one_module(project, source("N", '#include "n.h"'), **{"n.h": "#define N 1\n"})
    disk = servers.Server(tmp_path / "data", {}, tmp_path)
    first, second = machine(project, "first"), machine(project, "second")
    run_with(first, disk, DISTCC, "--remote-cache-write")
    assert build(first, DISTCC)["m.c"].why == "cached"
    found = reasons(run_with(second, disk, DISTCC, env={"DISTCC_HOSTS": hosts[1].url}))
    assert found == {"m.c": "shared-hit", "m": "shared-hit"}
    assert module_file(first).read_bytes() == module_file(second).read_bytes()
    wait_until(lambda: compiles(*hosts) == 1)

    first.write({"n.h": "#define N 2\n"})
    assert build(first, DISTCC)["m.c"].why == "input-changed (n.h)"
    assert value(first) == 2


def test_what_the_remote_assembler_reads_is_not_cached(project, hosts):
    project.write({"data": "1"})
    code = f'asm(".data; .incbin \\"{project / "data"}\\"; .text");'
    assert build(one_module(project, source("1", code)), DISTCC)["m.c"].not_kept == "launcher (m.c)"


def most_at_once(events):
    starts = [event["ts"] for event in events]
    return max(sum(e["ts"] <= start < e["ts"] + e["dur"] for e in events) for start in starts)


def test_compiles_fill_the_hosts_and_links_stay_within_the_cores(project, hosts):
    project.env["DISTCC_FALLBACK"] = 0
    many_modules(project)
    core = str(min(os.sched_getaffinity(0)))
    project.run("taskset", "-c", core, project.executable, DISTCC, "--trace=trace.json", *BUILD)
    events = json.loads((project / "trace.json").read_text())["traceEvents"]
    assert 3 <= most_at_once([event for event in events if event["cat"] == "compile"]) <= 8
    assert most_at_once([event for event in events if event["cat"] == "link"]) == 1
    assert all(map(compiles, hosts))


def test_a_host_is_killed_half_way(project, hosts):
    many_modules(project)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        running = pool.submit(build, project, DISTCC)
        wait_until(lambda: compiles(hosts[0]) >= 1 or running.done())
        assert not running.done()
        os.killpg(hosts[0].process.pid, signal.SIGKILL)
        running.result()
    assert [value(project, name) for name in NAMES] == list(range(16))
    assert {step.why for step in build(project, DISTCC).values()} == {"cached"}
    assert [value(project, name) for name in NAMES] == list(range(16))
