"""Installs a wheel into a venv, which may be of another Python: install.py WHEEL PYTHON SITE

It runs in the environment that has PyPA's installer.
"""

import os
import shutil
import sys
from importlib import metadata

from installer import install
from installer.destinations import SchemeDictionaryDestination
from installer.sources import WheelFile


def uninstall(name: str, site: str) -> None:
    """A requirement of the test may itself require the project, and has got a published release."""
    for published in list(metadata.distributions(name=name, path=[site])):
        files = [str(file.locate()) for file in published.files or ()]
        for file in filter(os.path.lexists, files):
            os.unlink(file)
        for folder in {os.path.dirname(file) for file in files}:
            if folder.endswith(".dist-info"):
                shutil.rmtree(folder, ignore_errors=True)


wheel, python, site = sys.argv[1:]
venv = os.path.dirname(os.path.dirname(python))
folders = {
    "purelib": site,
    "platlib": site,
    "scripts": os.path.join(venv, "bin"),
    "headers": os.path.join(venv, "include"),
    "data": venv,
}
try:
    with WheelFile.open(wheel) as source:
        source.validate_record()
        uninstall(source.distribution, site)
        install(source, SchemeDictionaryDestination(folders, python, "posix"), {})
except (OSError, ValueError) as error:
    sys.exit(str(error))
