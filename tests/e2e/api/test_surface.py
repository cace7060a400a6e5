"""pyext has every public module, class, method, parameter and command option of setuptools."""

import fnmatch
import itertools
import json
import re
from pathlib import Path

from harness import ROOT

DESCRIBE = Path(__file__).parent / "api_surface/describe.py"


def documented_gaps():
    """The patterns in the first column of the table of what pyext lacks."""
    page = (ROOT / "docs/compatibility.md").read_text()
    section = page.partition("## What pyext lacks")[2].partition("\n## ")[0]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section)
    return [pattern for cell in cells for pattern in re.findall("`(.*?)`", cell)]


def accepts(ours, theirs):
    """Whether a call that suits their parameters suits ours; for options, whether letters agree."""
    if not isinstance(theirs, list):
        return ours == theirs or isinstance(ours, list)
    if ours is None:
        return True
    named = [name for name in ours if not name.startswith("*")]
    leading = list(itertools.takewhile(lambda name: not name.startswith("*"), ours))
    wanted = [name for name in theirs if not name.startswith("*")]
    takes_anything = any(name.startswith("**") for name in ours)
    return named[: len(wanted)] == wanted or (takes_anything and wanted[: len(leading)] == leading)


def test_pyext_has_every_public_name(project):
    theirs = json.loads(project.setuptools(DESCRIBE).stdout)
    assert len(theirs) > 2000
    wanted = {}
    for key in theirs:
        module, _, name = key.partition(":")
        names = wanted.setdefault(module, [])
        if name.isidentifier():
            names.append(name)
    project.write({"wanted.json": json.dumps(wanted)})
    ours = json.loads(project.pyext(DESCRIBE, "wanted.json").stdout)

    gaps = [
        key for key, facts in theirs.items() if key not in ours or not accepts(ours[key], facts)
    ]
    patterns = documented_gaps()
    unexplained = [key for key in gaps if not any(fnmatch.fnmatch(key, p) for p in patterns)]
    # A missing module or class stands for everything in it.
    reported = [
        f"{key}: {theirs[key]}, but {ours.get(key, 'missing')}"
        for key in unexplained
        if not any(key.startswith((f"{gap}:", f"{gap}.", f"{gap} ")) for gap in unexplained)
    ]
    assert not reported, "\n".join(reported)
    assert [pattern for pattern in patterns if not fnmatch.filter(gaps, pattern)] == []
