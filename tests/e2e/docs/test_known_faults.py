"""The table of known faults in docs/compatibility.md cites tests that exist."""

import re

from harness import ROOT


def test_each_known_fault_cites_a_test():
    page = (ROOT / "docs/compatibility.md").read_text()
    section = page.partition("## Known faults of setuptools")[2].partition("\n## ")[0]
    rows = re.findall(r"(?m)^\| (\d+) \|.*\| (`.*) \|$", section)
    assert [int(number) for number, _ in rows] == list(range(1, 30))

    existing = {
        f"{file.stem.removeprefix('test_')}::{name}"
        for file in ROOT.glob("tests/e2e/test_*.py")
        for name in re.findall(r"(?m)^def test_(\w+)", file.read_text())
    }
    for file in ROOT.glob("tests/*/*_test.cpp"):
        existing.update(re.findall(r"(?m)^TEST\w*\(\w+,\s*(\w+)", file.read_text()))
    cited = {name for _, cell in rows for name in re.findall("`(.*?)`", cell)}
    assert sorted(cited - existing) == []
