"""Entry points of installed plug-ins, and `setup_requires`."""

import zipfile

import pytest

from harness import compare

PLUGIN = """
    from setuptools import Command

    def colour(dist, keyword, value):
        dist.metadata.keywords = [value]

    def late(dist):
        dist.metadata.author += " late"
    late.order = 5

    def early(dist):
        dist.metadata.author = "early"
    early.order = -5

    def tracked(folder=""):
        return ["pkg/tracked.txt"]

    def write(command, basename, filename):
        command.write_file("note", filename, "written")

    class hello(Command):
        description = "greet"
        def initialize_options(self): pass
        def finalize_options(self): pass
        def run(self): print("hello from a plug-in")
"""
ENTRY_POINTS = """
    [distutils.commands]
    hello = plug:hello
    [distutils.setup_keywords]
    colour = plug:colour
    [setuptools.finalize_distribution_options]
    a = plug:late
    b = plug:early
    [setuptools.file_finders]
    plug = plug:tracked
    [egg_info.writers]
    note.txt = plug:write
"""


@pytest.fixture
def plugged(project):
    """The plug-in lies beside the script, which puts it on sys.path."""
    return project.write(
        {
            "plug.py": PLUGIN,
            "plug-2.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: plug\nVersion: 2.0\n",
            "plug-2.0.dist-info/entry_points.txt": ENTRY_POINTS,
            "pkg/__init__.py": "",
            "pkg/tracked.txt": "data",
            "setup.py": """
                from setuptools import setup
                setup(name="x", version="1", packages=["pkg"], include_package_data=True,
                      colour="red", setup_requires=["Plug>=2", "absent; os_name == 'nt'"])
            """,
        }
    )


def test_every_group_takes_part_in_a_build(plugged):
    members = compare(plugged).members
    assert b"Author: early late\nKeywords: red" in members["x-1.dist-info/METADATA"]
    assert members["pkg/tracked.txt"] == b"data"
    assert members["x-1.dist-info/note.txt"] == b"written"


def test_a_plugin_command_runs_and_is_listed(plugged):
    assert plugged.pyext("setup.py", "hello").stdout == "hello from a plug-in\n"
    assert "greet" in plugged.pyext("setup.py", "--help-commands").stdout


def test_an_installed_setuptools_and_wheel_have_no_say(plugged):
    stale = "[distutils.commands]\nbuild = gone:build\n[egg_info.writers]\nold.txt = gone:write\n"
    for name in ("setuptools-40.0", "wheel-0.30"):
        plugged.write({f"{name}.dist-info/entry_points.txt": stale})
    plugged.pyext("setup.py", "bdist_wheel")
    assert "pkg/__init__.py" in zipfile.ZipFile(plugged.wheel()).namelist()


@pytest.mark.parametrize(
    ("keywords", "config"),
    [
        ("setup_requires=['plug>=3', 'absent']", ""),
        ("", "[options]\nsetup_requires = plug>=3; absent"),
    ],
)
def test_missing_requirements_come_with_the_install_command(plugged, keywords, config):
    script = f"from setuptools import setup\nsetup(name='x', {keywords})"
    result = plugged.write({"setup.py": script, "setup.cfg": config}).pyext(
        "setup.py", "-V", status=1
    )
    assert result.stderr.startswith(
        "error: setup_requires: the build needs plug>=3 (2.0 is installed)"
    )
    assert f"{plugged.python} -m pip install 'plug>=3' absent" in result.stderr


def test_a_backend_can_intercept_setup_requires(project):
    script = """
        import distutils.core, setuptools
        class Asking(setuptools.Distribution):
            def fetch_build_eggs(self, requires):
                raise SystemExit(f"asked for {requires}")
        distutils.core.Distribution = Asking
        setuptools.setup(setup_requires=["absent"])
    """
    result = project.write({"setup.py": script}).pyext("setup.py", "egg_info", status=1)
    assert result.stderr == "asked for ['absent']\n"
