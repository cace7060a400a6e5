"""`python -m setuptools.launch SCRIPT ARGS...` runs a script with setuptools already imported."""

from __future__ import annotations

import runpy
import sys


def run() -> None:
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    run()
