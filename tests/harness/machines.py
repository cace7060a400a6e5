"""Copies of a project that stand for a team's machines."""

import os
import shutil
import subprocess

from harness.native import BUILD, steps
from harness.project import Project


def machine(project, name, python=None):
    """`project`'s sources in another folder, with its own venv, home and empty cache."""
    other = Project(project.scratch / name)
    shutil.copytree(project.path, other.path, dirs_exist_ok=True, symlinks=True)
    base = os.path.realpath(python or project.python)
    subprocess.run([base, "-m", "venv", "--without-pip", other.scratch / "venv"], check=True)
    other.python, other.executable = other.scratch / "venv/bin/python", project.executable
    other.layers = project.layers
    other.env = project.env | {"HOME": other.scratch, "USER": name, "PYEXT_PORTABLE_PATHS": 1}
    return other


def run_with(project, server, *options, command=BUILD, env=None):
    for folder in ("out", "objects"):
        shutil.rmtree(project / folder, ignore_errors=True)
    options = ("--explain", f"--remote-cache={server.url}", *options)
    return project.pyext(*options, *command, env=server.env | (env or {}))


def reasons(result):
    return {label: step.why for label, step in steps(result).items()}


def warnings(result):
    return [line for line in result.stderr.splitlines() if line.startswith("warning:")]
