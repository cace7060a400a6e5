"""Builds projects with setuptools and with pyext at the same path, and compares the results."""

import argparse
import pickle
import shutil
import sys
import textwrap

import corpus
from harness import DEV_HOME, ROOT, TOOLS
from harness.audit_cases import audit
from harness.compare import build_with_pyext, build_with_setuptools, differences_between
from harness.environment import locked
from harness.sandboxed import sandbox_differences
from harness.tables import update_table

WORK = DEV_HOME / "corpus-work"
HEADER = ("Package", "Set", "Exercises", "setuptools", "Files", "Commands", "Result")


def oracle_build(row, project, reuse):
    remembered = WORK / f"{row.label}.oracle"
    if reuse and remembered.exists():
        remembered_row, build = pickle.loads(remembered.read_bytes())
        if remembered_row == row:
            return build
    build = build_with_setuptools(project)
    shutil.copy(project.wheel(), project.scratch / "setuptools.whl")
    remembered.write_bytes(pickle.dumps((row, build)))
    return build


def install_and_import(row, project):
    site = project.scratch / "site"
    pip = [TOOLS / "python", "-m", "pip", "--python", project.python, "install", "--quiet"]
    project.run(*pip, "--no-deps", "--no-index", "--no-compile", "--target", site, project.wheel())
    if row.imports:
        project.layers, project.cwd = row.layers + row.runtime, site
        project.run(project.python, "-c", f"import {row.imports}")


def check(row, reuse):
    """Returns the problems found, and the row's cells for the table."""
    project = row.unpack(WORK / row.label)
    project.save()
    try:
        expected = oracle_build(row, project, reuse)
        actual = build_with_pyext(project)
        if row.set == "legacy":
            # An older setuptools writes other metadata and passes other flags, and bytecode
            # records when its source was converted.
            for build in (expected, actual):
                build.wheel_name, build.commands = "", []
                build.members = {
                    name: b"" if name.endswith((".so", ".pyc")) else content
                    for name, content in build.members.items()
                    if ".dist-info/" not in name
                }
        problems = differences_between(expected, actual)
        install_and_import(row, project)
    except AssertionError as failure:
        return [str(failure)], ("", "", "**fails**")
    print(f"  setuptools {expected.seconds:.2f} s, pyext {actual.seconds:.2f} s")
    result = "**differs**" if problems else "matches"
    return problems, (len(expected.members), len(expected.commands), result)


def check_sandboxed(row):
    """As `check`, but for the sandbox's wheels against the one that `--portable-paths` gives."""
    project = row.unpack(WORK / row.label)
    project.save()
    try:
        return sandbox_differences(project), ("", "", "matches")
    except AssertionError as failure:
        return [str(failure)], ("", "", "**fails**")


def check_audit(row, options):
    """An ordinary row gets no error, and a legacy row the finding that explains its failure."""
    project = row.unpack(WORK / row.label)
    report = audit(project, *options, *(f"--allow-env={name}" for name in project.env), ".")
    (target,) = report["targets"]
    lines = {
        "{severity} {rule} {file}:{line}: {message}".format(**finding)
        for finding in report["findings"]
        if finding["severity"] != "note"
    }
    print(*(f"    {line}" for line in sorted(lines)), sep="\n", end="\n" if lines else "")
    problems = [] if target["complete"] else [target["problem"]]
    if row.set != "legacy":
        problems += [line for line in lines if line.startswith("error ")]
    elif not any(" legacy/" in line and row.breaks in line for line in lines):
        problems.append(f"no legacy finding names {row.breaks}")
    return problems, ("", "", "as expected")


def main():
    parser = argparse.ArgumentParser(prog="scripts/corpus", description=__doc__)
    parser.add_argument("what", nargs="*", default=["core"], help="sets, rows, folders or sdists")
    parser.add_argument("--layer", action="append", default=[], help="add a layer to each build")
    parser.add_argument("--reuse", action="store_true", help="reuse setuptools' last result")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--sandbox", action="store_true", help="compare with sandboxed builds instead"
    )
    mode.add_argument(
        "--audit", choices=["full", "metadata"], help="check the audit's findings instead"
    )
    mode.add_argument("--write", action="store_true", help="update the table in docs/corpus.md")
    options = parser.parse_args()

    failed, table = [], []
    for row in [row for word in options.what for row in corpus.select(word)]:
        print(row.label, flush=True)
        row.layers = row.layers + options.layer
        with locked(WORK / row.label):
            if options.audit:
                problems, cells = check_audit(row, ["--metadata-only"] * (options.audit != "full"))
            elif options.sandbox:
                problems, cells = check_sandboxed(row)
            else:
                problems, cells = check(row, options.reuse)
        for problem in problems[:10] or [cells[-1]]:
            print(textwrap.indent(problem, "  "), flush=True)
        if problems:
            failed.append(row.label)
            print(f"  the tree is in {WORK / row.label}")
        oracle = "84" if row.oracle == "setuptools" else row.oracle.rpartition("=")[2]
        table.append((f"{row.name} {row.version}", row.set, row.exercises, oracle, *cells))
    if options.write:
        update_table(ROOT / "docs/corpus.md", HEADER, table)
    print(f"{len(table) - len(failed)} passed, {len(failed)} failed", *failed)
    return 1 if failed else 0


sys.exit(main())
