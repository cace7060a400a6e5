"""nvcc through a script's own `_compile`."""

import json
import re
import shutil

import pytest

from harness.c_projects import values_in_wheel
from harness.compare import read_wheel
from harness.cuda import cuda_home, device_code

pytestmark = pytest.mark.slow


def build(project, *options, **variables):
    """What `--explain` says of each CUDA source, after a build in a cleaned tree."""
    for folder in ("build", "dist"):
        shutil.rmtree(project / project.cwd / folder, ignore_errors=True)
    printed = project.pyext("--explain", *options, "setup.py", "bdist_wheel", env=variables).stderr
    lines = [line.split(" ", 2)[1:] for line in printed.splitlines() if line.startswith("explain:")]
    return {rest.split(":")[0]: f"{verb}:{rest.partition(':')[2]}" for verb, rest in lines}


def module_of(project):
    members = read_wheel(project.wheel())
    (module,) = (content for name, content in members.items() if name.endswith(".so"))
    return module


@pytest.mark.parametrize(
    "flags",
    ["-lineinfo", *(pytest.param(f, marks=pytest.mark.exhaustive) for f in ("", "-G -g", "-dc"))],
)
def test_device_code_is_plain_nvccs_and_wheels_do_not_vary(kernels, flags):
    kernels.env |= {"ARCHITECTURES": "80 90", "NVCC_FLAGS": flags}
    # With -G the code holds the names of intermediate files, which vary unless they are kept.
    kept = {"NVCC_FLAGS": f"{flags} --keep --keep-dir .."} if "-G" in flags else {}
    kernels.setuptools("setup.py", "bdist_wheel", env=kept)
    expected = device_code(module_of(kernels))
    assert "not kept" not in build(kernels, "-j4")["scale.cu"]
    first = kernels.wheel().read_bytes()
    assert device_code(module_of(kernels)) == expected
    build(kernels, "-j1", "--no-cache")
    assert kernels.wheel().read_bytes() == first


def test_results_follow_headers_and_architectures(kernels):
    assert build(kernels)["scale.cu"].startswith("compiled: first-build")
    assert build(kernels)["scale.cu"] == "reused: cached"

    explained = build(kernels, ARCHITECTURES="80 90")["scale.cu"]
    assert explained.startswith("compiled: command-changed (-gencode=arch=compute_90")
    assert "; from the cache: compute_80, sm_80" in explained and "sm_80, " not in explained
    added = kernels.wheel().read_bytes()
    build(kernels, "--no-cache", ARCHITECTURES="80 90")
    assert kernels.wheel().read_bytes() == added

    kernels.write({"factor.h": "#define FACTOR 3\n"})
    explained = build(kernels)["scale.cu"]
    assert explained.startswith("compiled: input-changed (factor.h)")
    assert "from the cache" not in explained
    assert values_in_wheel(kernels, "kernels") == [3]


@pytest.mark.parametrize("variable", ["NVCC_FLAGS", "NVCC_APPEND_FLAGS"])
def test_threads_leave_each_architecture_cached(kernels, variable):
    kernels.env[variable] = "--threads 2"
    assert "not kept" not in build(kernels, ARCHITECTURES="80 86")["scale.cu"]
    explained = build(kernels, ARCHITECTURES="80 90")["scale.cu"]
    assert "; from the cache: compute_80, sm_80" in explained


def test_portable_paths_share_results_between_folders(kernels):
    kernels.env["NVCC_FLAGS"] = "-g -lineinfo"
    # Without an external symbol, nvcc takes private names from the clock.
    kernels.write({"scale.cu": "namespace { __global__ void k() {} auto* p = k; }\n"})
    shutil.copytree(kernels.path, kernels.scratch / "other")
    build(kernels, "--portable-paths")
    first = kernels.wheel().read_bytes()
    kernels.cwd = "../other"
    assert build(kernels, "--portable-paths")["scale.cu"] == "reused: cached"
    build(kernels, "--portable-paths", "--no-cache")
    assert kernels.wheel().read_bytes() == first


@pytest.mark.exhaustive
def test_another_folder_misses_without_portable_paths(kernels):
    shutil.copytree(kernels.path, kernels.scratch / "other")
    build(kernels)
    kernels.cwd = "../other"
    explained = build(kernels)["scale.cu"]
    assert explained.startswith("compiled:") and "from the cache" not in explained


