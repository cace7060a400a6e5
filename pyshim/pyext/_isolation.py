"""Under `--isolated`: asks the `pyext` above this process for further build requirements."""

from __future__ import annotations

import os
import sys

from pyext import _process
from pyext._engine import installed

_STATUS_OF_REQUEST = 75


def _file() -> str:
    return (_process.variables_at_activation or {}).get("PYEXT_REQUIREMENTS_FILE", "")


def is_on() -> bool:
    return bool(_file())


def require(requirements: list[str]) -> None:
    """Return if the environment was made for them all. Else end, to be started again in another."""
    with open(_file(), "r+", encoding="utf-8") as file:
        present = file.read().splitlines()
        missing = [each for each in installed.to_install(requirements) if each not in present]
        file.writelines(f"\n{each}" for each in missing)
    if missing:
        sys.stdout.flush()
        # A script may catch even SystemExit, and go on without the requirement.
        os._exit(_STATUS_OF_REQUEST)
