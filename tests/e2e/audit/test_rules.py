"""Each rule fires on its fixture's marked line, and not on its near miss."""

import re

import pytest

from harness import ROOT
from harness.audit_cases import all_cases, audit, places
from harness.requirements import require_backend

CASES = all_cases()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.rule)
def test_hit_and_near_miss(project, outside, case):
    if "--sandbox=landlock" in case.options:
        require_backend("landlock")
    case.write(project, outside)
    report = audit(project, *case.options, "hit", "miss")
    assert set(places(report, case.rule, target="hit")) == {case.marked_line()}
    assert places(report, case.rule, target="hit", observed=not case.observed) == []
    assert places(report, case.rule, target="miss") == []
    assert places(report, "", target="miss", severity="error") == []


def test_the_docs_and_the_fixtures_follow_the_table(project):
    table = project.pyext("audit", "--rules").stdout
    assert table in (ROOT / "docs/audit.md").read_text(), "paste in `pyext audit --rules`"
    assert sorted(re.findall(r"(?m)^\| `(.*?)`", table)) == sorted(case.rule for case in CASES)
