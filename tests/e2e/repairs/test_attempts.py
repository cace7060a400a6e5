"""When repairs apply, what is said about them, and what is remembered."""

import re
import shutil

import pytest

from harness import FIXTURES, ROOT, TOOLS, read_wheel
from harness.frontends import build_system, generator_of, new_venv
from harness.repairs import build, last_lines, repairs_in
from harness.requirements import require_backend

SCRIPT = """
    import os
    print("started")
    os.makedirs("work/deep")
    from collections import Mapping
    from setuptools import setup
    setup(name="p", version="1.0", py_modules=[])
    os.removedirs("work/deep")
"""


def test_a_checkout_is_told_of_the_repair(project):
    result = build(project.write({"setup.py": SCRIPT.replace("os.", "# ")}), status=1)
    assert re.search("hint: .*--repair .* applies the repair collections$", result.stderr)
    assert repairs_in(build(project, "--repair")) == ["collections"]


def test_an_sdist_starts_again_clean_and_only_once(sdist):
    first = build(sdist.write({"setup.py": SCRIPT}))
    shutil.rmtree(sdist / "work")
    second = build(sdist)
    assert (first.stdout, second.stdout) == ("started\n" * 2, "started\n")
    (line,) = (line for line in second.stderr.splitlines() if line.startswith("pyext: repair"))
    assert line == (
        "pyext: repair collections: the abstract classes have left collections (since Python "
        "3.10); pyext restored them. The author should import them from collections.abc."
    )
    assert repairs_in(build(sdist, "--no-repair", status=1)) == []


def test_repairs_are_remembered_only_for_the_same_files(sdist):
    sdist.write({"setup.py": SCRIPT.replace("os.", "# "), "data/a.txt": "1"})
    assert [build(sdist).stdout.count("started") for _ in range(2)] == [2, 1]
    assert build(sdist.write({"data/a.txt": "2"})).stdout.count("started") == 2


def test_repairs_in_their_first_format_are_a_miss_and_can_be_cleared(sdist):
    file = sdist.cache / "repairs-v1" / ("0" * 32) / ("1" * 32)
    file.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "repairs-1/remembered", file)
    assert build(sdist.write({"setup.py": SCRIPT})).stdout == "started\n" * 2
    sdist.pyext("cache", "clear")
    assert not file.exists()


def test_a_build_that_succeeds_is_not_changed(sdist):
    script = """
        import collections, importlib.util, sys
        from setuptools import setup
        print(hasattr(collections, "Mapping"), importlib.util.find_spec("zombie_imp"))
        setup(name="p", py_modules=[])
    """
    result = build(sdist.write({"setup.py": script}), "--repair")
    assert (result.stdout, repairs_in(result)) == ("False None\n", [])


def test_when_nothing_helps_the_cause_comes_last(sdist):
    result = build(sdist.write({"setup.py": "from collections import Mapping\n1 / 0"}), status=1)
    assert last_lines(result) == [
        "pyext: error: no repair helps",
        "  setup.py:2: ZeroDivisionError: division by zero",
    ]


@pytest.mark.parametrize("options", [(), ("--sandbox",)], ids=str)
def test_a_packed_sdist_gives_the_same_wheel_each_time(project, index, options):
    if options:
        require_backend("landlock")
    archive = index.add_sdist("p", {"setup.py": SCRIPT})
    wheels = []
    for _ in range(2):
        assert repairs_in(project.pyext("build", *options, archive)) == ["collections"]
        wheels.append(project.wheel().read_bytes())
    assert wheels[0] == wheels[1]


UNDECLARED = """
    import pybind11
    from collections import Mapping
    from setuptools import setup
    setup(name="p", version="1.0", py_modules=[])
"""


def test_below_a_front_end(project, index):
    index.add_published("pybind11==3.1.0")
    index.add_sdist("p", {"setup.py": UNDECLARED})
    python = new_venv(project)
    install = TOOLS / "uv", "pip", "install", "--no-cache", "--reinstall", "-p", python, "p"
    project.pyext("run", *install)
    errors = project.pyext("run", *install).stderr
    assert generator_of(python.parents[1], "p") == "pyext"
    assert re.search(
        r"pyext: p 1.0  built.*\n +repair requirement: .*pybind11.*\n +repair coll", errors
    )


def test_isolated_adds_known_requirements_and_relaxes_pins(project, index):
    index.add_published("pybind11==3.1.0", "six==1.17.0")
    archive = index.add_sdist(
        "p", {"setup.py": UNDECLARED, "pyproject.toml": build_system("six<1")}
    )
    result = project.pyext("build", "--isolated", archive, env={"PATH": f"{TOOLS}:/usr/bin"})
    assert sorted(repairs_in(result)) == ["collections", "pin", "requirement"]
    assert "p-1.0.dist-info/METADATA" in read_wheel(project.wheel())


def test_a_name_from_an_import_is_never_installed(project, index):
    archive = index.add_sdist("p", {"setup.py": "import stranger"})
    project.pyext("build", "--isolated", archive, status=1)
    assert index.requests == []


def test_a_setup_requirement_that_is_imported_too_early_is_installed(project, index):
    index.add_published("toolz==1.0.0")
    script = "import toolz, setuptools\nsetuptools.setup(name='p', version='1.0', "
    script += "setup_requires=['toolz'])"
    archive = index.add_sdist("p", {"setup.py": script})
    result = project.pyext("build", "--isolated", archive, env={"PATH": f"{TOOLS}:/usr/bin"})
    assert repairs_in(result) == ["requirement"]


def test_the_manual_has_the_table(project):
    assert project.pyext("repairs-table").stdout in (ROOT / "docs/repairs.md").read_text()


def test_a_front_end_installs_what_the_script_fetches(project, index):
    index.add_published("six==1.17.0", "pybind11==3.1.0")
    script = """
        from setuptools import dist, setup
        dist.Distribution().fetch_build_eggs(["six"])
        import six
        setup(name="p", version="1.0", py_modules=[], setup_requires=["pybind11"])
        import pybind11
    """
    python = new_venv(project.write({"setup.py": script}))
    project.pyext("run", TOOLS / "uv", "pip", "install", "-p", python, ".")
    assert generator_of(python.parents[1], "p") == "pyext"
