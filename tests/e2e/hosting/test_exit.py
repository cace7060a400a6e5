"""A build ends without Python's last collection, unless that could be noticed."""

import gzip

import pytest

START = """
import gc, gzip, os, sys, setuptools
class Cycle:
    def __init__(self, item):
        self.me, self.item = self, item
"""

LAST_WORDS = {
    "a global file": 'file = open("out", "w"); file.write("done")',
    "a file in a cycle": 'kept = Cycle(open("out", "w")); kept.item.write("done")',
    "__del__": """
class Writer(Cycle):
    def __del__(self, write=os.write):
        write(self.item, b"done")
kept = Writer(os.open("out", os.O_WRONLY | os.O_CREAT))
""",
    "a generator": """
def steps(write=os.write, file=os.open("out", os.O_WRONLY | os.O_CREAT)):
    try:
        yield
    finally:
        write(file, b"done")
kept = Cycle(steps()); next(kept.item)
""",
}


@pytest.mark.parametrize("case", LAST_WORDS)
def test_finalizers_run(project, case):
    project.write({"setup.py": START + LAST_WORDS[case]}).pyext("setup.py")
    assert (project / "out").read_text() == "done"


def test_replaced_streams_lose_nothing(project):
    code = "print('first'); kept = Cycle(sys.stdout); sys.stdout = %s; print('second')"
    project.write({"setup.py": START + code % "sys.stderr"})
    assert project.pyext("setup.py").output == "first\nsecond\n"
    project.write({"setup.py": START + code % "gzip.open('out', 'wt')"}).pyext("setup.py")
    assert gzip.decompress((project / "out").read_bytes()) == b"second\n"


def test_plain_build_is_spared_the_collection(project):
    code = (
        "setuptools.setup(); import atexit; atexit._run_exitfuncs(); print(gc.get_freeze_count())"
    )
    project.write({"setup.py": START + code})
    assert int(project.pyext("setup.py", "bdist_wheel").stdout) > 5000
