"""Keeps the front end's build environment, so that no rebuild has to ask an index.

The front end may have had its indexes from its command line, which pyext cannot see. Another index
could give a stranger's package of the same name.
"""

from __future__ import annotations

import os
import re
import sys

from pyext._rebuild import variables

_FORMAT = "pyext rebuild environment 1"
_MARK = "pyext-format"
# An installer writes the second form if a path is too long for the first, or has a space in it.
_PYTHON_SCRIPT = re.compile(rb"#!.*/python[^/\s]*\n|#!/bin/sh\n'''exec' .*\n' '''\n")


def keep(record: str) -> str:
    """Gives a venv with the files of this Python's build environment. It replaces the last one."""
    import shutil
    import subprocess

    from pyext._engine import temporary

    venv = variables.state_path("rebuild-environments", record)
    try:
        os.makedirs(os.path.dirname(venv), 0o700, exist_ok=True)
        with temporary.Folder(os.path.dirname(venv)) as folder:
            new = os.path.join(folder, "new")
            subprocess.run([sys.executable, "-I", "-m", "venv", "--without-pip", new], check=True)
            # Compiles search it, and are reused only if they find the same as the install's did.
            if not os.path.isdir(os.path.join(sys.exec_prefix, "include")):
                shutil.rmtree(os.path.join(new, "include"), ignore_errors=True)
            _fill(new)
            _redirect_scripts(os.path.join(new, "bin"), python_of(venv))
            with open(os.path.join(new, _MARK), "w", encoding="ascii") as mark:
                mark.write(_FORMAT)
            if os.path.lexists(venv):
                shutil.move(venv, os.path.join(folder, "old"))
            os.rename(new, venv)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: cannot keep the build environment in {venv}: {error}")
    return venv


def python_of(venv: str) -> str:
    return os.path.join(venv, "bin", "python")


def is_usable(venv: str) -> bool:
    try:
        with open(os.path.join(venv, _MARK), "rb") as mark:
            return mark.read() == _FORMAT.encode() and os.path.exists(python_of(venv))
    except OSError:
        return False


def _fill(venv: str) -> None:
    """pip has several prefixes, of which the first on the path wins."""
    import sysconfig

    from pyext._engine import backend

    packages = sysconfig.get_path("purelib", "posix_prefix", {"base": venv})
    for entry in sys.path:
        if entry.endswith("-packages") and backend.frontend_folder_of(entry):
            _add_files(entry, packages)
            # Programs, headers and data are installed around lib/pythonX.Y/site-packages.
            if backend.frontend_folder_of(prefix := entry.rsplit(os.sep, 3)[0]):
                _add_files(prefix, venv)


def _add_files(source: str, target: str) -> None:
    """Adds those that `target` lacks, as hard links where that can be done."""
    import shutil

    if not os.path.isdir(source):
        return
    os.makedirs(target, exist_ok=True)
    for entry in list(os.scandir(source)):
        place = os.path.join(target, entry.name)
        if entry.is_dir(follow_symlinks=False):
            _add_files(entry.path, place)
        elif os.path.lexists(place):
            continue
        elif entry.is_file():  # uv's may be a symbolic link into its cache.
            try:
                os.link(os.path.realpath(entry.path), place)
            except OSError:
                shutil.copy2(entry.path, place)
        elif entry.is_symlink():
            os.symlink(os.readlink(entry.path), place)


def _redirect_scripts(folder: str, python: str) -> None:
    import shlex

    start = f"#!{python}\n"
    if len(os.fsencode(start)) > 127 or shlex.quote(python) != python:
        start = "#!/bin/sh\n'''exec' \"${0%/*}/python\" \"$0\" \"$@\"\n' '''\n"
    for entry in list(os.scandir(folder)):
        if not entry.is_file(follow_symlinks=False):
            continue
        with open(entry.path, "rb") as old:
            if found := _PYTHON_SCRIPT.match(old.read(8192)):
                old.seek(found.end())
                os.remove(entry.path)  # It may be a hard link.
                with open(entry.path, "wb") as new:
                    new.write(os.fsencode(start) + old.read())
                os.chmod(entry.path, 0o755)
