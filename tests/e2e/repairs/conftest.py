import pytest

from harness import DEV_HOME


@pytest.fixture
def sdist(project):
    """An unpacked sdist, for which repairs are on."""
    return project.write({"PKG-INFO": "Metadata-Version: 1.1\nName: p\nVersion: 1\n"})


@pytest.fixture
def new_gcc(project):
    folder = DEV_HOME / "gcc-15/bin"
    if not folder.exists():
        pytest.skip("GCC 15 comes from conda-forge; run scripts/setup --all with micromamba")
    project.env |= {"CC": folder / "gcc", "CXX": folder / "g++", "FC": folder / "gfortran"}
    # Debian's pyconfig.h leads to a folder that conda's GCC does not search.
    project.env["CPPFLAGS"] = "-idirafter /usr/include"
