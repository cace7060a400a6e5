"""Small C projects for the tests of build_ext. They leave Python.h out, which compiles slowly."""

import platform
import textwrap

#: One that functions must give back as they found it.
SAVED_REGISTER = "rbx" if platform.machine() == "x86_64" else "x19"
IMPORTS = """\
import os, sys
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
"""


def write_script(project, body):
    return project.write({"setup.py": IMPORTS + textwrap.dedent(body)})


def returning(value, name="value"):
    return f"int {name}(void) {{ return {value}; }}\n"


def values_in_wheel(project, *modules):
    """What `value()` returns in each of the wheel's `modules`."""
    code = f"""
        import ctypes, glob
        for module in {modules!r}:
            print(ctypes.CDLL("./" + glob.glob(module + ".*so")[0]).value())
    """
    return [int(line) for line in project.run_from_wheel(code).split()]