def write_wrapper(project, before=""):
    script = f'#!/bin/sh\n{before}exec {cuda_home()}/bin/nvcc "$@"\n'
    project.write({"../bin/nvcc": script})
    (project.scratch / "bin/nvcc").chmod(0o755)


def test_sources_are_guessed_ahead_behind_a_forwarding_script(kernels):
    write_wrapper(kernels)
    kernels.write({"shift.cu": "__global__ void shift(int* p) { ++*p; }\n"})
    assert "look-ahead: adopted" in build(kernels, "-j2")["shift.cu"]
    assert set(build(kernels).values()) == {"reused: cached"}


def test_any_other_wrapper_runs_unless_its_output_is_up_to_date(kernels):
    log = kernels.scratch / "log"
    write_wrapper(kernels, f"echo ran >> {log}\n")
    assert build(kernels, "-j2", ARCHITECTURES="80 90")["scale.cu"].startswith("compiled")
    assert build(kernels, ARCHITECTURES="80 90")["scale.cu"] == "reused: cached"
    kernels.pyext("setup.py", "bdist_wheel", env={"ARCHITECTURES": "80 90"})
    assert log.read_text() == "ran\n" * 2
    kernels.write({"factor.h": "#define FACTOR 3\n"})
    kernels.pyext("setup.py", "bdist_wheel", env={"ARCHITECTURES": "80 90"})
    assert values_in_wheel(kernels, "kernels") == [3]


def test_the_whole_call_is_cached_where_its_stages_need_a_shell(kernels):
    kernels.env["NVCC_FLAGS"] = "-Xptxas '-O2 </dev/null'"
    assert "not kept" not in build(kernels)["scale.cu"]
    assert build(kernels)["scale.cu"] == "reused: cached"
    kernels.write({"factor.h": "#define FACTOR 3\n"})
    assert build(kernels)["scale.cu"].startswith("compiled: input-changed (factor.h)")


def test_messages_and_dependency_files_are_nvccs(kernels):
    kernels.write({"scale.cu": '#include "factor.h"\n__global__ void k() { int unused; }\n'})
    kernels.env["NVCC_FLAGS"] = "-MMD -MP -MF rules.d"
    expected = kernels.setuptools("setup.py", "-q", "build_ext").stderr
    rules = (kernels / "rules.d").read_text()
    assert "unused" in expected
    for _ in ("compiled", "reused"):
        shutil.rmtree(kernels / "build")
        (kernels / "rules.d").unlink()
        assert kernels.pyext("setup.py", "-q", "build_ext").stderr == expected
        assert (kernels / "rules.d").read_text() == rules

    kernels.write({"scale.cu": "#ifdef __CUDA_ARCH__\nbroken\n#endif\n"})
    failed = kernels.pyext("setup.py", "build_ext", env={"ARCHITECTURES": "80 90"}, status=1)
    assert failed.stderr.count("scale.cu(2): error") == 1


def test_the_first_source_runs_alone_until_its_memory_is_known(kernels):
    for name in "abc":
        kernels.write({f"{name}.cu": f"__global__ void {name}() {{}}\n"})
    trace = kernels.scratch / "trace.json"
    build(kernels, "-j4", "--job-memory", "700", "--trace", trace)
    events = [e for e in json.loads(trace.read_text())["traceEvents"] if ".cu" in e["name"]]
    starts = sorted(event["ts"] for event in events)
    running = [sum(e["ts"] <= start < e["ts"] + e["dur"] for e in events) for start in starts]
    # Each needs about 200 MB, and is given a quarter more.
    assert max(running) == 2


@pytest.mark.exhaustive
def test_a_memory_cap_holds_that_the_number_of_jobs_alone_would_break(kernels):
    for name in "abcdefg":
        kernels.write({f"{name}.cu": f"__global__ void {name}() {{}}\n"})
    words = "--sandbox", "--max-memory=700M", "--allow-env=CUDA_HOME", "--allow-read", cuda_home()
    words += "--no-cache", "-j8"
    unaware = kernels.pyext(*words, "--job-memory=100000", "setup.py", "bdist_wheel", status=1)
    assert "memory" in unaware.stderr
    kernels.pyext(*words, "setup.py", "bdist_wheel")
    assert values_in_wheel(kernels, "kernels") == [2]


def test_doctor_names_nvcc(kernels):
    assert re.search(r"(?m)^nvcc +release \d+\.\d+, .*/nvcc$", kernels.pyext("doctor").stdout)
