"""Past the limits of docs/limits.md, a build gets one short message, within 1 GB of memory."""

import gzip
import os
import tarfile

import pytest

from harness import PYEXT

MIB = 1 << 20
PROJECT = '[project]\nname = "demo"\nversion = "1"\n'


def script(keywords=""):
    return {"setup.py": f"from setuptools import *\nsetup(name='demo', version='1', {keywords})"}


def long_section(start):
    return f"[{start}{'x' * 500_000}]\n" + "".join(f"k{number}=\n" for number in range(3000))


def extras_from_one_file(content, count):
    keys = "".join(f"x{number} = file: needs.txt\n" for number in range(count))
    return {"setup.cfg": "[options.extras_require]\n" + keys, "needs.txt": content}


def refusal(project, *args):
    """The limit on processor time only turns a runaway into a failure."""
    capped = "sh", "-c", 'ulimit -v 1000000; ulimit -t 120; exec "$@"', "sh", PYEXT
    printed = project.run(*capped, *(args or ("setup.py", "bdist_wheel")), status=1).stderr
    assert "Traceback" not in printed
    assert len(printed) < 3000
    assert not list(project.path.glob("dist/*"))
    return printed


@pytest.mark.parametrize(
    ("name", "config", "limit"),
    [
        ("setup.cfg", {}, "2 MiB"),
        ("pyproject.toml", {}, "2 MiB"),
        ("MANIFEST.in", {}, "64 MiB"),
        ("demo.egg-info/SOURCES.txt", {}, "64 MiB"),
        ("README.md", {"pyproject.toml": PROJECT + "readme = 'README.md'"}, "16 MiB"),
        ("needs.txt", {"setup.cfg": "[options]\ninstall_requires = file: needs.txt"}, "2 MiB"),
    ],
)
def test_a_huge_file_is_not_read(project, name, config, limit):
    project.write(script() | config | {name: ""})
    os.truncate(project / name, 3 << 30)
    message = refusal(project).splitlines()[-1]
    assert f"{name}: " in message
    assert f"the limit of {limit}" in message


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (lambda: {"MANIFEST.in": b"include" + b" a" * 200_001}, "limit of 200000 patterns"),
        (lambda: {"MANIFEST.in": b"include" + b" a" * 5 * MIB}, "bytes in one rule"),
        (lambda: {"MANIFEST.in": (b"exclude " + b"?" * 4000 + b"\n") * 600}, "that exclude"),
        (lambda: {"MANIFEST.in": b"recursive-include " + b"a" * 4000 + b" a" * 190_000}, "folders"),
        (lambda: script("extras_require={'x' * 60_000: ['a'] * 20_000}"), "limit of 32 MiB"),
        (lambda: script("entry_points={'g' * 999_999: ['a=b'] * 2000}"), "limit of 32 MiB"),
        (lambda: extras_from_one_file(b"#" + b"a" * MIB, 2000), "1048576 entries and 16 MiB"),
        (lambda: {"setup.cfg": long_section("options.")}, "there is no section"),
        (lambda: {"demo.egg-info/SOURCES.txt": b"a\n" * 2 * MIB}, "limit of 2000000 names"),
        (lambda: {"pyproject.toml": "a = " + "[" * 100_000}, "pyproject.toml:1: "),
        (lambda: {"pyproject.toml": "a." * 100_000 + "a = 1"}, "nest more than 64 deep"),
        (lambda: {"setup.cfg": "[a]\nb = " + "x" * 9999 + "\nc = " + "%(b)s" * 9999}, "4 MiB"),
        (lambda: script("license='\\n' * 5_000_000"), "license: the text is past the limit"),
        (lambda: script("install_requires=['a; ' + '(' * 30_000]"), "100"),
        (lambda: script("install_requires=['a' * 100_000]"), "longer than 64 KiB"),
        (lambda: script("packages=[''], package_data={'': ['*' * 5000]}"), "limit of 4096 bytes"),
    ],
)
def test_too_many_or_too_deep(project, files, message):
    assert message in refusal(project.write(script() | files()))


@pytest.mark.parametrize(
    "files",
    [
        script("packages=find_namespace_packages()"),
        script("packages=['pkg'], package_data={'': ['**/*.txt']}"),
        script("packages=['pkg']") | {"MANIFEST.in": "recursive-include pkg *.txt"},
    ],
    ids=["discovery", "package_data", "manifest"],
)
def test_links_that_double_the_paths_at_each_step(project, files):
    project.write(files | {f"pkg/{step}/file": "" for step in range(13)})
    for step in range(12):
        for name in "ab":
            (project / f"pkg/{step}/{name}").symlink_to(f"../{step + 1}")
    assert "more than the limit of 1000 paths" in refusal(project)


def test_a_folder_too_deep_for_the_system_is_not_passed_over(project):
    project.write(script() | {"MANIFEST.in": "graft deep"})
    dig = "import os\nfor name in ['deep'] + ['d' * 200] * 25: os.mkdir(name); os.chdir(name)"
    project.run(project.python, "-c", dig)
    assert "File name too long" in refusal(project)


def test_an_overlong_line_in_an_old_file_list_names_no_file(project):
    project.write(script() | {"demo.egg-info/SOURCES.txt": b"a/" * 16 * MIB})
    project.run("sh", "-c", 'ulimit -v 700000; exec "$@"', "sh", PYEXT, "setup.py", "egg_info")
    assert "a/a/" not in (project / "demo.egg-info/SOURCES.txt").read_text()


def member(name, **fields):
    header = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(header, field, value)
    return header.tobuf(tarfile.GNU_FORMAT)


@pytest.mark.parametrize(
    ("piece", "times", "message"),
    [
        (member("a", size=5 << 30), 1, "more than the limit of 4096 MiB"),
        (member("a", type=tarfile.DIRTYPE) * 1000, 251, "more than the limit of 250000 members"),
        (member("a/" * 101 + "b"), 1, "deeper than the limit of 100 folders"),
        (member("a" * 900_000, type=tarfile.SYMTYPE), 2000, "longer than any path"),
    ],
    ids=["size", "members", "depth", "names"],
)
def test_an_sdist_that_would_unpack_to_too_much(project, piece, times, message):
    project.write({"bomb.tar.gz": gzip.compress(piece) * times})
    assert message in refusal(project, "build", "bomb.tar.gz")
