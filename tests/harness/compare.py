"""Builds a project with both tools at the same path, and compares commands and wheels."""

import base64
import csv
import dataclasses
import difflib
import functools
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from harness.environment import DEV_HOME, locked
from harness.project import Result

DEFAULT_ARGS = ("setup.py", "bdist_wheel")
RECORDED_TOOLS = re.compile(r"([\w]+-linux-gnu-)?(cc|c\+\+|gcc|g\+\+|ar|gcc-ar)|clang(\+\+)?")
# What CMake and rustc add to the names of their own temporary files.
RANDOM_NAMES = re.compile(r"(?<=cmTC_)\w{5}|(?<=TryCompile-)\w{6}|(?<=/rustc)\w{6}(?=/)")
DEPENDENCY_FILE_OPTIONS = ("-MF", "-MT", "-MQ")
# pyext adds these for speed. They change no byte of an object.
TUNING_FLAGS = ("-pipe", "-Wno-misleading-indentation")


@dataclasses.dataclass
class Build:
    result: Result
    seconds: float
    commands: list
    wheel_name: str
    members: dict


@dataclasses.dataclass
class Comparison:
    setuptools: Build
    pyext: Build
    differences: list


def read_wheel(path):
    """{member: bytes}, after checking that RECORD describes exactly those members."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        members = {name: archive.read(name) for name in names}
    assert len(members) == len(names), "a member is stored twice"
    (record,) = (name for name in members if re.fullmatch(r"[^/]+\.dist-info/RECORD", name))
    expected = {record: ["", ""]}
    for name in members.keys() - {record}:
        digest = base64.urlsafe_b64encode(hashlib.sha256(members[name]).digest()).rstrip(b"=")
        expected[name] = [f"sha256={digest.decode()}", str(len(members[name]))]
    rows = csv.reader(members[record].decode().splitlines(keepends=True))
    assert {name: rest for name, *rest in rows} == expected, "RECORD is wrong"
    return members


def wheel_differences(expected, actual):
    """How two wheels' members differ, leaving aside RECORD and the Generator line."""
    differences = [f"missing: {name}" for name in sorted(expected.keys() - actual.keys())]
    differences += [f"extra: {name}" for name in sorted(actual.keys() - expected.keys())]
    for name in sorted(expected.keys() & actual.keys()):
        pair = [expected[name], actual[name]]
        if name.endswith(".dist-info/WHEEL"):
            pair = [re.sub(rb"(?m)^Generator:.*\n", b"", content) for content in pair]
        if pair[0] != pair[1] and not name.endswith(".dist-info/RECORD"):
            differences.append(f"differs: {name}{_excerpt(*pair)}")
    return differences


def _excerpt(expected, actual):
    if b"\0" in expected + actual:
        return f" ({len(expected)} bytes, then {len(actual)})"
    sides = [side.decode(errors="replace").splitlines(keepends=True) for side in (expected, actual)]
    return "\n" + "".join(list(difflib.unified_diff(*sides, "setuptools", "pyext", n=1))[:30])


def _comparable(argv):
    """A command without the paths that may differ: outputs, dependency files, temporary names."""
    words = []
    for before, word in zip(["", *argv], argv, strict=False):
        is_about_rules = word in ("-MD", "-MMD", *DEPENDENCY_FILE_OPTIONS)
        if is_about_rules or before in DEPENDENCY_FILE_OPTIONS or word in TUNING_FLAGS:
            continue
        word = re.sub(r"(?<=^-Wl,--dependency-file=)[^,]*", "", word)
        if before == "-o" or word.endswith(".o"):
            word = os.path.basename(word)
        words.append(RANDOM_NAMES.sub("", word))
    return tuple(words)


def command_differences(expected, actual):
    """The commands of setuptools that pyext did not run.

    pyext may run more: guesses that it discards, and questions to the compiler. A command that
    names a temporary file differs even between two runs of one tool, so one with the same options
    stands for it.
    """
    ran = {_comparable(argv) for argv in actual}
    differences = []
    for argv in sorted({_comparable(argv) for argv in expected} - ran):
        if _names_temporary_file(argv) and _options(argv) in map(_options, ran):
            continue
        near = difflib.get_close_matches(argv, list(ran), n=1, cutoff=0)
        differences.append(f"not run: {shlex.join(argv)}\nnearest: {shlex.join(*near or [()])}")
    return differences


def _names_temporary_file(argv):
    return any(re.search(r"(^|/)(tmp\w{8}|pyext-\w{16}|\w+[a-z0-9_]{8}\.c(pp)?$)", w) for w in argv)


def _options(argv):
    return argv[0], len(argv), [word for word in argv if word.startswith("-") and "/" not in word]


@functools.cache
def _recorder():
    source = Path(__file__).with_name("recorder.c")
    library = DEV_HOME / f"recorder-{hashlib.sha256(source.read_bytes()).hexdigest()[:8]}.so"
    with locked(library):
        if not library.exists():
            subprocess.run(["gcc", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


def recording(log):
    """The variables under which `recorded_commands(log)` tells what has run from now on."""
    shutil.rmtree(log, ignore_errors=True)
    log.mkdir()
    return {"LD_PRELOAD": _recorder(), "RECORDED_COMMANDS": log}


def recorded_commands(log):
    commands = []
    for file in log.iterdir():
        program, *rest = os.fsdecode(file.read_bytes()).split("\0")[:-1] or [""]
        if RECORDED_TOOLS.fullmatch(os.path.basename(program)):
            commands.append([os.path.basename(program), *rest])
    return commands


def _build(project, run, args, env):
    """Builds the tree that `project.save()` remembered."""
    project.restore()
    log = project.scratch / "commands"
    temporary = tempfile.mkdtemp(dir=project.scratch)
    env = {"TMPDIR": temporary, **(env or {}), **recording(log)}
    started = time.perf_counter()
    result = run(*args, env=env)
    seconds = time.perf_counter() - started
    wheel = project.wheel()
    return Build(result, seconds, recorded_commands(log), wheel.name, read_wheel(wheel))


def build_with_setuptools(project, *args, env=None):
    return _build(project, project.setuptools, args or DEFAULT_ARGS, env)


def build_with_pyext(project, *args, env=None, options=()):
    return _build(project, project.pyext, (*options, *(args or DEFAULT_ARGS)), env)


def differences_between(expected, actual):
    differences = wheel_differences(expected.members, actual.members)
    if expected.wheel_name != actual.wheel_name:
        differences.insert(0, f"named {actual.wheel_name}, not {expected.wheel_name}")
    return differences + command_differences(expected.commands, actual.commands)


def compare_builds(project, *args, env=None, options=()):
    """Runs `ARGS` (by default `setup.py bdist_wheel`) under each tool, from the same fresh tree.

    `options` are for pyext alone. The tree is left as pyext's build left it.
    """
    project.save()
    expected = build_with_setuptools(project, *args, env=env)
    actual = build_with_pyext(project, *args, env=env, options=options)
    return Comparison(expected, actual, differences_between(expected, actual))


def compare(project, *args, env=None, options=()):
    """`compare_builds`, asserting that nothing differs. Returns pyext's build."""
    comparison = compare_builds(project, *args, env=env, options=options)
    assert not comparison.differences, "\n".join(comparison.differences)
    return comparison.pyext
