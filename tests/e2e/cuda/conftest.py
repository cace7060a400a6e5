import pytest

from harness.cuda import use_cuda


@pytest.fixture
def kernels(project):
    return use_cuda(project.use_fixture("cuda_kernels"))
