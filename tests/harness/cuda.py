"""A real nvcc: the machine's, or else the one from NVIDIA's packages on PyPI."""

import contextlib
import functools
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

from harness.environment import layer


@functools.cache
def cuda_home():
    if (nvcc := shutil.which("nvcc")) and not os.environ.get("PYEXT_TEST_CUDA_LAYER"):
        command = [nvcc, "--dryrun", "-c", "a.cu"]
        printed = subprocess.run(command, capture_output=True, text=True).stderr
        return Path(re.search(r"(?m)^#\$ TOP=(.*)$", printed)[1]).resolve()
    home = layer("cuda") / "nvidia/cu13"
    # nvcc, nvlink and CMake look for the libraries where the toolkit has them.
    (home / "nvvm/lib64").mkdir(exist_ok=True)
    for link, target in ("lib64", "lib"), ("nvvm/lib64/libnvvm.so", "../../lib/libnvvm.so.4"):
        with contextlib.suppress(FileExistsError):
            (home / link).symlink_to(target)
    return home


def use_cuda(project):
    """Puts nvcc on the project's PATH, behind `scratch/bin`."""
    folders = [project.scratch / "bin", cuda_home() / "bin", project.environment()["PATH"]]
    project.env |= {"CUDA_HOME": cuda_home(), "PATH": os.pathsep.join(map(str, folders))}
    return project


def device_code(elf):
    """The fat binaries in the bytes of an object or a module."""
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    count, names = struct.unpack_from("<HH", elf, 0x3C)
    sections = [struct.unpack_from("<I20xQQ", elf, table + 64 * index) for index in range(count)]
    found = b"".join(
        elf[start : start + size]
        for name, start, size in sections
        if elf.startswith((b".nv_fatbin\0", b"__nv_relfatbin\0"), sections[names][1] + name)
    )
    assert found, "there is no device code"
    return found
