"""A TMPDIR that serves a plain build also serves one in a private copy."""

import os

import pytest

from harness import PYEXT
from harness.requirements import machine_lacks, require_any_backend


def test_sockets_fit_however_long_tmpdir_is(project, confined):
    temporary = project.scratch / ("t" * 70)
    temporary.mkdir()
    script = """
        import multiprocessing, os
        if __name__ == "__main__":
            with multiprocessing.Manager() as manager:
                print(manager.list([os.environ["TMPDIR"]])[0])
    """
    project.write({"s.py": script})
    inside = confined("s.py", env={"TMPDIR": temporary}).stdout
    assert not os.path.lexists(inside.strip())
    assert os.listdir(temporary) == []


@pytest.mark.parametrize("args", ["build -w", "--sandbox setup.py bdist_wheel"])
def test_the_projects_programs_run_though_tmpdir_is_noexec(project, args):
    require_any_backend()
    if project.run("unshare", "-rm", "true", status=None).status != 0:
        machine_lacks("a private mount needs user namespaces")
    script = """
        import setuptools, subprocess
        subprocess.check_call(["./configure"])
        setuptools.setup(name="demo", version="1", py_modules=[])
    """
    project.write({"setup.py": script, "configure": "#!/bin/sh\n", "../noexec/hidden": ""})
    (project / "configure").chmod(0o755)
    story = f'mount -t tmpfs -o noexec none "$TMPDIR"; "$0" {args}'
    variables = {"TMPDIR": project.scratch / "noexec"}
    project.run("unshare", "-rm", "sh", "-ec", story, PYEXT, env=variables)
    assert project.wheel().name == "demo-1-py3-none-any.whl"
