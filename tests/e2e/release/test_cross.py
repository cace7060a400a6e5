"""`--arch` for another processor."""

import os
import shutil
import sysconfig

import pytest

from harness.releases import (
    FOREIGN,
    NATIVE,
    expecting,
    module,
    publish,
    readelf,
    refusal,
    release,
    requiring,
    script,
    with_cmake,
)

ARCH = f"--arch={FOREIGN}"
PROBE = f"""
import os, platform, subprocess, sysconfig
from distutils import ccompiler, sysconfig as own
assert platform.machine() == os.uname().machine == {FOREIGN!r}
assert sysconfig.get_platform() == "linux-{FOREIGN}"
assert sysconfig.get_path("include") == own.get_python_inc()
compiler = ccompiler.new_compiler()
own.customize_compiler(compiler)
with open("probe.c", "w") as file:
    file.write("int main(void) {{ return (char)-1 < 0 ? 3 : 4; }}")
compiler.link_executable(compiler.compile(["probe.c"]), "probe")
seen = subprocess.call(["./probe"])
assert os.system("./probe") >> 8 == seen
"""
PROBED = {
    "setup.py": script("define_macros=[('SEEN', str(seen))]", before=PROBE),
    "demo.c": module(body="return PyLong_FromLong(SEEN);"),
}


@pytest.fixture
def qemu():
    if not (shutil.which(f"qemu-{FOREIGN}-static") or shutil.which(f"qemu-{FOREIGN}")):
        pytest.skip("it needs qemu; run scripts/setup")


@pytest.fixture
def no_qemu(project):
    folder = project.scratch / "programs"
    folder.mkdir()
    for name in os.listdir("/usr/bin"):
        if not name.startswith("qemu"):
            (folder / name).symlink_to(f"/usr/bin/{name}")
    project.env["PATH"] = f"{project.python.parent}:{folder}"


def test_the_script_sees_the_target_and_its_probes_run(project, qemu):
    result = release(project.write(PROBED), ARCH, *expecting(4 if FOREIGN == "aarch64" else 3))
    assert project.wheel().name.endswith(f"_{FOREIGN}.whl") and "passed on" in result.stdout
    assert FOREIGN[-2:] in readelf(project, "--file-header")


def test_without_qemu_a_wheel_is_not_tested(project, no_qemu):
    result = release(project, f"--arch={NATIVE},{FOREIGN}")
    rows = {
        name: line
        for line in result.stdout.splitlines()
        for name in (NATIVE, FOREIGN)
        if name in line
    }
    assert "passed on" in rows[NATIVE] and rows[FOREIGN].endswith("not tested (no qemu)")


def test_without_qemu_a_probe_has_no_answer(project, no_qemu):
    output = refusal(project.write(PROBED), ARCH)
    assert f"runs 'probe', a program for {FOREIGN}, and there is no qemu" in output


def test_the_headers_of_this_machines_python_are_refused(project):
    headers = "import sys; headers = f'{sys.base_prefix}/include/python3.{sys.version_info[1]}'"
    output = refusal(
        project.write({"setup.py": script("include_dirs=[headers]", before=headers)}), ARCH
    )
    assert "the build has read this machine's" in output or "pyconfig.h" in output


def offer_table(project, *machines):
    """A build requirement with a file for each processor, which no suffix or folder marks."""
    for machine in machines:
        files = {"table/__init__.py": "", "table/machine.inc": f'"{machine}"'}
        publish(project, "table", files, f"py3-none-manylinux_2_17_{machine}")
    setup = script("include_dirs=table.__path__", before="import table")
    source = module(body='return PyUnicode_FromString(\n#include "machine.inc"\n);')
    return project.write({"setup.py": setup, "demo.c": source} | requiring("table"))


def test_the_files_of_a_build_requirement_are_the_targets(project, qemu):
    release(offer_table(project, NATIVE, FOREIGN), ARCH, *expecting(FOREIGN))


def test_a_build_requirement_without_a_wheel_for_the_target(project, no_qemu):
    assert "table/machine.inc, outside" in refusal(offer_table(project, NATIVE), ARCH)
    release(project.write({"demo.c": module()}), ARCH)


def test_a_module_for_this_machine_is_refused(project, no_qemu):
    headers = "-I" + sysconfig.get_path("include")
    (project / "ready").mkdir()
    project.run("gcc", "-shared", "-fPIC", headers, "demo.c", "-o", "ready/demo.abi3.so")
    keywords = "packages=['ready'], package_data={'ready': ['*.so']}"
    output = refusal(project.write({"setup.py": script(keywords=keywords)}), ARCH)
    assert f"'ready/demo.abi3.so' is not for {FOREIGN}" in output


def test_a_pure_wheel_for_one_processor_does_not_serve_another(project, no_qemu):
    setup = f"""
        import platform, setuptools
        extensions = [setuptools.Extension("demo", ["demo.c"])] * (platform.machine() == {NATIVE!r})
        setuptools.setup(name="demo", version="1", ext_modules=extensions, py_modules=[])
    """
    project.write({"setup.py": setup, "MANIFEST.in": "include demo.c"})
    release(project, f"--arch={FOREIGN},{NATIVE}")
    ends = {wheel.stem.rpartition("-")[2][-3:] for wheel in project.path.glob("dist/*.whl")}
    assert ends == {"any", NATIVE[-3:]}


@pytest.mark.slow
def test_cython_and_numpy(project, qemu):
    source = """
        cimport numpy
        cdef extern from "numpy/npy_math.h":
            double npy_spacing(double)
        numpy.import_array()
        def answer():
            return npy_spacing(1.0) == 2.0 ** -52
    """
    numpy = "import numpy; top = numpy.get_include()"
    paths = "include_dirs=[top], library_dirs=[top + '/../lib'], libraries=['npymath']"
    setup = script(paths, "install_requires=['numpy']", numpy, "'demo.pyx'")
    (project / "demo.c").unlink()
    project.write({"demo.pyx": source, "setup.py": setup} | requiring("cython", "numpy"))
    release(project, ARCH, *expecting(True), env={"CFLAGS": "-O0"})


@pytest.mark.slow
def test_pybind11(project, qemu):
    source = """
        #include <pybind11/pybind11.h>
        PYBIND11_MODULE(demo, m) { m.def("answer", [] { return std::to_string(42); }); }
    """
    setup = script("include_dirs=[pybind11.get_include()]", "", "import pybind11", "'demo.cpp'")
    project.write({"demo.cpp": source, "setup.py": setup} | requiring("pybind11"))
    release(project, ARCH, *expecting("42"), env={"CXXFLAGS": "-O0"})


@pytest.mark.slow
def test_cmake(project, qemu):
    project.write(with_cmake() | {"demo.c": module(body="return PyUnicode_FromString(SEEN);")})
    release(project.write(requiring("cmake")), ARCH, *expecting(f"{FOREIGN} 8"))
