"""CUDA sources through a script's own `_compile`."""

from builds import tables
from builds.measure import CORES, Figure, case, generated, medians, pyext, setuptools, speedup
from harness import FIXTURES, Project, layer
from harness.cuda import cuda_home, use_cuda

# Real kernels are templates that are instantiated for many sizes.
KERNELS = """
    template <int N>
    __global__ void filter_%(name)s(const float* in, float* out) {
        float sum = 0;
    #pragma unroll
        for (int i = 0; i < N; ++i) {
            sum += expf(in[threadIdx.x + i]) / (1 + sqrtf(in[threadIdx.x * i]));
        }
        out[threadIdx.x] = sum;
    }

    template <int... N>
    static void launch(const float* in, float* out) {
        ((filter_%(name)s<N><<<1, 256>>>(in, out)), ...);
    }

    void run_%(name)s(const float* in, float* out) { launch<%(sizes)s>(in, out); }
"""


def kernels(sources: int, instances: int, architectures: str) -> Project:
    sizes = ", ".join(str(24 + n) for n in range(instances))
    files = {f"k{n}.cu": KERNELS % {"name": n, "sizes": sizes} for n in range(sources)}
    files["setup.py"] = (FIXTURES / "cuda_kernels/setup.py").read_text()
    project = use_cuda(generated(f"cuda-{sources}", files))
    project.env["ARCHITECTURES"] = architectures
    return project


def cold(name: str, project: Project, target: float) -> list[Figure]:
    times = medians(setuptools(project), pyext(project), runs=1, warm_up=False)
    return [speedup(tables.COLD, name, "setuptools", times, target)]


@case("cuda")
def cuda_sources() -> list[Figure]:
    return cold("8 CUDA sources, 3 architectures", kernels(8, 8, "80 86 90"), 0.9 * CORES)


@case("cuda")
def cuda_architectures() -> list[Figure]:
    return cold("1 CUDA source, 4 architectures", kernels(1, 32, "80 86 89 90"), 0.8 * CORES)


@case("cuda")
def cuda_warm() -> list[Figure]:
    project, sccache = kernels(8, 8, "80 86 90"), layer("sccache==0.16.0") / "bin/sccache"
    project.write({"../peer/nvcc": f'#!/bin/sh\nexec {sccache} {cuda_home()}/bin/nvcc "$@"\n'})
    (project.scratch / "peer/nvcc").chmod(0o755)
    peer = setuptools(
        project,
        PATH=f"{project.scratch}/peer:{project.env['PATH']}",
        SCCACHE_DIR=project.scratch / "sccache",
        SCCACHE_SERVER_UDS=project.scratch / "socket",
    )
    try:
        times = medians(peer, pyext(project, warm=True), runs=3)
    finally:
        project.run(sccache, "--stop-server", env=peer.env, status=None)
    name = "8 CUDA sources, cleaned tree, warm cache"
    return [speedup(tables.REBUILDS, name, "setuptools, warm sccache", times, 10)]
