"""Runs bandit and GuardDog on the audit's fixtures, and prints the table in docs/audit.md."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import Project
from harness.audit_cases import all_cases, audit, places
from harness.environment import layer
from harness.tables import format_table

SIDES = ("hit", "miss")


def output_of(*argv: object) -> str:
    variables = os.environ | {"PYTHONPATH": str(layer("scanners"))}
    # GuardDog would otherwise try to refresh its lists of popular packages.
    offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
    command = [*offline, sys.executable, "-m", *map(str, argv)]
    return subprocess.run(command, env=variables, capture_output=True, text=True).stdout


def bandit_objects(folder: Path) -> bool:
    return bool(json.loads(output_of("bandit", "-q", "-f", "json", "-r", folder))["results"])


def guarddog_objects(folder: Path) -> bool:
    options = "--no-sandbox", "--output-format", "json"
    report = json.loads(output_of("guarddog", "pypi", "scan", *options, folder))
    return any(report["results"].values())


def main() -> None:
    counts: dict[str, Counter[tuple[str, str]]] = {}
    for case in all_cases():
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(scratch)
            # Nothing listens or lies there, and the sandbox would not let a fixture reach it.
            outside = {"PORT": 0, "SOCKET": f"{scratch}/s", "PID": os.getpid(), "OUTSIDE": scratch}
            case.write(project, outside)
            report = audit(project, *case.options, *SIDES)
            count = counts.setdefault(case.rule.partition("/")[0], Counter())
            count["rules", ""] += 1
            for side in SIDES:
                count["pyext", side] += bool(places(report, case.rule, target=side))
                count["bandit", side] += bandit_objects(project / side)
                count["GuardDog", side] += guarddog_objects(project / side)
    tools = ("pyext", "bandit", "GuardDog")
    rows = [
        (family, count["rules", ""], *(f"{count[t, 'hit']} / {count[t, 'miss']}" for t in tools))
        for family, count in counts.items()
    ]
    print(*format_table(("Family", "Fixtures", *tools), rows), sep="\n")


main()
