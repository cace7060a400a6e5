"""install as packagers call it, dist_info, and the built distributions other than wheels."""

import os
import sys
import tarfile
import zipfile

import pytest

from harness.environment import PYTHON, version_of

VERSION = version_of(PYTHON)
DEBIAN_HOOK = os.path.join(os.path.dirname(os.__file__), "_distutils_system_mod.py")


def is_free_form(name):
    """Bytecode holds a time, and generated launchers are pyext's own text."""
    return name.endswith((".pyc", "kit-main", "/_native.py"))


def files_below(folder):
    files = {str(file.relative_to(folder)): file for file in folder.rglob("*")}
    return {
        name: file.is_file() and (os.access(file, os.X_OK), is_free_form(name) or file.read_bytes())
        for name, file in files.items()
    }


def under_both(project, look, *args, env=None):
    """What `look` sees after pyext has run, asserting that it is the same after setuptools."""
    project.save()
    seen = []
    for run in (project.setuptools, project.pyext):
        project.restore()
        run("setup.py", *args, env=env)
        seen.append(look())
    theirs, ours = seen
    pairs = {name: (theirs.get(name), ours.get(name)) for name in theirs | ours}
    assert not {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
    return ours


@pytest.mark.parametrize(
    "command",
    [
        "build install -O1 --skip-build --root out --prefix /usr",
        "install --prefix {out} --install-headers {out} --single-version-externally-managed",
        "install --user --no-compile",
        "install --home {out} --install-scripts {{base}}/tools/{{dist_name}}",
        "install --root out --install-lib /lib --install-data $base/d -O2",
    ],
)
def test_install_matches(project, command):
    out = project.use_fixture("everything") / "out"
    words = *command.format(out=out).split(), "--record", "record.txt"

    def look():
        return files_below(out) | {"record": sorted((project / "record.txt").read_text().split())}

    # With --user, setuptools makes a folder of every configured path that is below the home folder.
    env = {"PYTHONUSERBASE": out, "HOME": project.scratch / "home"}
    files = under_both(project, look, *words, env=env)
    assert any(name.endswith("kit/sub/__init__.py") for name in files)


@pytest.mark.skipif(not os.path.exists(DEBIAN_HOOK), reason="this is not Debian's Python")
@pytest.mark.parametrize("option", ["--force", "--prefix=/usr/local", "--install-layout=deb"])
def test_install_matches_on_debians_own_python(project, option):
    project.use_python(os.path.realpath(sys.executable))
    out = project.use_fixture("everything") / "out"
    assert under_both(project, lambda: files_below(out), "install", "--root=out", option)


def test_install_steps_run_alone(project):
    out = project.use_fixture("everything") / "out"
    steps = ("lib", "headers", "scripts", "data", "egg_info")
    words = [word for step in steps for word in (f"install_{step}", "-d", f"out/{step}")]
    assert set(steps) < under_both(project, lambda: files_below(out), *words).keys()


def test_debian_layout_and_the_installed_scripts_run(project):
    project.use_fixture("everything")
    project.pyext("setup.py", "install", "--root=out", "--prefix=/usr", "--install-layout=deb")
    site = project / "out/usr/lib/python3/dist-packages"
    assert (site / f"Every.Thing_kit-1.0rc1-py{VERSION}.egg-info/PKG-INFO").is_file()
    assert (project / f"out/usr/include/python{VERSION}/Every.Thing-kit/kit.h").is_file()
    assert project.run("out/usr/bin/kit-main", env={"PYTHONPATH": site}).stdout == "kit runs\n"
    assert project.run("out/usr/bin/kit-script").stdout == "script runs\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--user --prefix=out", "--user and --prefix cannot be combined"),
        ("--root=out --install-layout=rpm", "--install-layout must be deb or unix"),
        ("--root=out -O3", "--optimize must be 0, 1 or 2"),
        ("--prefix=out --single-version-externally-managed", "needs --root or --record"),
    ],
)
def test_contradictions_are_named(project, options, message):
    project.use_fixture("everything")
    assert message in project.pyext("setup.py", "install", *options.split(), status=1).stderr
    assert not (project / "out").exists()


def test_dist_info_matches(project):
    out = project.use_fixture("everything").write({"out/.keep": ""}) / "out"
    words = "dist_info", "-o", "out", "--keep-egg-info", "--tag-build", ".post2"
    files = under_both(project, lambda: files_below(out), *words)
    assert "every_thing_kit-1.0rc1.post2.dist-info/licenses/LICENSE" in files


def archives_in(folder):
    found = {}
    for file in folder.iterdir():
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                found |= {
                    (file.name, n): is_free_form(n) or archive.read(n) for n in archive.namelist()
                }
        else:
            with tarfile.open(file) as archive:
                found |= {(file.name, member.name): member.type for member in archive}
    return found


@pytest.mark.parametrize(
    "command",
    ["bdist --formats=gztar,zip", "bdist_dumb --relative", "bdist_egg --exclude-source-files"],
)
def test_other_built_distributions_match(project, command):
    project.use_fixture("everything")
    assert under_both(project, lambda: archives_in(project / "dist"), *command.split())


def test_an_egg_with_an_extension_matches_and_imports(project):
    project.use_fixture("hello")
    under_both(project, lambda: archives_in(project / "dist"), "bdist_egg")
    code = "import os; os.chdir('/'); import hello; print(hello.greet('egg'))"
    env = {"PYTHONPATH": next((project / "dist").iterdir())}
    assert project.run(project.python, "-c", code, env=env).stdout == "hello, egg\n"
