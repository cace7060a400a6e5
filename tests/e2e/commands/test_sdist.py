"""sdist and MANIFEST.in."""

import os
import random
import shutil
import tarfile

import pytest

from harness import PYEXT, read_wheel
from harness.sdists import compare_sdists, read_sdist

SIMPLE = {
    "setup.py": """
        from setuptools import setup
        setup(name="demo", version="1", packages=["pkg"], include_package_data=True)
    """,
    "README.md": "",
    "pkg/__init__.py": "",
    "pkg/data.txt": "data",
    "pkg/secret.txt": "secret",
}


def sdist_names(project, **options):
    project.pyext("setup.py", "sdist", **options)
    members = read_sdist(project / "dist/demo-1.tar.gz")
    return {name.removeprefix("demo-1/") for name in members}


def test_every_source_of_files_in_every_format(project):
    sources = "LICENSE tests/test_a.py tests/helper.py x.c x.h run.sh share/d.conf docs/a.rst"
    pruned = "build/junk .tox/junk docs/.git/HEAD docs/_build/a.rst"
    project.write(SIMPLE | {name: name for name in f"{sources} {pruned}".split()})
    project.write({
        "docs/" + "long" * 40 + "/é ü.rst": "",
        "docs/large.bin": random.Random(1).randbytes(1 << 16) * 20,
        "setup.cfg": "[metadata]\ndescription = file: docs/a.rst\n[egg_info]\ntag_build = dev3\n",
        "MANIFEST.in": "graft docs\ngraft build\ngraft .tox\nprune docs/_build\ninclude absent\n",
        "setup.py": """
            from setuptools import Extension, setup
            setup(name="De.mo", version="1", packages=["pkg"], package_data={"pkg": ["data.*"]},
                  ext_modules=[Extension("x", ["x.c"], depends=["x.h"])], scripts=["run.sh"],
                  data_files=[("share", ["share/d.conf"])], install_requires=["a>1"],
                  entry_points={"console_scripts": ["a = pkg:main"]}, zip_safe=False)
        """,
    })  # fmt: skip
    (project / "run.sh").chmod(0o755)
    (project / "docs/link.rst").symlink_to("a.rst")
    members = compare_sdists(project, "sdist", "--formats=gztar,zip,tar")
    assert {"run.sh*", "x.h", "docs/link.rst", "De.mo.egg-info/SOURCES.txt"} <= members.keys()
    assert not set(pruned.split()) & members.keys()


@pytest.mark.parametrize("base", ["setuptools", "distutils"])
def test_a_subclass_can_edit_the_release_tree(project, base):
    script = f"""
        from setuptools import setup
        from {base}.command.sdist import sdist
        class Stamping(sdist):
            def make_release_tree(self, base_dir, files):
                super().make_release_tree(base_dir, files)
                import os; os.unlink(base_dir + "/pkg/__init__.py")
                open(base_dir + "/pkg/__init__.py", "w").write("stamp")
        setup(name="demo", version="1", packages=["pkg"], cmdclass={{"sdist": Stamping}})
    """
    project.write(SIMPLE | {"setup.py": script, "MANIFEST.in": "global-include data.txt"})
    assert compare_sdists(project)["pkg/__init__.py"] == b"stamp"
    assert (project / "pkg/__init__.py").read_text() == ""


def test_plugins_list_files_and_write_metadata(project):
    project.write(SIMPLE | {
        "plug.py": """
            def find(folder): return ["pkg/data.txt", "absent"]
            def write(cmd, name, path): cmd.write_file("note", path, cmd.egg_version)
        """,
        "plug-1.dist-info/METADATA": "Name: plug\nVersion: 1\n",
        "plug-1.dist-info/entry_points.txt": """
            [setuptools.file_finders]
            plug = plug:find
            [egg_info.writers]
            note.txt = plug:write
        """,
    })  # fmt: skip
    assert {"pkg/data.txt", "demo.egg-info/note.txt"} <= compare_sdists(project).keys()


def test_the_bytes_depend_only_on_the_content(project):
    project.write(SIMPLE)

    def archives(umask, zone):
        project.write({"pkg/__init__.py": ""})
        previous = os.umask(umask)
        try:
            env = {"TZ": zone, "SOURCE_DATE_EPOCH": "1700000000"}
            project.pyext("setup.py", "sdist", "--formats=gztar,zip", env=env)
        finally:
            os.umask(previous)
        return {file.name: file.read_bytes() for file in (project / "dist").iterdir()}

    assert archives(0o022, "UTC") == archives(0o077, "JST-9")
    with tarfile.open(project / "dist/demo-1.tar.gz") as archive:
        assert {(m.mtime, m.uid, m.uname) for m in archive} == {(1700000000, 0, "")}


