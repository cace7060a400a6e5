"""torch.utils.cpp_extension and pybind11.setup_helpers, as installed, against setuptools."""

import pytest

from harness import compare
from harness.c_projects import returning, values_in_wheel, write_script
from harness.native import program

with_and_without_ninja = pytest.mark.parametrize("ninja", [True, False], ids=["ninja", "no-ninja"])

# Stands in for nvcc, which only has to show its arguments and leave an object.
NVCC = """\
#!/bin/sh
[ "$1" = --version ] && exec echo "release 13.0"
echo "$*" >> {log}
while [ "$1" != -o ]; do shift; done
exec cc -c -x c /dev/null -o "$2"
"""


def use_torch(project, ninja):
    project.layers = ["torch", "ninja"]
    # torch would put a ccache from PATH in front, whose hits hide commands from the comparison.
    project.env = {"TORCH_NO_COMPILER_WRAPPER": 1, "USE_NINJA": 1 if ninja else None}


@pytest.mark.slow
@with_and_without_ninja
def test_a_torch_operator_is_built_and_called(project, ninja):
    use_torch(project.use_fixture("torch_operator"), ninja)
    compare(project)
    printed = project.run_from_wheel("""
        import glob, torch
        for module in glob.glob("*.so"):
            torch.ops.load_library(module)
        print(torch.ops.first.twin(torch.arange(2)), torch.ops.second.twin(torch.arange(3)))
    """)
    assert printed == "tensor([0, 1]) tensor([0, 1, 2])"


@pytest.mark.slow
@with_and_without_ninja
def test_cuda_extensions_get_the_same_nvcc_commands(project, ninja):
    use_torch(project, ninja)
    log, home = project.scratch / "nvcc.log", project.scratch / "cuda"
    project.write({"../cuda/bin/nvcc": NVCC.format(log=log), "kernel.cu": "", "host.cpp": ""})
    (home / "bin/nvcc").chmod(0o755)
    project.env |= {"CUDA_HOME": home, "TORCH_CUDA_ARCH_LIST": "8.0;8.6+PTX"}
    write_script(
        project,
        """
        from torch.utils import cpp_extension
        # A CPU build of torch does not look for CUDA, and has no CUDA libraries to link with.
        cpp_extension.CUDA_HOME = os.environ["CUDA_HOME"]
        flags = {"cxx": ["-O1"], "nvcc": ["-O2", "--use_fast_math", "-DTEXT=a b"]}
        sources = ["kernel.cu", "host.cpp"]
        module = cpp_extension.CUDAExtension("a", sources, extra_compile_args=flags)
        module.libraries = []
        build = cpp_extension.BuildExtension.with_options(use_ninja="USE_NINJA" in os.environ)
        setup(name="p", version="1", ext_modules=[module], cmdclass={"build_ext": build})
        """,
    )
    compare(project)
    expected, actual = log.read_text().splitlines()
    assert "--use_fast_math" in expected and "arch=compute_86" in expected
    assert actual == expected


@pytest.mark.slow
def test_torchs_ninja_compiles_are_cached_and_follow_content(project):
    use_torch(project, ninja=True)
    project.write({"a.cpp": '#include "n.h"\nextern "C" ' + returning("N"), "n.h": "#define N 1\n"})
    write_script(
        project,
        """
        from torch.utils.cpp_extension import BuildExtension
        setup(name="p", version="1", ext_modules=[Extension("a", ["a.cpp"])],
              cmdclass={"build_ext": BuildExtension})
        """,
    )
    # torch finds this by itself, and it must not come between the compiler and pyext's cache.
    program(project, "ccache", "#!/bin/sh\nexit 1")
    path = f"{project.scratch / 'tools'}:{project.environment()['PATH']}"
    project.env |= {"TORCH_NO_COMPILER_WRAPPER": None, "PATH": path}
    project.pyext("setup.py", "bdist_wheel")
    project.run("rm", "-r", "build")
    assert "0 compiled" in project.pyext("setup.py", "bdist_wheel").stderr

    project.run("sh", "-c", "cp -p n.h old.h && echo '#define N 2' > n.h && touch -r old.h n.h")
    project.pyext("setup.py", "bdist_wheel")
    assert values_in_wheel(project, "a") == [2]


@pytest.mark.slow
def test_a_pybind11_module_is_built_and_called(project):
    project.use_fixture("pybind11_helpers").layers = ["pybind11"]
    compare(project)
    assert project.run_from_wheel("import arithmetic; print(arithmetic.add(2, 3))") == "5"


def test_the_threads_of_parallel_compile_take_slots_from_the_pool(project):
    project.use_fixture("pybind11_helpers").layers = ["pybind11"]
    lock = project.scratch / "one-at-a-time"
    project.write(
        {
            "module.cpp": 'extern "C" [[gnu::visibility("default")]] ' + returning(1),
            "../cxx": f"""
                #!/bin/sh
                mkdir {lock} && c++ "$@" && sleep 0.1 && rmdir {lock}
                """,
        }
    )
    (project.scratch / "cxx").chmod(0o755)
    compare(project)
    project.restore()
    project.pyext("-j1", "setup.py", "bdist_wheel", env={"CXX": project.scratch / "cxx"})
    assert values_in_wheel(project, "arithmetic") == [1]
