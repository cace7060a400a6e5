import pytest

from harness import Project, releases


@pytest.fixture
def project(tmp_path):
    """A module `demo`, to be released with conda-forge's toolchain."""
    return releases.prepare(Project(tmp_path))


@pytest.fixture
def local(project):
    """The same with this machine's compiler, for tests that are not about the toolchain."""
    project.env["CC"] = "gcc"
    return project
