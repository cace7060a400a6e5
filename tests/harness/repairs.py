"""Reading what a build says about its repairs."""

import re

from harness.compare import read_wheel


def repairs_in(result):
    return re.findall(r"(?m)^pyext: repair ([^:]+):", result.stderr)


def build(project, *options, status=0):
    return project.pyext(*options, "setup.py", "bdist_wheel", status=status)


def metadata_of(project):
    (text,) = (v for k, v in read_wheel(project.wheel()).items() if k.endswith("/METADATA"))
    return text.decode()


def last_lines(result):
    """Without the hint at `pyext port`, which is the same for every cause."""
    lines = result.stderr[result.stderr.rindex("pyext: error: ") :].splitlines()
    return [line for line in lines if "pyext port" not in line]
