"""Installs old sdists on the newest tools, through a front end or `pyext build --isolated`."""

import argparse
import collections
import re
import shutil
import sys
import time
from pathlib import Path

import tomllib

import corpus
from harness import DEV_HOME, ROOT, TOOLS, Project
from harness.frontends import new_venv
from harness.installation import pyext_for
from harness.tables import update_table

WORK = DEV_HOME / "corpus-work/old"
PYTHON = DEV_HOME / "conda/bin/python"
ROWS = [
    corpus.Row(**row)
    for row in tomllib.loads(Path(__file__).with_name("old.toml").read_text())["row"]
]
HEADER = ("Package", "Set", "Repairs", "Result")
WANTED = {"stranded": ["imports", "builds"], "beyond": ["refused"]}


def install(project, row, way, python):
    uv = TOOLS / "uv", "pip", "install", "--python", python
    pip = TOOLS / "pip", "--python", python, "install", "--no-cache-dir"
    options = [] if row.imports else ["--no-deps"]
    if way == "isolated":
        built = project.pyext("build", "--isolated", "--python", PYTHON, row.sdist(), status=None)
        if built.status == 0:
            project.run(*uv, *options, project.wheel())
        return built
    # A copy, since uv would remember the wheel that it has had from the same file.
    words = *(uv if way == "uv" else pip), *options, shutil.copy(row.sdist(), project.scratch)
    return (
        project.run(*words, status=None)
        if way == "plain-pip"
        else project.pyext("run", *words, status=None)
    )


def check(row, way):
    """Returns the repairs that were used, and the result in a word."""
    shutil.rmtree(WORK / row.label, ignore_errors=True)
    project = Project(WORK / row.label)
    project.executable, project.cache = pyext_for(PYTHON), WORK / "cache"
    path = f"{DEV_HOME}/gcc-15/bin:{TOOLS}:/usr/bin:/bin"
    project.env = {"PATH": path, "PYEXT_PYTHON": None}
    python = new_venv(project, base=PYTHON)
    result = install(project, row, way, python)
    (project.scratch / "log").write_text(result.output, errors="replace")
    repairs = ", ".join(dict.fromkeys(re.findall(r"(?<!no )repair ([\w.+-]+): ", result.output)))
    if result.status != 0:
        return repairs, "refused" if "the source has to be changed" in result.output else "fails"
    if row.runtime:
        project.run(TOOLS / "uv", "pip", "install", "--python", python, *row.runtime)
    if row.imports and project.run(python, "-Ic", f"import {row.imports}", status=None).status:
        return repairs, "does not import"
    return repairs, "imports" if row.imports else "builds"


def main():
    parser = argparse.ArgumentParser(prog="scripts/corpus old", description=__doc__)
    parser.add_argument("what", nargs="*", default=["stranded", "beyond"], help="sets or names")
    parser.add_argument("--way", choices=["isolated", "uv", "pip", "plain-pip"], default="isolated")
    parser.add_argument("--write", action="store_true", help="update the table in docs/corpus.md")
    options = parser.parse_args()
    table, failed = [], []
    for row in (row for word in options.what for row in ROWS if word in (row.set, row.name)):
        start = time.monotonic()
        repairs, result = check(row, options.way)
        print(f"{row.label}: {result} in {time.monotonic() - start:.0f} s ({repairs})", flush=True)
        table.append((f"{row.name} {row.version}", row.set, repairs, result))
        if row.set in WANTED and result not in WANTED[row.set]:
            failed.append(row.label)
    if options.write:
        update_table(ROOT / "docs/corpus.md", HEADER, table)
    counts = collections.Counter(result for *_, result in table)
    print(*(f"{result}: {count}" for result, count in counts.items()), sep=", ")
    print("not as wanted:", *failed or ["none"], f"\nlogs: {WORK}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
