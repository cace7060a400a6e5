"""The cache as a store: what it replays, and how it stands up to damage, limits and company."""

import concurrent.futures
import os
import random
import shutil

import pytest

from harness import FIXTURES, PYEXT, Project, read_wheel
from harness.native import (
    BUILD,
    build,
    build_with_mounts,
    module_file,
    script,
    source,
    steps,
    value,
)


@pytest.fixture
def project(project):
    return project.write({"setup.py": script('[Extension("m", ["m.c"])]'), "m.c": source("7")})


def stored(project, kind):
    return [file for file in project.cache.glob(f"results-v1/{kind}/**/*") if file.is_file()]


def statistics(project):
    lines = project.pyext("cache", "stats").stdout.splitlines()
    return {name: rest.strip() for name, rest in (line.split(":", 1) for line in lines)}


def test_warnings_are_replayed_and_outputs_follow_the_umask(project):
    project.write({"m.c": source("7", "#warning mind the gap")})
    first = project.pyext(*BUILD)
    second = project.run("sh", "-c", 'umask 077; exec "$@"', "-", PYEXT, *BUILD)
    assert "mind the gap" in first.stderr
    assert "mind the gap" in second.stderr
    assert "pyext: 1 compiled, 0 reused" in first.stderr
    assert "pyext: 0 compiled, 1 reused" in second.stderr
    assert module_file(project).stat().st_mode & 0o777 == 0o700


def test_failures_are_not_stored(project):
    project.write({"m.c": "syntax error"})
    for _ in range(2):
        assert steps(project.pyext("--explain", *BUILD, status=1))["m.c"].verb == "failed"
    assert not stored(project, "entries")


@pytest.mark.parametrize(
    ("kind", "damage", "reason"),
    [
        ("entries", lambda data: data[:-40] + b"!" + data[-39:], "damaged-entry"),
        ("entries", lambda data: data[:9], "damaged-entry"),
        ("outputs", lambda data: data[:-1] + b"!", "damaged-entry"),
        ("outputs", None, "not-in-cache"),
    ],
    ids=["flipped entry", "short entry", "flipped output", "missing output"],
)
def test_damage_is_a_miss_and_is_repaired(project, kind, damage, reason):
    build(project)
    for file in stored(project, kind):
        file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    assert build(project)["m.c"].why == reason
    assert value(project) == 7
    assert build(project)["m.c"].why == "cached"


@pytest.mark.parametrize("kind", ["entries", "outputs", "digests"])
def test_files_swapped_in_the_cache_are_misses(project, kind):
    build(project.write({"m.c": source("8")}))
    build(project.write({"m.c": source("7")}))
    files = stored(project, kind)
    contents = [file.read_bytes() for file in files]
    assert len(set(contents)) > 1
    for shift in range(1, min(len(files), 4)):
        for file, content in zip(files, contents[shift:] + contents[:shift], strict=True):
            file.unlink(missing_ok=True)
            file.write_bytes(content)
        build(project)
        assert value(project) == 7


def test_a_cache_of_the_first_format_opens(project):
    shutil.copytree(FIXTURES / "cache-1", project.cache)
    assert statistics(project).items() >= {"results": "2", "hits": "2", "misses": "2"}.items()
    assert [build(project)["m.c"].verb for _ in range(2)] == ["compiled", "reused"]
    assert value(project) == 7
    assert statistics(project).items() >= {"results": "4", "hits": "4", "misses": "4"}.items()
    project.pyext("cache", "clear")
    assert os.listdir(project.cache) == []


def test_garbage_in_every_file_is_survived(project):
    build(project)
    noise = random.Random(1)
    for file in stored(project, "."):
        file.write_bytes(noise.randbytes(noise.randrange(200)))
    assert build(project)["m.c"].verb == "compiled"
    assert value(project) == 7


def test_changing_an_output_leaves_the_cache_alone(project):
    build(project)
    original = module_file(project).read_bytes()
    module_file(project).write_bytes(b"stripped")
    assert build(project)["m"].why == "cached"
    assert module_file(project).read_bytes() == original


def test_unwritable_cache_is_one_warning(project):
    project.cache.write_text("a file is in the way")
    result = project.pyext("--explain", *BUILD)
    assert result.stderr.count("warning: cannot write to the cache") == 1
    assert steps(result)["m.c"].not_kept == "cache-unwritable"
    assert value(project) == 7


