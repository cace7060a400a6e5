"""The corpus: published sdists, downloaded once into PYEXT_DEV_HOME."""

import dataclasses
import os
import re
import shutil
from pathlib import Path

import tomllib

from harness import DEV_HOME, Project, bare_python
from harness.environment import base_pythons, locked

DOWNLOADS = DEV_HOME / "corpus"


@dataclasses.dataclass
class Row:
    set: str
    name: str
    version: str = ""
    exercises: str = ""
    breaks: str = ""  # What setuptools 84 rejects in a legacy row.
    imports: str = ""
    layers: list = dataclasses.field(default_factory=list)
    runtime: list = dataclasses.field(default_factory=list)
    oracle: str = "setuptools"
    python: str = ""
    env: dict = dataclasses.field(default_factory=dict)
    on_request: bool = False
    source: Path | None = None

    @property
    def label(self):
        return f"{self.name}-{self.version}" if self.version else self.name

    def sdist(self):
        """The archive, fetched without running any of its code."""
        wanted = _canonical(self.label)
        with locked(DOWNLOADS):
            DOWNLOADS.mkdir(exist_ok=True)
            for file in DOWNLOADS.iterdir():
                if _canonical(re.sub(r"\.(tar\.\w+|zip)$", "", file.name)) == wanted:
                    return file
            return _download(f"{self.name}=={self.version}")

    def unpack(self, scratch):
        """A fresh Project for this row in `scratch`."""
        shutil.rmtree(scratch, ignore_errors=True)
        project = Project(scratch)
        source = self.source or self.sdist()
        if source.is_dir():
            shutil.copytree(source, project.path, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.unpack_archive(source, project.scratch / "unpacked")
            (top,) = (project.scratch / "unpacked").iterdir()
            top.replace(project.path)
        project.layers, project.env, project.oracle = self.layers, dict(self.env), self.oracle
        if self.python:
            project.use_python(_python_of_version(self.python))
        return project


def _python_of_version(version):
    for python in map(bare_python, base_pythons()):
        if (python.parents[1] / f"lib/python{version}").exists():
            return python
    raise SystemExit(f"this row needs Python {version}: add one to PYEXT_MORE_PYTHONS")


def _canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def _download(requirement):
    import unearth

    index = os.environ.get("PIP_INDEX_URL")
    finder = unearth.PackageFinder(
        index_urls=[index] if index else [], no_binary=[":all:"], ignore_compatibility=True
    )
    link = finder.find_best_match(requirement, allow_yanked=True).best.link
    with finder.session.get_stream(link.normalized) as response:
        response.raise_for_status()
        content = b"".join(response.iter_bytes())
    (DOWNLOADS / link.filename).write_bytes(content)
    return DOWNLOADS / link.filename


ROWS = [
    Row(**row) for row in tomllib.loads(Path(__file__).with_name("corpus.toml").read_text())["row"]
]


def select(word):
    """The rows of a set, the first row with a name or label, or a row for a folder or archive."""
    if rows := [row for row in ROWS if row.set == word and not row.on_request]:
        return rows
    if rows := [row for row in ROWS if word.lower() in (row.name.lower(), row.label.lower())]:
        return rows[:1]
    if os.path.exists(word):
        return [Row("path", Path(word).resolve().name, source=Path(word))]
    raise SystemExit(f"{word!r} is neither a set, a row of the corpus nor a path")
