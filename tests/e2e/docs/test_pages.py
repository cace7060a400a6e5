"""The commands that the docs show work, and their links lead somewhere."""

import re
import shutil

import pytest

from harness import PYEXT, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Those that need an index have tests of their own.
OWN_COMMAND = re.compile(
    r'(?!pyext run |pyext release|.*(==|-r |\.lock))(export PYEXT_|pyext |eval "\$\(pyext )'
)


def commands_of(page):
    """pyext's lines in the code blocks. In a transcript, only those after a prompt are commands."""
    lines = []
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text()):
        typed = re.findall(r"(?m)^\$ (.*)", block) if language == "console" else block.splitlines()
        lines += filter(OWN_COMMAND.match, typed)
    return lines


@pytest.mark.parametrize("page", list(filter(commands_of, PAGES)), ids=lambda page: page.name)
def test_commands_run(project, page):
    project.use_fixture("hello").pyext("setup.py", "sdist")
    shutil.copy(project / "dist/hello-1.0.tar.gz", project / "stranger-1.0.tar.gz")
    (project.scratch / "home").mkdir()
    path = f"{PYEXT.parent}:{project.environment()['PATH']}"
    script = "\n".join(commands_of(page))
    result = project.run(
        "bash", "-exc", script, env={"PATH": path, "HOME": project.scratch / "home"}, status=None
    )
    assert result.status == 0, result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