@pytest.mark.parametrize("cause", ["No space left on device", "Read-only file system"])
def test_full_or_read_only_disk_is_one_warning(project, cause):
    large = {f"{name}.c": f"char {name}[100000] = {{1}};" for name in "abc"}
    project.write({"setup.py": script('[Extension(n, [n + ".c"]) for n in "mabc"]'), **large})
    build(project)
    project.write({name: f"{text} int edited;" for name, text in large.items()})
    is_full = cause.startswith("No space")
    mounts = ("--size", 65536, "--tmpfs") if is_full else ("--ro-bind", project.cache)
    result = build_with_mounts(project, *mounts, project.cache)
    (warning,) = (line for line in result.stderr.splitlines() if "warning" in line)
    assert cause in warning
    assert steps(result)["m.c"].verb == ("compiled" if is_full else "reused")
    assert b"edited" in module_file(project, "c").read_bytes()


def test_least_recently_used_results_make_room(project):
    def build_variant(number):
        project.write({"m.c": source("data[0]", f"char data[300000] = {{{number}}};")})
        return build(project, "--cache-size=2")["m.c"].verb

    assert [build_variant(n) for n in (1, 2, 1, 3, 1, 4)].count("reused") == 2
    assert float(statistics(project)["size"].split()[0]) <= 2
    assert [build_variant(n) for n in (1, 2)] == ["reused", "compiled"]


def test_no_cache_and_force(project):
    assert build(project, "--no-cache")["m.c"].why == "cache-off"
    assert not project.cache.exists()
    build(project)
    assert build(project, "--no-cache")["m.c"].verb == "compiled"
    assert steps(project.pyext("--explain", *BUILD, "--force"))["m.c"].why == "forced"


def test_flags_with_further_outputs_run_in_place(project):
    for _ in range(2):
        step = build(project, env={"CPPFLAGS": "-g -gsplit-dwarf", "CC": "gcc"})["m.c"]
        assert step.why == "unsupported (-gsplit-dwarf)"
        assert (project / "objects/m.dwo").exists()


@pytest.mark.parametrize(("flags", "file"), [("-MMD", "objects/m.d"), ("-MMD -MF rules", "rules")])
def test_dependency_files_are_restored(project, flags, file):
    project.write({"m.c": source("7", '#include "n.h"'), "n.h": ""})
    for verb in ("compiled", "reused"):
        assert build(project, env={"CPPFLAGS": flags})["m.c"].verb == verb
        words = (project / file).read_text().replace("\\\n", "").split()
        assert words == ["objects/m.o:", "m.c", "n.h"]
        (project / file).unlink()


def test_deflated_module_is_reused_and_never_changes_the_wheel(project):
    numbers = ",".join(map(str, random.Random(1).choices(range(999), k=30_000)))
    project.write({"m.c": source("data[0]", f"int data[300000] = {{{numbers}}};")})

    def wheel(*options):
        project.pyext(*options, "setup.py", "bdist_wheel")
        read_wheel(project.wheel())
        return project.wheel().read_bytes()

    first, pieces = wheel(), stored(project, "pieces")
    identities = [piece.stat().st_ino for piece in pieces]
    assert wheel() == first
    assert [piece.stat().st_ino for piece in pieces] == identities
    one, other = (piece.read_bytes() for piece in pieces)
    pieces[0].write_bytes(other)
    pieces[1].write_bytes(other[:500] + b"damage" + other[506:])
    assert wheel() == wheel("--no-cache") == first
    assert pieces[0].read_bytes() == one


def test_object_that_is_in_place_is_kept_only_if_it_is_right(project):
    build(project)
    file = project / "objects/m.o"
    right, identity = file.read_bytes(), file.stat().st_ino
    os.utime(file, (1, 1))
    project.pyext(*BUILD)
    assert (file.stat().st_ino, file.stat().st_mtime > 1) == (identity, True)
    file.write_bytes(right[::-1])
    project.pyext(*BUILD)
    assert file.read_bytes() == right


def test_cache_command(project):
    assert project.pyext("cache", "dir").stdout == f"{project.cache}\n"
    assert statistics(project)["results"] == "0"
    build(project)
    build(project)
    assert statistics(project).items() >= {"results": "2", "hits": "2", "misses": "2"}.items()

    (project.cache / "mine.txt").touch()
    project.pyext("cache", "clear")
    assert os.listdir(project.cache) == ["mine.txt"]
    assert build(project)["m.c"].why == "first-build"
    assert "did you mean stats?" in project.pyext("cache", "stat", status=2).stderr


def test_many_builds_share_one_small_cache(project):
    def build_tree(number):
        tree = Project(project.scratch / f"tree{number}")
        tree.cache = project.cache
        code = source("data[0]", f"char data[200000] = {{{number % 3}}};")
        tree.write({"setup.py": (project / "setup.py").read_text(), "m.c": code})
        result = tree.pyext("--portable-paths", "--cache-size=1", *BUILD)
        assert "warning" not in result.stderr
        return value(tree)

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert list(pool.map(build_tree, range(6))) == [0, 1, 2, 0, 1, 2]
