import pytest

from harness import DEV_HOME, Project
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


@pytest.fixture
def new_gcc(project):
    folder = DEV_HOME / "gcc-15/bin"
    if not folder.exists():
        pytest.skip("GCC 15 comes from conda-forge; run scripts/setup --all with micromamba")
    project.env |= {"CC": folder / "gcc", "CXX": folder / "g++", "FC": folder / "gfortran"}
    # Debian's pyconfig.h leads to a folder that conda's GCC does not search.
    project.env["CPPFLAGS"] = "-idirafter /usr/include"


@pytest.fixture(params=["system-gcc", "new-gcc"])
def each_gcc(request):
    if request.param == "new-gcc":
        request.getfixturevalue("new_gcc")


@pytest.fixture
def sdist(project):
    """An unpacked sdist, for which repairs are on."""
    return project.write({"PKG-INFO": "Metadata-Version: 1.1\nName: p\n"})
