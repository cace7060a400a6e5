"""Runs bandit and GuardDog on the audit's fixtures, and prints the table in docs/audit.md."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import Project
from harness.audit_cases import all_cases, audit, places
from harness.environment import layer
from harness.tables import format_table

SIDES = ("hit", "miss")


def output_of(*argv: object) -> str:
    with tempfile.TemporaryDirectory() as lists:
        # GuardDog downloads its lists of popular names unless they are fresh. A folder's scan does
        # not use them.
        fresh = json.dumps({"downloaded_timestamp": int(time.time()), "packages": ["unused"]})
        for registry in ("go", "npm", "pypi", "rubygems"):
            Path(lists, f"top_{registry}_packages.json").write_text(fresh)
        variables = {
            "PYTHONPATH": str(layer("scanners")),
            "GUARDDOG_TOP_PACKAGES_CACHE_LOCATION": lists,
        }
        offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
        command = [*offline, sys.executable, "-m", *map(str, argv)]
        return subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True
        ).stdout


def bandit_objects(folder: Path) -> bool:
    return bool(json.loads(output_of("bandit", "-q", "-f", "json", "-r", folder))["results"])


def guarddog_objects(folder: Path) -> bool:
    """A capability alone, such as opening a file, is no finding of GuardDog's."""
    return bool(
        json.loads(output_of("guarddog", "pypi", "scan", "--output-format=json", folder))["risks"]
    )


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
