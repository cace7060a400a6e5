"""Compares sandboxed builds with the build that `--portable-paths` gives outside."""

import functools
import tempfile
import zipfile

from harness.compare import DEFAULT_ARGS, read_wheel, wheel_differences
from harness.project import Project

BACKENDS = ("namespaces", "landlock")


@functools.cache
def why_unavailable(backend):
    """pyext's refusal, if this machine does not allow the back end."""
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(scratch).write({"empty.py": ""})
        result = project.pyext(f"--sandbox={backend}", "empty.py", status=None)
    return result.stderr if "cannot set up a sandbox" in result.stderr else None


def sandbox_differences(project, *args, options=(), backends=BACKENDS):
    """Builds the tree that `project.save()` remembered, outside and under each usable back end."""

    def wheel(flag):
        project.restore()
        passed = [f"--allow-env={name}" for name in project.env]
        project.pyext(flag, *passed, *options, *(args or DEFAULT_ARGS))
        return project.wheel().name, read_wheel(project.wheel())

    usable = [backend for backend in backends if not why_unavailable(backend)]
    assert usable, why_unavailable(backends[0])
    expected_name, expected = wheel("--portable-paths")
    differences = []
    for backend in usable:
        name, members = wheel(f"--sandbox={backend}")
        found = wheel_differences(expected, members) + [f"named {name}"] * (name != expected_name)
        differences += [f"{backend}: {difference}" for difference in found]
    return differences


IN_TREE_BACKEND = """
import os, zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(os.path.join(folder, "p-1.0-py3-none-any.whl"), "w") as wheel:
        metadata = "Metadata-Version: 2.1\\nName: p\\nVersion: 1.0\\n"
        wheel.writestr("p-1.0.dist-info/METADATA", metadata)
        wheel.writestr("p-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("p.py", "")
        wheel.writestr("p-1.0.dist-info/RECORD", "")
    return "p-1.0-py3-none-any.whl"
"""
SETUP = "from setuptools import setup\nsetup(name='{}', version='1.0', py_modules=[])\n"


def add_wheel(index, name, members):
    with zipfile.ZipFile(index.folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        info = {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "".join(f"{member},,\n" for member in members),
        }
        members = members | {f"{name}-1.0.dist-info/{key}": text for key, text in info.items()}
        for member, text in members.items():
            wheel.writestr(member, text)
