"""Builds a project's sdist with both tools at the same path, and compares the members."""

import tarfile
import zipfile

from harness.compare import wheel_differences


def read_sdist(path):
    """{member: bytes} of a tar or zip. Folders end in a slash, and executables in a star."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return {
                _marked(m.filename, m.is_dir(), m.external_attr >> 16): archive.read(m)
                for m in archive.infolist()
            }
    # A stream, since that is the stricter reader.
    with tarfile.open(path, "r|*") as archive:
        return {
            _marked(m.name, m.isdir(), m.mode): archive.extractfile(m).read() if m.isfile() else b""
            for m in archive
        }


def _marked(name, is_folder, mode):
    return name.rstrip("/") + ("/" if is_folder else "*" if mode & 0o111 else "")


def _sdists(project, run, args):
    project.restore()
    run("setup.py", *args)
    return {file.name: read_sdist(file) for file in (project / project.cwd / "dist").iterdir()}


def compare_sdists(project, *args):
    """Asserts that `setup.py ARGS` (by default `sdist`) makes the same archives under both tools.

    Returns the members of one, without the top folder. The tree is left as pyext left it.
    """
    project.save()
    expected = _sdists(project, project.setuptools, args or ["sdist"])
    actual = _sdists(project, project.pyext, args or ["sdist"])
    assert actual.keys() == expected.keys()
    for name, members in actual.items():
        differences = wheel_differences(expected[name], members)
        assert not differences, "\n".join([name, *differences])
    return {name.partition("/")[2]: content for name, content in members.items()}
