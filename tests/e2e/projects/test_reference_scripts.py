"""Stand-in trees for five demanding projects, each built by a script of its own with their idioms.

The projects' real scripts are not ours to distribute. They run too, unchanged, if the folder named
by PYEXT_REFERENCE_SCRIPTS has them as NAME/setup.py.
"""

import os
import re
from pathlib import Path

import pytest

from harness import ROOT, compare
from harness.audit_cases import audit
from harness.requirements import require_any_backend, require_backend
from harness.sandboxed import BACKENDS, sandbox_differences

REAL_SCRIPTS = Path(
    os.environ.get("PYEXT_REFERENCE_SCRIPTS") or ROOT.parent / "shared/reference-scripts"
)
PLACEHOLDERS = {
    "VERSION": "3.3.0",
    "PLATFORM": "linux_x86_64",
    "TORCH_DEPENDENCY": "torch @ https://example.invalid/torch.whl",
    "TORCHAUDIO_DEPENDENCY": "torchaudio==2.0.2",
    "TORCHVISION_DEPENDENCY": "torchvision==0.15.2",
}


@pytest.fixture(params=["own", pytest.param("real", marks=pytest.mark.exhaustive)])
def use_tree(project, request):
    def use(name, layers, cwd="."):
        real = REAL_SCRIPTS / name / "setup.py"
        if request.param == "real" and not real.exists():
            pytest.skip("PYEXT_REFERENCE_SCRIPTS does not have the project's real script")
        project.use_fixture(name)
        project.layers, project.cwd = layers, cwd
        # torch would put a ccache from PATH in front, whose hits hide commands from the comparison.
        project.env["TORCH_NO_COMPILER_WRAPPER"] = 1
        if request.param == "real":
            project.write({f"{cwd}/setup.py": real.read_bytes()})

    return use


def prepare_poptorch(project):
    template = (project / "setup.py").read_text()
    (project / "setup.py").write_text(
        re.sub(r"@(\w+)@", lambda found: PLACEHOLDERS[found[1]], template)
    )
    for name in ("poptorch", "popart_compiler", "poptorch_err", "poptorch_logging"):
        project.run("cc", "-shared", "-fPIC", "sdk/poplar.c", "-o", f"poptorch/lib/lib{name}.so")


def prepare_mnn(project):
    project.run("cmake", "-S", "../..", "-B", "../../pymnn_build")
    project.run("cmake", "--build", "../../pymnn_build")


def prepare_cuda_python(project):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid"]
    for command in ("init", "add .", "commit -m first", "tag v11.7.1"):
        project.run(*git, *command.split())


def set_up(project, use_tree, name, is_prepared=True):
    layers, prepare = {
        "torchvision_npu": ([project / "sdk", "torch", "ninja"], None),
        "poptorch": (["torch", "pybind11"], prepare_poptorch),
        "mnn": (["numpy", "cmake"], prepare_mnn),
        "spconv": (["torch", "cmake"], None),
        "cuda_python": (["cython", "versioneer==0.29"], prepare_cuda_python),
    }[name]
    use_tree(name, layers, cwd="pymnn/pip_package" if name == "mnn" else ".")
    if prepare and is_prepared:
        prepare(project)


@pytest.mark.slow
@pytest.mark.parametrize("ninja", [True, False], ids=["ninja", "no-ninja"])
def test_torchvision_npu(project, use_tree, ninja):
    use_tree("torchvision_npu", [project / "sdk", "torch", "ninja"])
    if not ninja:
        (project / "sdk/bin").mkdir()
        (project / "sdk/bin/ninja").symlink_to("/bin/false")
    build = compare(project)
    assert "torchvision_npu/_C.so" in build.members
    macro = "$(notdir $(abspath $<))" if ninja else "$$(notdir $$(abspath $$<))"
    described = project.run_from_wheel("import torchvision_npu as t; print(t.describe())")
    assert described == repr(("CPU", 8, macro))


@pytest.mark.slow
def test_poptorch(project, use_tree):
    use_tree("poptorch", ["torch", "pybind11"])
    unfilled = project.pyext("setup.py", "bdist_wheel", status=1).stderr
    assert re.search(r"(version|install_requires).*@", unfilled, re.DOTALL)
    assert "Traceback" not in unfilled

    prepare_poptorch(project)
    assert "poptorch/codelets.inc.cpp" in compare(project).members
    assert project.run_from_wheel("import poptorch; print(poptorch.ipu_count())") == "4"


def test_mnn(project, use_tree):
    use_tree("mnn", ["numpy", "cmake"], cwd="pymnn/pip_package")
    prepare_mnn(project)
    assert "error: " in project.pyext("setup.py", "no_such_command", status=1).stderr

    compare(project, "setup.py", "--version", "3.2.1", "bdist_wheel")
    assert "-3.2.1-" in project.wheel().name
    assert project.run_from_wheel("import MNN; print(MNN.backends(), MNN.quantize())") == "1 128"

    project.restore()
    project.pyext("cache", "clear")
    members = compare(project, "setup.py", "bdist_wheel", "--deps", "cuda").members
    assert any(name.endswith(".data/data/lib/libMNN_Cuda_Main.so") for name in members)


@pytest.mark.slow
def test_spconv(project, use_tree):
    use_tree("spconv", ["torch", "cmake"])
    members = compare(project).members
    assert "spconv/libspconv.so.1" in members
    assert not any(re.match(r"spconv\..*so", name) for name in members)
    assert project.run_from_wheel("import spconv; print(spconv.device())") == "CPU"


@pytest.mark.slow
@pytest.mark.parametrize("build_ext", [[], ["build_ext", "--debug"]], ids=["release", "debug"])
def test_cuda_python(project, use_tree, build_ext):
    use_tree("cuda_python", ["cython", "versioneer==0.29"])
    prepare_cuda_python(project)
    build = compare(project, "setup.py", *build_ext, "bdist_wheel")
    assert build.wheel_name.startswith("cuda_python-11.7.1-")
    assert "cuda/driver.cpp" in build.members
    result = project.run_from_wheel("from cuda.tests import check; print(check.RESULT)")
    assert result == "(11, 12, 16, 2)"


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", ["torchvision_npu", "poptorch", "mnn", "spconv", "cuda_python"])
def test_sandboxed(project, use_tree, name, backend):
    require_backend(backend)
    set_up(project, use_tree, name)
    project.save()
    options = ["--project-root", project.path]
    assert sandbox_differences(project, options=options, backends=[backend]) == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mnn", {"file/outside-read": "open("}),
        *(
            pytest.param(*row, marks=pytest.mark.slow)
            for row in {
                "torchvision_npu": {
                    "build/dangling-rpath": "--rpath",
                    "build/unexpanded": "notdir",
                },
                "poptorch": {"build/placeholder": "@VERSION@"},
                "spconv": {"process/run": "--build", "legacy/deprecated": "distutils.version"},
                "cuda_python": {"environment/read": "PARALLEL_LEVEL"},
            }.items()
        ),
    ],
)
def test_audited(project, use_tree, name, expected):
    require_any_backend()
    set_up(project, use_tree, name, is_prepared=name != "poptorch")
    allowed = [f"--allow-env={variable}" for variable in project.env]
    report = audit(project, *allowed, "--project-root", project.path, ".")
    assert report["targets"][0]["complete"] == (name != "poptorch"), report["targets"][0]
    seen = [finding for finding in report["findings"] if finding["observed"]]
    for rule, spelling in expected.items():
        assert any(each["rule"] == rule and spelling in each["source"] for each in seen), seen
    assert {each["rule"] for each in seen if each["severity"] == "error"} <= expected.keys()
