"""Installs a wheel into a venv, which may be of another Python: install.py WHEEL PYTHON SITE

It runs in the environment that has PyPA's installer.
"""

import os
import sys

from installer import install
from installer.destinations import SchemeDictionaryDestination
from installer.sources import WheelFile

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
        install(source, SchemeDictionaryDestination(folders, python, "posix"), {})
except (OSError, ValueError) as error:
    sys.exit(str(error))
