"""nvcc's results and stages in a shared cache."""

import pytest

from harness import servers
from harness.machines import machine, reasons, run_with

pytestmark = pytest.mark.slow

WHEEL = ("setup.py", "bdist_wheel")


def test_a_second_machine_runs_nvcc_only_for_a_new_architecture(kernels, tmp_path):
    first, second, third = (machine(kernels, name) for name in ("first", "second", "third"))
    with servers.nginx(tmp_path / "nginx") as server:
        run_with(first, server, "--remote-cache-write", command=WHEEL)
        assert set(reasons(run_with(second, server, command=WHEEL)).values()) == {"shared-hit"}
        more = run_with(third, server, command=WHEEL, env={"ARCHITECTURES": "80 90"})
    assert second.wheel().read_bytes() == first.wheel().read_bytes()
    assert "from the cache: compute_80, sm_80" in more.stderr
