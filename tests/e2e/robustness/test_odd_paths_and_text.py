"""Odd paths, links and text: the clean result, or a message that names the cause."""

import csv
import io
import os
import shutil
import zipfile

import pytest

from harness import PYEXT, compare, read_wheel
from harness.c_projects import returning, values_in_wheel
from harness.faults import HOOKS, contents

DATA = "packages=['pkg'], include_package_data=True, package_data={'': ['*.dat']}"
PACKAGE = {"pkg/__init__.py": "", "MANIFEST.in": "graft pkg"}


def script(keywords=DATA):
    return {"setup.py": f"from setuptools import *\nsetup(name='demo', version='1', {keywords})"}


@pytest.mark.parametrize("name", ["a b,$x'\"#%[1]*", "é\udcff", "a\nb:c;\\"], ids=ascii)
def test_the_projects_folder_may_have_any_name(project, name):
    project.path = project.scratch / name
    project.cache = project.scratch / f"cache {name}"
    project.env["TMPDIR"] = project.path / "../temporary, x"
    project.write(script(DATA + ", ext_modules=[Extension('ext', ['ext.c'])]") | PACKAGE)
    project.write({"ext.c": returning(7), "pkg/a.txt": "", "../temporary, x/kept": ""})
    for command in (["setup.py", "sdist", "bdist_wheel"], ["build"]):
        project.pyext(*command)
        assert "pkg/a.txt" in read_wheel(project.wheel())
        assert values_in_wheel(project, "ext") == [7]
        shutil.rmtree(project / "dist")
    project.pyext("setup.py", "editable_wheel", "-d", "dist")
    assert project.run_from_wheel("import site; site.addsitedir('.'); import pkg; print(1)") == "1"


def test_odd_file_names_match_and_stay_text_in_record(project):
    names = ["a b,$\"'é", "a\nb", "a\\b", "#a", " a ", "[a]*"]
    files = {f"pkg/{name}.{end}": name for name in names for end in ("py", "dat", "txt")}
    members = compare(project.write(script() | PACKAGE | files)).members
    assert files.keys() <= members.keys()
    with zipfile.ZipFile(project.wheel()) as wheel:
        record = wheel.read("demo-1.dist-info/RECORD").decode()
        assert [row[0] for row in csv.reader(io.StringIO(record))] == wheel.namelist()


def test_a_module_with_an_undecodable_name_is_named(project):
    project.write(script() | PACKAGE | {"pkg/a\udcff.py": ""})
    printed = project.pyext("setup.py", "bdist_wheel", status=1).stderr
    assert "pkg/a\\xff.py: cannot be archived, because its name is not UTF-8" in printed


@pytest.mark.parametrize("loops", [False, True], ids=["dangling", "looping"])
def test_links_that_lead_nowhere(project, loops):
    def link(name):
        (project / name).symlink_to(os.path.basename(name) if loops else "absent")

    project.write(script() | {"pkg/__init__.py": "", "pkg/a.dat": ""})
    project.pyext("setup.py", "sdist", "bdist_wheel", "-d", "../clean")
    configs = "MANIFEST.in", "setup.cfg", "pyproject.toml"
    for name in ("pkg/b.dat", "pkg/sub", "LICENSE", "README", *configs):
        link(name)
    printed = project.pyext("setup.py", "sdist", "bdist_wheel").stderr
    assert project.wheel().read_bytes() == project.wheel("../clean").read_bytes()
    for name in configs:
        assert printed.count(f"{name} is not read: it is a link that leads nowhere") == 1
    link("pkg/module.py")
    assert "'pkg/module.py'" in project.pyext("setup.py", "bdist_wheel", status=1).stderr


def test_a_config_file_in_another_letter_case_is_named(project):
    project.write(script("") | {"Setup.cfg": "", "PyProject.toml": ""})
    printed = project.pyext("setup.py", "egg_info").stderr
    assert "Setup.cfg is not read: its name must be setup.cfg" in printed
    assert "PyProject.toml is not read: its name must be pyproject.toml" in printed
    project.write({"pyproject.toml": "[Project]\n[tool.Setuptools]"})
    printed = project.pyext("setup.py", "egg_info").stderr
    assert "pyproject.toml:1: [Project] is not read: its name must be [project]" in printed
    assert "pyproject.toml:2: [tool.Setuptools] is not read" in printed


