"""nvcc through torch and CMake, with relocatable code and a device link."""

import shutil

import pytest

from harness.c_projects import values_in_wheel, write_script
from harness.compare import read_wheel
from harness.cuda import device_code, use_cuda

pytestmark = pytest.mark.slow

SOURCES = {
    "twice.cu": "__device__ int twice(int x) { return 2 * x; }\n",
    "use.cu": """
        extern __device__ int twice(int x);
        __global__ void use(int* p) { *p = twice(*p); }
        extern "C" __attribute__((visibility("default"))) int value(void) { return 7; }
    """,
}


def explained(project):
    printed = project.pyext("--explain", "--portable-paths", "setup.py", "bdist_wheel").stderr
    return [line for line in printed.splitlines() if line.startswith("explain:")]


def assert_another_folder_reuses(project, *labels):
    shutil.copytree(project.path, project.scratch / "other")
    assert not [line for line in explained(project) if "not kept" in line and ".cu" in line]
    assert values_in_wheel(project, "m") == [7]
    first = read_wheel(project.wheel())
    project.cwd = "../other"
    lines = explained(project)
    for label in labels:
        assert any(f"{label}: cached" in line for line in lines), lines
    (name,) = (name for name in first if name.endswith(".so"))
    assert device_code(read_wheel(project.wheel())[name]) == device_code(first[name])


@pytest.mark.parametrize("ninja", [True, pytest.param(False, marks=pytest.mark.exhaustive)])
def test_torch(project, ninja):
    project.layers = ["torch", "ninja"]
    use_cuda(project).env["TORCH_CUDA_ARCH_LIST"] = "8.0"
    # Only with ninja does torch make a device link.
    project.write(SOURCES if ninja else {"use.cu": "".join(SOURCES.values())})
    write_script(
        project,
        f"""
        import glob
        from torch.utils import cpp_extension
        # A CPU build of torch does not look for CUDA, and has no CUDA libraries to link with.
        cpp_extension.CUDA_HOME = os.environ["CUDA_HOME"]
        cpp_extension._check_cuda_version = lambda *args: None
        flags = {{"cxx": [], "nvcc": ["-rdc={str(ninja).lower()}"]}}
        module = cpp_extension.CUDAExtension(
            "m", sorted(glob.glob("*.cu")), extra_compile_args=flags, dlink={ninja})
        module.libraries = ["cudart_static"]
        build = cpp_extension.BuildExtension.with_options(use_ninja={ninja})
        setup(name="p", version="1", ext_modules=[module], cmdclass={{"build_ext": build}})
        """,
    )
    assert_another_folder_reuses(project, "use.cu", *(["twice.cu", "dlink.o"] if ninja else []))


def test_torchs_next_extension_is_guessed_ahead(project):
    project.layers = ["torch", "ninja"]
    use_cuda(project).env["TORCH_CUDA_ARCH_LIST"] = "8.0"
    project.write({f"{name}.cu": f"__global__ void {name}() {{}}\n" for name in "ab"})
    write_script(
        project,
        """
        from torch.utils import cpp_extension
        cpp_extension.CUDA_HOME = os.environ["CUDA_HOME"]
        cpp_extension._check_cuda_version = lambda *args: None
        modules = [
            cpp_extension.CUDAExtension(
                name, [name + ".cu"], extra_compile_args={"cxx": [], "nvcc": [flag]})
            for name, flag in (("a", "-O2"), ("b", "--use_fast_math"))
        ]
        for module in modules:
            module.libraries = []
        setup(name="p", version="1", ext_modules=modules,
              cmdclass={"build_ext": cpp_extension.BuildExtension})
        """,
    )
    printed = project.pyext("--explain", "-j3", "setup.py", "build_ext").stderr
    assert "b.cu: first-build; look-ahead: adopted" in printed


@pytest.mark.parametrize(
    "generator", ["Unix Makefiles", pytest.param("Ninja", marks=pytest.mark.exhaustive)]
)
def test_cmake(project, generator):
    project.layers = ["cmake", "ninja"]
    use_cuda(project).env["CMAKE_GENERATOR"] = generator
    project.write(SOURCES).write({
        "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.24)
            set(CMAKE_CUDA_ARCHITECTURES 80)
            set(CMAKE_CUDA_COMPILER_WORKS ON)
            project(m CUDA)
            add_library(m MODULE twice.cu use.cu)
            target_include_directories(m PRIVATE .)
            set_target_properties(m PROPERTIES CUDA_SEPARABLE_COMPILATION ON PREFIX "")
        """,
    })  # fmt: skip
    write_script(
        project,
        """
        class build_cmake(build_ext):
            def build_extension(self, ext):
                self.spawn(["cmake", "-S", ".", "-B", self.build_temp])
                self.spawn(["cmake", "--build", self.build_temp])
                self.mkpath(self.build_lib)
                self.copy_file(self.build_temp + "/m.so", self.get_ext_fullpath(ext.name))
        setup(name="p", version="1", ext_modules=[Extension("m", [])],
              cmdclass={"build_ext": build_cmake})
        """,
    )
    assert_another_folder_reuses(project, "twice.cu", "use.cu")
