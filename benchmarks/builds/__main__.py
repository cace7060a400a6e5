"""Times whole builds beside their peers."""

import argparse
import dataclasses
import importlib
import sys

from builds.measure import CASES
from harness import ROOT
from harness.tables import format_table, update_table

GROUPS = ("cold", "frontends", "limit", "warm", "scale", "sandbox")
HEADER = ("Build", "Peer", "Peer's figure", "pyext's", "Result", "Target", "Met")


def main() -> int:
    for group in GROUPS:
        importlib.import_module(f"builds.{group}")
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("what", nargs="+", choices=[*GROUPS, *CASES], help="groups or cases")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    options = parser.parse_args()

    print(*format_table(HEADER, []), sep="\n")
    all_met = True
    for name, (group, measure) in CASES.items():
        if name in options.what or group in options.what:
            figures = measure()
            rows = [(*dataclasses.astuple(f)[:-1], "yes" if f.met else "**no**") for f in figures]
            print(*format_table(HEADER, rows)[2:], sep="\n", flush=True)
            if options.write:
                update_table(ROOT / "docs/performance.md", HEADER, rows)
            all_met &= all(figure.met for figure in figures)
    return 0 if all_met else 1


sys.exit(main())