def test_a_data_key_in_another_letter_case_is_named(project):
    rules = "[options.package_data]\nPkg = *.txt\npkg = *.dat\nother = *.txt"
    setup = "from setuptools import setup; setup(name='demo', packages=['pkg'])"
    project.write({"setup.py": setup, "setup.cfg": rules, "pkg/__init__.py": ""})
    printed = project.pyext("setup.py", "bdist_wheel").stderr
    assert "package_data: 'Pkg' is not used: the package's name is 'pkg'" in printed
    assert printed.count("is not used") == 1


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (r"author='a\ud800'", "author: the text is not valid Unicode"),
        (r"keywords='\ud800'", "keywords: the text is not valid Unicode"),
        (r"long_description='caf\udce9'", r"the text is not valid Unicode at '\xe9'"),
        (r"install_requires=['a @ file:///\udce9']", "install_requires: invalid requirement"),
        (r"entry_points={'g': ['\ud800 = m:f']}", "entry_points: invalid entry point"),
        (r"entry_points={'g]\n[h': ['a = m:f']}", "it must fit on one line"),
    ],
)  # fmt: skip
def test_text_that_no_installer_could_read_is_refused(project, keywords, message):
    printed = project.write(script(keywords)).pyext("setup.py", "bdist_wheel", status=1).stderr
    assert message in printed.splitlines()[-1 - printed.count("hint:")]
    assert not contents(project / "dist")


def test_files_that_the_script_reads_itself_give_the_clean_result(project):
    keywords = (
        "long_description=open('README', encoding='utf-8').read(), "
        "install_requires=open('needs.txt', encoding='utf-8').read().splitlines()"
    )
    clean = script(keywords) | {"README": "Title\n\nText\n", "needs.txt": "a>=1\nb\n"}
    project.write(clean).pyext("setup.py", "bdist_wheel", "-d", "../clean")
    untidy = clean | {"needs.txt": "a>=1\t# why\n\n# note\n b  \n"}
    project.write({n: ("\ufeff" + t.replace("\n", "\r\n")).encode() for n, t in untidy.items()})
    project.pyext("build", "--wheel")
    ours, theirs = read_wheel(project.wheel()), read_wheel(project.wheel("../clean"))
    name = "demo-1.dist-info/METADATA"
    # The script's own text is the script's affair, as under setuptools.
    assert ours[name].decode().replace("\ufeffTitle", "Title") == theirs[name].decode()


def test_archives_do_not_depend_on_umask_zone_language_or_jobs(project):
    locales = [{"LC_ALL": "C.UTF-8"}, {"LC_ALL": "C"}, {"LC_ALL": "POSIX"}]
    latin = project.scratch / "tr_TR.ISO-8859-9"
    define = f'localedef -i tr_TR -f ISO-8859-9 "{latin}"'
    if project.run("sh", "-c", define, status=None).status == 0:
        locales.append({"LC_ALL": latin.name, "LOCPATH": project.scratch, "PYTHONUTF8": "1"})
    keywords = DATA + ", author='İı é', ext_modules=[Extension('ext', ['a.c', 'b.c'])]"
    names = "pkg/é.dat", "pkg/Ü.txt", "pkg/ñ.py", "pkg/I/i.txt", "COPYING-é", "README"
    project.path = project.scratch / "é"
    project.write(script(keywords) | PACKAGE | dict.fromkeys(names, "é"))
    project.write({"a.c": returning(1), "b.c": returning(2, "other"), "../hooks.py": HOOKS}).save()
    results = []
    for number, locale in enumerate(locales):
        project.restore()
        umask, zone = [("022", "UTC"), ("077", "NZST-12"), ("000", "EST5EDT")][number % 3]
        build = f'umask {umask}; exec "$0" --no-cache -j{number + 1} ../hooks.py'
        project.run("sh", "-c", build, PYEXT, env=locale | {"TZ": zone})
        results.append(contents(project / "dist"))
        assert {*names[:4]} <= read_wheel(project.wheel()).keys(), locale
    assert [locales[n] for n, result in enumerate(results) if result != results[0]] == []
