"""Installs old sdists on Python 3.14, with their requirements, and calls their code.

A table has the tab-separated columns must (work, or work-or-refuse), name, version, debian (the
packages that it needs, or -), check (a line of Python) and, optionally, runtime (undeclared needs).
"""

import argparse
import collections
import csv
import dataclasses
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import tomllib

import corpus
from harness import DEV_HOME, ROOT, TOOLS, Project
from harness.environment import locked
from harness.frontends import new_venv
from harness.installation import pyext_for
from harness.tables import format_table, update_table

SETS = Path(__file__).with_name("old_sets")
OWN_TESTS = tomllib.loads((SETS / "own_tests.toml").read_text())
WORK = DEV_HOME / "corpus-work/old"
PYTHON = DEV_HOME / "conda/bin/python"
HEADER = ("Package", "Set", "Repairs", "Result")
WORKS, REFUSED, WRONG = "works", "refused", "WRONG WHEEL"
CHECK_SECONDS = 600


@dataclasses.dataclass
class Release(corpus.Row):
    must_work: bool = False
    debian: list = dataclasses.field(default_factory=list)
    check: str = ""


def read_table(file):
    def words(cell):
        return [] if cell in (None, "-") else cell.split()

    lines = (line for line in file.read_text("utf-8-sig").splitlines() if line[:1] != "#")
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row.get("must") not in ("work", "work-or-refuse") or not row.get("check"):
            raise SystemExit(f"{file}: this row lacks `must` or `check`; see --help: {row}")
        yield Release(
            file.stem, row["name"], row["version"], runtime=words(row.get("runtime")),
            must_work=row["must"] == "work", debian=words(row.get("debian")), check=row["check"],
        )  # fmt: skip


def select(words):
    """The rows of the sets and tables among `words`; other words pick rows by name."""
    own = {file.stem: file for file in sorted(SETS.glob("*.tsv"))}
    names = {word.lower() for word in words if word not in own and not os.path.isfile(word)}
    files = [own.get(word, Path(word)) for word in words if word.lower() not in names]
    rows = [row for file in files or own.values() for row in read_table(file)]
    if unknown := names - {row.name.lower() for row in rows}:
        raise SystemExit(f"neither a set, a table nor a row: {', '.join(sorted(unknown))}")
    return [row for row in rows if not names or row.name.lower() in names]


def require_debian_packages(rows):
    def is_installed(name):
        argv = ["dpkg-query", "-W", "-f", "${db:Status-Status}", name]
        return subprocess.run(argv, capture_output=True).stdout == b"installed"

    if missing := {name for row in rows for name in row.debian if not is_installed(name)}:
        raise SystemExit(f"first run: apt-get install {' '.join(sorted(missing))}")


def system_files_lacking_in(sysroot, own, system):
    """A folder of links to the system's headers or libraries that conda's compiler cannot see."""
    folder = WORK / "system" / system.strip("/").replace("/", "-")
    with locked(folder):
        folder.mkdir(exist_ok=True)
        for entry in Path(system).iterdir():
            if not any(os.path.lexists(place / entry.name) for place in (sysroot / own, folder)):
                (folder / entry.name).symlink_to(entry)
    return folder


def compiler_variables(gcc):
    path = f"{TOOLS}:/usr/bin:/bin"
    if subprocess.check_output(["/usr/bin/gcc", "-dumpversion"], text=True).strip() == gcc:
        return {"PATH": path}
    prefix = DEV_HOME / f"gcc-{gcc}"
    if not (sysroot := next(prefix.glob("*/sysroot"), None)):
        raise SystemExit(f"first run: micromamba create -p {prefix} gxx={gcc} gfortran={gcc}")
    arch = f"{os.uname().machine}-linux-gnu"
    # Two folders, since a library may have headers in both under one name, as libxslt has.
    headers = (
        system_files_lacking_in(sysroot, "usr/include", system)
        for system in (f"/usr/include/{arch}", "/usr/include")
    )
    return {
        "PATH": f"{prefix}/bin:{path}",
        "CPATH": os.pathsep.join(map(str, headers)),
        "LIBRARY_PATH": system_files_lacking_in(sysroot, "usr/lib64", f"/usr/lib/{arch}"),
    }


