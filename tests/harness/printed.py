"""Compares what a script prints under both tools."""


def same_stdout(project, script, *args):
    """Runs the script under both tools; lines that start with '> ' must agree."""
    project.write({"setup.py": script})
    theirs, ours = (
        [line for line in run("setup.py", *args).stdout.splitlines() if line.startswith("> ")]
        for run in (project.setuptools, project.pyext)
    )
    assert ours == theirs
    assert ours