def test_a_removed_rule_takes_its_files_along(project):
    project.write(SIMPLE | {"MANIFEST.in": "include pkg/*.txt"})
    assert "pkg/secret.txt" in sdist_names(project)
    project.write({"MANIFEST.in": "include pkg/data.txt"})
    assert "pkg/secret.txt" not in sdist_names(project)


def test_an_unpacked_sdist_keeps_the_files_that_only_its_list_names(project):
    project.write(SIMPLE | {"demo.egg-info/SOURCES.txt": "pkg/data.txt\r\n"})
    for _ in range(2):
        shutil.rmtree(project / "build", ignore_errors=True)
        project.pyext("setup.py", "bdist_wheel")
        assert "pkg/data.txt" in read_wheel(project.wheel())


def test_the_tree_of_a_killed_run_adds_nothing(project):
    project.write(SIMPLE | {"demo-1/old/stale.py": ""})
    assert not {"old/", "old/stale.py"} & sdist_names(project)


def test_an_exclusion_matches_a_name_in_either_unicode_form(project):
    rules = "graft pkg\nexclude pkg/caf\u00e9.key\nglobal-exclude the\u0301*"
    project.write(SIMPLE | {"pkg/cafe\u0301.key": "", "pkg/th\u00e9.key": "", "MANIFEST.in": rules})
    assert not [name for name in compare_sdists(project) if name.endswith(".key")]


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbfinclude \\\r\n  pkg/*.txt\r\nexclude pkg/secret.txt\r\n",
        b"include pkg/*.txt\rexclude pkg/secret.txt",
        b"# caf\xe9\n\tInclude\tpkg/*.txt  # all\n\nEXCLUDE ./pkg/secret.txt \n",
    ],
    ids=["windows", "old mac", "latin-1 and capitals"],
)
def test_a_template_as_people_save_it(project, saved):
    names = sdist_names(project.write(SIMPLE | {"MANIFEST.in": saved}))
    assert {name for name in names if name.startswith("pkg/")} == {
        "pkg/",
        "pkg/__init__.py",
        "pkg/data.txt",
    }


def test_template_mistakes_are_named(project):
    project.write(SIMPLE | {"MANIFEST.in": "# rules\ninclud a\ninclude absent\n"})
    messages = project.pyext("setup.py", "egg_info").stderr
    assert "MANIFEST.in:2: unknown action 'includ'\n  hint: did you mean 'include'?" in messages
    assert "MANIFEST.in:3: 'include absent' finds no files" in messages
    project.write({"MANIFEST.in": "include a".encode("utf-16")})
    assert "save it as UTF-8" in project.pyext("setup.py", "egg_info", status=1).stderr
    (project / "MANIFEST.in").rename(project / "Manifest.in")
    assert "its name must be MANIFEST.in" in project.pyext("setup.py", "egg_info").stderr


def test_a_name_that_is_not_unicode_is_left_out_with_a_warning(project):
    project.write(SIMPLE | {os.fsdecode(b"pkg/\xff.txt"): "", "MANIFEST.in": "graft pkg"})
    assert "its name is not UTF-8" in project.pyext("setup.py", "egg_info").stderr
    assert len([name for name in sdist_names(project) if name.startswith("pkg/")]) == 4


def test_a_read_only_project_gives_the_same_archives(project):
    project.write(SIMPLE | {"demo.egg-info/SOURCES.txt": "pkg/data.txt\ndemo.egg-info/PKG-INFO"})
    project.write({"demo.egg-info/PKG-INFO": "old", "setup.cfg": "[metadata]\n"}).save()
    project.pyext("setup.py", "sdist", "bdist_wheel")
    expected = {file.name: file.read_bytes() for file in (project / "dist").iterdir()}
    project.restore()
    output, temporary = project.scratch / "output", project.scratch / "temporary"
    temporary.mkdir()
    project.run("chmod", "-R", "a-w", ".")
    obey_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    commands = "sdist", "-d", output, "bdist_wheel", "-d", output
    project.run(*obey_modes, PYEXT, "setup.py", *commands, env={"TMPDIR": temporary})
    project.run("chmod", "-R", "u+w", ".")
    project.run("diff", "-r", ".", "../saved")
    assert {file.name: file.read_bytes() for file in output.iterdir()} == expected
    assert not list(temporary.iterdir())