def install(project, row, way, python):
    """Returns whether that has succeeded, and what was printed."""
    uv = TOOLS / "uv", "pip", "install", "--python", python
    pip = TOOLS / "pip", "--python", python, "install", "--no-cache-dir"
    # A copy, since uv would remember the wheel that it has had from the same file.
    target, printed = shutil.copy(row.sdist(), project.scratch), ""
    if way == "isolated":
        built = project.pyext("build", "--isolated", "--python", PYTHON, target, status=None)
        if built.status != 0:
            return False, built.output
        target, printed = project.wheel(), built.output
    words = *(pip if way.endswith("pip") else uv), target, *row.runtime
    result = project.run(
        *(() if way == "plain-pip" else (project.executable, "run")), *words, status=None
    )
    return result.status == 0, printed + result.output


def passes(project, log, python, *arguments):
    try:
        result = project.run(python, *arguments, status=None, timeout=CHECK_SECONDS)
    except subprocess.TimeoutExpired:
        log.write(f"no answer in {CHECK_SECONDS} s\n")
        return False
    log.write(f"{result.output}exit status {result.status}\n")
    return result.status == 0


def passes_own_tests(project, log, python, row):
    tests = OWN_TESTS[row.label]
    source = row.unpack(project.scratch / "source")
    for name in tests.get("files", ()):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).rename(project / name)
    if "requires" in tests:
        project.run(TOOLS / "uv", "pip", "install", "--python", python, *tests["requires"])
    return passes(project, log, python, *tests["python"])


def try_release(row, options, work, variables):
    """Returns the repairs that were used, and the result."""
    shutil.rmtree(work / row.label, ignore_errors=True)
    project = Project(work / row.label)
    project.executable, project.cache, project.env = options.pyext, work / "cache", variables
    python = new_venv(project, base=PYTHON)
    is_installed, printed = install(project, row, options.way, python)
    repairs = ", ".join(
        dict.fromkeys(re.findall(r"(?m)^(?:pyext:| +) repair ([\w.+-]+): ", printed))
    )
    with open(project.scratch / "log", "w", errors="replace") as log:
        log.write(printed)
        if not is_installed:
            return repairs, REFUSED
        if not passes(project, log, python, "-Ic", row.check):
            return repairs, WRONG
        if options.own_tests and not passes_own_tests(project, log, python, row):
            return repairs, WRONG
    return repairs, WORKS


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/corpus old", description=__doc__)
    add = parser.add_argument
    add(
        "what",
        nargs="*",
        help="sets, paths of tables, and names of rows in them; default: all sets",
    )
    add("--way", choices=["isolated", "uv", "pip", "plain-pip"], default="isolated",
        help="pyext build --isolated, pyext run with uv or pip, or pip alone")  # fmt: skip
    add("--gcc", default="15", metavar="MAJOR", help="the system's GCC, or one in PYEXT_DEV_HOME")
    add("--pyext", type=os.path.abspath, metavar="PATH", help="default: this checkout's")
    add("--cflags", metavar="FLAGS", help="CFLAGS and CXXFLAGS, such as --cflags=-O0")
    add("--own-tests", action="store_true", help="run the rows of own_tests.toml, with their tests")
    add("--write", action="store_true", help="update the table in docs/corpus.md")
    return parser.parse_args()


def main():
    options = parse_arguments()
    rows = [row for row in select(options.what) if not options.own_tests or row.label in OWN_TESTS]
    if not rows:
        raise SystemExit("no row is left to try")
    require_debian_packages(rows)
    if options.way != "plain-pip":
        options.pyext = options.pyext or pyext_for(PYTHON)
    work = WORK / f"{options.way}-gcc-{options.gcc}"
    variables = compiler_variables(options.gcc) | {"PYEXT_PYTHON": None}
    variables |= dict.fromkeys(("CFLAGS", "CXXFLAGS"), options.cflags)
    # Nothing that an earlier run has built or remembered may decide this one.
    shutil.rmtree(work / "cache", ignore_errors=True)
    table, failed = [], []
    for row in rows:
        repairs, result = try_release(row, options, work, variables)
        print(f"{row.label}: {result}", file=sys.stderr, flush=True)
        table.append((f"{row.name} {row.version}", row.set, repairs, result))
        if result == WRONG or (row.must_work and result != WORKS):
            failed.append(row.label)
    if options.write:
        update_table(ROOT / "docs/corpus.md", HEADER, table)
    counts = collections.Counter(result for *_, result in table)
    print(*format_table(HEADER, table), sep="\n")
    print(*(f"{result}: {counts[result]}" for result in (WORKS, REFUSED, WRONG)), sep=", ")
    print("not as wanted:", *failed or ["none"], f"\nlogs: {work}/*/log")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
