"""The sdists of the core corpus, and the wheels that those sdists give."""

import dataclasses

import pytest

import corpus
from harness import TOOLS, compare
from harness.sdists import compare_sdists


@pytest.mark.exhaustive
@pytest.mark.parametrize("row", corpus.select("core"), ids=lambda row: row.name)
def test_sdist_and_its_wheel_match(row, tmp_path):
    published = row.unpack(tmp_path / "published")
    compare_sdists(published)
    (sdist,) = (published / "dist").iterdir()
    repacked = dataclasses.replace(row, source=sdist).unpack(tmp_path / "repacked")
    compare(repacked)
    repacked.run(TOOLS / "twine", "check", sdist, repacked.wheel())
