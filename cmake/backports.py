"""Copies the backports that repairs supply into the package, with their licences.

They are build requirements and not dependencies: installed beside pyext, they would be found by
`try: import imp` in every build, and by plain Python.
"""

import re
import shutil
import sys
from importlib.metadata import Distribution
from pathlib import Path


def main(project: Path, target: Path, *folders: str) -> None:
    listing = (project / "pyproject.toml").read_text().partition("# Backports")[2]
    shutil.rmtree(target, ignore_errors=True)
    for name in re.findall(r'"([\w-]+)==', listing.partition("]")[0]):
        found = next(iter(Distribution.discover(name=name, path=[*folders, *sys.path])), None)
        if found is None:
            sys.exit(f"{name} is not installed. Run scripts/setup, or build with pip.")
        for file in found.files or ():
            is_licence = file.name.startswith("LICEN")
            if is_licence or (
                file.suffix in (".py", ".txt") and not re.search("-info|/tests/", str(file))
            ):
                copy = target / (f"licenses/{name}" if is_licence else file)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(str(file.locate()), copy)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
