"""A second machine: another folder, venv and home, an empty local cache, and nginx on loopback."""

import contextlib
import dataclasses
import functools
import os
import re
import shutil
import statistics
from collections.abc import Iterator

from builds import tables
from builds.measure import (
    BDIST_WHEEL,
    WORK,
    Contender,
    Figure,
    case,
    duration,
    generated,
    medians,
    published,
    pyext,
    setuptools,
    slowdown,
    speedup,
)
from harness import Project, layer, servers
from harness.machines import machine

WRITE = "--remote-cache-write"
# sccache makes folders before it writes, which this nginx does by itself.
FOR_SCCACHE = """
    if ($request_method = PROPFIND) { return 404; }
    if ($request_method = MKCOL) { return 201; }
"""


@contextlib.contextmanager
def empty_server() -> Iterator[servers.Server]:
    shutil.rmtree(WORK / "nginx", ignore_errors=True)
    with servers.nginx(WORK / "nginx", more=FOR_SCCACHE) as server:
        yield server


def saved_machine(project: Project, name: str) -> Project:
    other = machine(project, name)
    other.env["no_proxy"] = "127.0.0.1"
    other.save()
    return other


def reading(project: Project, url: str, *options: str) -> Contender:
    return pyext(project, f"--remote-cache={url}", *options, *BDIST_WHEEL)


def second_machine(project: Project, server: servers.Server) -> Project:
    """Fills the server from a first one, and checks that the second gets the same wheel from it."""
    first, second = saved_machine(project, "first"), saved_machine(project, "second")
    reading(first, server.url, WRITE).seconds()
    reading(second, server.url).seconds()
    if "pyext: 0 compiled" not in (second.scratch / "log").read_text():
        raise SystemExit(f"the second machine compiled; see {second.scratch / 'log'}")
    if first.wheel().read_bytes() != second.wheel().read_bytes():
        raise SystemExit(f"{first.wheel()} and {second.wheel()} differ")
    return second


@contextlib.contextmanager
def with_sccache(project: Project, server: servers.Server) -> Iterator[Contender]:
    """sccache misses in another folder, so it gets the one in which it filled the server."""
    compiler = project.run(project.python, "-m", "sysconfig").stdout.partition('\tCC = "')[2]
    sccache = layer("sccache") / "bin/sccache"  # Debian's has no WebDAV.
    peer = setuptools(project, CC=f"{sccache} " + compiler.partition('"')[0])
    peer.env |= {"SCCACHE_WEBDAV_ENDPOINT": server.url, "SCCACHE_SERVER_PORT": servers.free_port()}
    project.run(sccache, "--start-server", env=peer.env)
    try:
        yield peer
    finally:
        report = project.run(sccache, "--stop-server", env=peer.env).stdout
    if "webdav" not in report or not re.search(r"(?m)^Cache hits +[1-9]", report):
        raise SystemExit(f"sccache had no hits from the server:\n{report}")


def beside_sccache(name: str) -> list[Figure]:
    with empty_server() as server:
        second = second_machine(published(name), server)
        with with_sccache(second, server) as peer:
            times = medians(peer, reading(second, server.url), runs=5)
        build = f"{name}, second machine"
        figure = speedup(tables.SHARED, build, "setuptools, sccache, same server", times, 5)
        return [figure, dataclasses.replace(far_away(name, second, server), theirs=tables.NO_TIME)]


def far_away(name: str, second: Project, server: servers.Server) -> Figure:
    with servers.delayed(server, 0) as near, servers.delayed(server, 0.03) as far:
        quick, slow = medians(reading(second, near), reading(second, far), runs=5)
    cells = duration(quick), duration(slow), f"{(slow - quick) * 1000:+.0f} ms", "+300 ms"
    build = f"{name}, 30 ms added to each request"
    return Figure(tables.SHARED, build, "pyext without the delay", *cells, slow - quick <= 0.3)


for row in ("Brotli", "cytoolz"):
    case("shared", f"{row}-shared")(functools.partial(beside_sccache, row))


@case("shared")
def many_shared() -> list[Figure]:
    script = """
        from setuptools import Extension, setup
        groups = {f"m{m}": [f"s{m}_{n}.c" for n in range(10)] for m in range(50)}
        setup(name="many", version="1", ext_modules=[Extension(*row) for row in groups.items()])
    """
    files = {f"s{m}_{n}.c": f"int s{m}_{n};\n" for m in range(50) for n in range(10)}
    with empty_server() as server:
        second = second_machine(generated("many-shared", files | {"setup.py": script}), server)
        return [far_away("500 sources in 50 extensions", second, server)]


@case("shared")
def writing() -> list[Figure]:
    """Compilers vary by more than the target from run to run, so they are counted once for both."""
    project = saved_machine(published("Brotli"), "first")
    with empty_server() as server:
        writer = reading(project, server.url, WRITE)

        def prepare(afresh: Contender = writer) -> None:
            afresh.prepare()
            shutil.rmtree(server.folder / "data/cache", ignore_errors=True)

        contenders = pyext(project), dataclasses.replace(writer, prepare=prepare)
        rounds = [[own_and_whole_work(each) for each in contenders] for _ in range(3)]
    own = [statistics.median(row[side][0] for row in rounds) for side in (0, 1)]
    whole = statistics.median(row[0][1] for row in rounds)
    build = "Brotli, empty server, writing: processor time"
    times = [whole, whole + own[1] - own[0]]
    return [slowdown(tables.SHARED, build, "pyext without a server", times, 1.03)]


def own_and_whole_work(contender: Contender) -> tuple[float, float]:
    """The processor time of pyext's process alone, and with all its tools."""
    child, _ = contender.start()
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    with open(f"/proc/{child.pid}/stat") as status:
        ticks = [int(field) for field in status.read().rpartition(") ")[2].split()[11:15]]
    contender.finish(child)
    return sum(ticks[:2]) / os.sysconf("SC_CLK_TCK"), sum(ticks) / os.sysconf("SC_CLK_TCK")
