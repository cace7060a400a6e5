"""`pyext port` on public requirements files that fail on Python 3.14.

PYEXT_PORT_FILES may name a folder that has them already, each as NAME.txt.
"""

import json
import os
import re
import shutil
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any, NamedTuple

from builds.measure import WORK, Figure, case, duration
from harness import DEV_HOME, PYEXT, TOOLS
from harness.tables import format_table

PYTHON = DEV_HOME / "conda/bin/python"
#: The repository on GitHub whose requirements.txt it is, and the commit.
FILES = {
    "ctfd": ("CTFd/CTFd", "9374c2a0a85308310d25538cdcea43c7c2d0d99d"),
    "microblog": ("miguelgrinberg/microblog", "466b395e57b2e07a2121301df7053d9c0a681eb8"),
    "healthchecks": ("healthchecks/healthchecks", "18b39a5a79342b8263cf53f60d71614b33d78e75"),
    "whoogle": ("benbusby/whoogle-search", "e1a9ec03f05f51fabdf6c1e3735ef5d1ded2b65d"),
    "searx": ("searx/searx", "e3b6757234ff2a56d655fa2c9844645769336c94"),
    "linkding": ("sissbruecker/linkding", "f4e3d724f060fdf9e76937534c4211ef30be978d"),
    "tracker-api": ("ExpDev07/coronavirus-tracker-api", "69c2d02d3697423a44f9b84e39dcff367a8c6cb0"),
    "trade-bot": ("edeng23/binance-trade-bot", "9183553d5895c4ad025dc82d32b17cfd6ff6187e"),
    "pandas-tutorial": (
        "hackersandslackers/pandas-sqlalchemy-tutorial",
        "cb43ef8a5dc7f82fbad41f64875697f846e915a7",
    ),
    "dash-tutorial": (
        "toddbirchard/plotlydash-flask-tutorial",
        "fe9e9f920f7edc965481282cc482db2fbf08b375",
    ),
}


class Run(NamedTuple):
    report: dict[str, Any]
    seconds: float
    processor_seconds: float


def requirements(name: str) -> Path:
    folder = Path(os.environ.get("PYEXT_PORT_FILES") or WORK / "port/files")
    if not (file := folder.absolute() / f"{name}.txt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        address = "https://raw.githubusercontent.com/{}/{}/requirements.txt".format(*FILES[name])
        with urllib.request.urlopen(address) as response:
            file.write_bytes(response.read())
    return file


def port(name: str) -> Run:
    """Its report and its log stay in the work folder."""
    work = WORK / "port"
    work.mkdir(parents=True, exist_ok=True)
    argv = PYEXT, "port", "-r", requirements(name), "--python", PYTHON, "--format=json"
    variables = {"PYEXT_CACHE_DIR": str(work / "cache"), "PATH": f"{os.environ['PATH']}:{TOOLS}"}
    started, before = time.perf_counter(), sum(os.times()[2:4])
    with open(work / f"{name}.log", "w") as log:
        done = subprocess.run(argv, env=os.environ | variables, stdout=subprocess.PIPE, stderr=log)
    if not done.stdout:
        raise SystemExit(f"{argv} failed; see {log.name}")
    (work / f"{name}.json").write_bytes(done.stdout)
    spent = time.perf_counter() - started, sum(os.times()[2:4]) - before
    return Run(json.loads(done.stdout), *spent)


def changed_by_upgrade(pins: dict[str, str]) -> int | None:
    """None if uv fails, as it does on the sdist of uWSGI 2.0.31."""
    argv = TOOLS / "uv", "pip", "compile", "--upgrade", "--quiet", "--python", PYTHON, "-"
    done = subprocess.run(argv, input="\n".join(pins), text=True, capture_output=True)
    if done.returncode != 0:
        print(*done.stderr.splitlines()[:1])
        return None
    newest = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", done.stdout))
    return sum(newest[name] != version for name, version in pins.items())


def row(name: str) -> tuple[str, int, bool, int, int, int, int | None]:
    report = port(name).report
    pins = {pin["package"]: pin["version"] for pin in report["pins"]}
    moved = sum(change["package"] in pins for change in report["changes"])
    added = len(report["changes"]) - moved
    status = int(not report["success"])
    return name, len(pins), report["all_import"], status, moved, added, changed_by_upgrade(pins)


@case("port", "port-files")
def ten_files() -> list[Figure]:
    rows = [row(name) for name in FILES]
    header = "File", "Pins", "All import", "Status", "Moved", "Added", "Moved by an upgrade"
    print(*format_table(header, rows), "", sep="\n")
    works = sum(working for _, _, working, *_ in rows)
    both = [(moved, upgraded) for *_, moved, _, upgraded in rows if upgraded is not None]
    if not both:
        raise SystemExit("uv has compiled none of the files")
    ours, theirs = map(sum, zip(*both, strict=True))
    return [
        Figure(
            None, "Files whose pins all import", "", "", f"{works} of 10", "", "9 of 10", works >= 9
        ),
        Figure(
            *(None, "Pins changed", "`uv pip compile --upgrade`", str(theirs), str(ours)),
            *(f"{ours / theirs:.2f}x as many", "at most 0.5x", 2 * ours <= theirs),
        ),
    ]


@case("port", "port-time")
def fifty_pins() -> list[Figure]:
    """With the downloads and the build environments kept, but no compile, wheel or answer."""
    port("microblog")
    for kept in "results-v1/ports", "isolated-v1/wheels", "sandbox":
        shutil.rmtree(WORK / "port/cache" / kept, ignore_errors=True)
    runs = {"first run": (port("microblog"), 180), "second run": (port("microblog"), 10)}
    return [
        Figure(
            *(None, f"microblog's 54 pins, {name}", "", "", duration(run.seconds)),
            *(f"{duration(run.processor_seconds)} of processor time", f"{limit} s"),
            run.seconds <= limit,
        )
        for name, (run, limit) in runs.items()
    ]
