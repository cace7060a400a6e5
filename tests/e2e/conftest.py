import pytest

from harness import Project
from harness.frontends import served_index


@pytest.hookimpl(tryfirst=True)  # Before -m selects.
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("exhaustive"):
            item.add_marker("slow")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def index(project):
    with served_index(project) as served:
        yield served
