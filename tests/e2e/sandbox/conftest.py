import functools
import subprocess

import pytest

from harness import FIXTURES
from harness.requirements import require_backend
from harness.sandboxed import BACKENDS


@pytest.fixture(params=BACKENDS)
def backend(request):
    require_backend(request.param)
    return request.param


@pytest.fixture
def confined(project, backend):
    """`confined(ARGS...)` is `pyext --sandbox=BACKEND ARGS...` in the project."""
    return functools.partial(project.pyext, f"--sandbox={backend}")


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The folder with the C programs of fixtures/sandbox_attempts."""
    folder = tmp_path_factory.mktemp("programs")
    for name, libraries in {"attempt": [], "without": ["-lseccomp"]}.items():
        source = FIXTURES / "sandbox_attempts" / f"{name}.c"
        subprocess.run(["cc", source, "-o", folder / name, *libraries], check=True)
    return folder


@pytest.fixture
def mark(project):
    """A line of Python that leaves a file if it runs unconfined. No test may leave that."""
    file = project.scratch / "mark"
    yield f"import os; os.system('touch {file} 2>/dev/null')\n"
    assert not file.exists()
