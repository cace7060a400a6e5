import pytest


@pytest.fixture
def sdist(project):
    """An unpacked sdist, for which repairs are on."""
    return project.write({"PKG-INFO": "Metadata-Version: 1.1\nName: p\nVersion: 1\n"})
