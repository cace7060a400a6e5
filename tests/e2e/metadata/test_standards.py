"""Property tests of the engine's parsers against the `packaging` that setuptools 84 carries."""

from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent / "scripts/against_packaging.py"
SEED = 440


@pytest.mark.parametrize(
    "subject", ["versions", "specifiers", "markers", "requirements", "licenses"]
)
def test_parser_agrees_with_packaging(project, subject):
    valid, invalid = map(int, project.pyext(SCRIPT, subject, SEED).stdout.split())
    assert valid > 500
    assert invalid > 100


@pytest.mark.parametrize("subject", ["names", "metadata"])
def test_written_form_agrees_with_packaging(project, subject):
    assert project.pyext(SCRIPT, subject, SEED).stdout.split() == ["1500", "0"]
