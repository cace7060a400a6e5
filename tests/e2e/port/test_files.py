"""What `pyext port` reads and writes."""

import hashlib
import json
import re
import shutil

import pytest

from harness import ROOT, TOOLS
from harness.frontends import new_venv

OLD = "from collections import Mapping"


@pytest.fixture
def releases(port):
    """`old` must move to 2.0."""
    return {
        "old 1.0": port.wheel("old 1.0", OLD),
        "old 2.0": port.wheel(
            "old 2.0", "", "more; extra == 'fast'", more="Provides-Extra: fast\n"
        ),
        "kept 1.0": port.wheel("kept 1.0"),
        "kept 2.0": port.wheel("kept 2.0"),
        "more 1.0": port.wheel("more 1.0"),
    }


def sha256(file):
    return "sha256:" + hashlib.sha256(file.read_bytes()).hexdigest()


def install(port, file, *options):
    python = new_venv(port.project)
    port.project.run(TOOLS / "uv", "pip", "install", "--python", python, "-r", file, *options)
    port.project.run(python, "-c", "import old, kept")


def test_comments_order_extras_and_markers_stay(port, releases):
    text = """
        # Web
        Old[fast] == 1.0 ; os_name == "posix"   # why
        old==0.1; sys_platform == "win32"

        kept==1.0
    """
    result = port.run(text)
    before = (port.project / "requirements.txt").read_text()
    assert [file.name for file in port.project.path.iterdir()] == ["requirements.txt"]
    assert "old 1.0   has a wheel; does not import; needs collections.Mapping" in result.stdout
    assert "Or keep the file as it is on Python 3.9" in result.stdout
    report = port.report(None, "-o", "new.txt")
    assert "more" in report["installed"]
    after = (port.project / "new.txt").read_text()
    assert after == before.replace("] == 1.0 ;", "]==2.0 ;")
    (port.project.scratch / "diff").write_text(result.stdout)
    port.project.run("patch", "requirements.txt", port.project.scratch / "diff")
    assert (port.project / "requirements.txt").read_text() == after


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_from_windows(port, releases, encoding):
    port.run("old==1.0\r\nkept==1.0".encode(encoding), "-o", "requirements.txt")
    assert (port.project / "requirements.txt").read_bytes() == b"old==2.0\r\nkept==1.0\r\n"


def test_hashes_are_fresh_and_an_installer_takes_them(port, releases):
    for_old_python = port.wheel("kept 1.0", tag="cp27-cp27mu-linux_x86_64")
    text = f"""
        kept==1.0 \\
            --hash={sha256(for_old_python)}
            # via app
        old[fast]==1.0 --hash={sha256(releases["old 1.0"])}  # why
    """
    port.run(text, "-o", "new.txt")
    new = (port.project / "new.txt").read_text()
    assert (
        f"    # via app\nold[fast]==2.0 \\\n    --hash={sha256(releases['old 2.0'])}  # why" in new
    )
    install(port, "new.txt", "--require-hashes")


def test_pin_whose_hashes_the_index_lacks_is_not_run(port):
    port.sdist("swapped 1.0")
    port.wheel("swapped 2.0")
    report = port.report(f"swapped==1.0 --hash=sha256:{'0' * 64}\n", "-o", "new.txt", status=1)
    assert report["obstacles"][0]["message"] == "1.0 has none of its hashes in the index"
    assert not (port.project / "new.txt").exists()
    assert not any(path.endswith(".tar.gz") for path in port.index.requests)


def test_included_lists_are_copied_in_only_if_they_change(port, releases):
    port.project.write({"a/base.txt": "old==1.0  # base\n", "a/same.txt": "kept==1.0\n"})
    port.run("-r base.txt\n-r same.txt\n", "-o", "new.txt", file="a/all.txt")
    assert (port.project / "new.txt").read_text() == (
        "# from -r base.txt\nold==2.0  # base\n-r a/same.txt\n"
    )
    install(port, "new.txt")


def test_list_that_is_included_twice_keeps_no_old_pin(port, releases):
    lists = {
        "base.txt": "old==1.0 \\",
        "dev.txt": "-r base.txt\nkept==1.0\n",
        "too.txt": "old==1.0",
    }
    port.project.write(lists)
    port.run("-r base.txt\n-r dev.txt\n-r too.txt\n", "-o", "new.txt")
    assert "old==1.0" not in (port.project / "new.txt").read_text()
    install(port, "new.txt")


def test_line_that_is_added_does_not_continue_the_last(port):
    port.wheel("plugins 1.0", "import pkg_resources")
    port.wheel("setuptools 81.0", {"pkg_resources/__init__.py": ""})
    assert port.report("plugins==1.0 \\")["requirements"].startswith(
        "plugins==1.0 \\\n\nsetuptools"
    )


def test_options_of_constraints_outlast_their_pins(port, releases):
    (folder := port.project / "a/wheels").mkdir(parents=True)
    for name in "old 1.0", "old 2.0", "kept 1.0":
        shutil.move(releases[name], folder)
    port.project.write({"a/pins.txt": "--no-index --find-links wheels\nold==1.0\n"})
    port.run("-c a/pins.txt\nold\nkept\n", "-o", "new.txt")
    assert "\n--no-index -f a/wheels\nold==2.0\n" in (port.project / "new.txt").read_text()
    install(port, "new.txt")


def test_new_file_is_as_private_as_the_old(port, releases):
    port.project.write({"base.txt": "old==1.0\n"})
    (port.project / "base.txt").chmod(0o400)
    port.run("-r base.txt\n", "-o", "new.txt")
    assert (port.project / "new.txt").stat().st_mode & 0o777 == 0o600


def test_hashes_are_compared_also_if_the_index_gives_none(port):
    for_old_python = port.wheel("kept 1.0", tag="cp27-cp27mu-linux_x86_64")
    new = port.wheel("kept 1.0")
    text = f"--no-index\n-f {port.index.folder}\nkept==1.0 --hash={sha256(for_old_python)}\n"
    assert sha256(new) in port.report(text)["requirements"]


def test_constraints_hold_until_one_of_their_pins_must_move(port, releases):
    port.wheel("app 1.0", "", "old", "kept")
    port.project.write({"pins.txt": "old==1.0\nkept==1.0\nunused==1.0\n"})
    report = port.report("-c pins.txt\napp==1.0\n", "-o", "new.txt")
    assert report["installed"] == {"app": "1.0", "old": "2.0", "kept": "1.0"}
    assert "\nkept==1.0\n" in report["requirements"]
    install(port, "new.txt")


@pytest.mark.parametrize("lock", ["uv.lock", "pylock.toml"])
def test_lock_file_gives_a_requirements_file(port, releases, lock):
    project = "[project]\nname='app'\nversion='1'\ndependencies=['old==1.0', 'kept==1.0']\n"
    port.project.write({"pyproject.toml": project})
    words = ["lock"] if lock == "uv.lock" else ["export", "-o", lock]
    port.project.run(TOOLS / "uv", *words, "--python", port.project.python)
    report = port.report(None, "-o", "new.txt", file=lock)
    assert report["installed"] == {"old": "2.0", "kept": "1.0"}
    install(port, "new.txt")
    assert "cannot take the place" in port.run(None, "-o", lock, file=lock, status=2).stderr
    assert sha256(releases["old 2.0"]) in report["requirements"]
    port.wheel("kept 1.0", "is_somebody_elses = True")
    (obstacle,) = port.report(None, "--no-cache", file=lock, status=1)["obstacles"]
    assert obstacle == {"package": "kept", "message": "1.0 has none of its hashes in the index"}


@pytest.mark.parametrize("lock", ["uv.lock", "pylock.toml"])
def test_locked_file_of_ones_own_is_not_taken_from_the_index(port, releases, lock):
    shutil.move(port.wheel("kept 1.0", "is_own = True"), port.project.path)
    port.wheel("kept 1.0", "assert 0")
    project = """
        [project]
        name = "app"
        version = "1"
        dependencies = ["old==1.0", "kept"]
        [tool.uv.sources]
        kept = { path = "kept-1.0-py3-none-any.whl" }
    """
    port.project.write({"pyproject.toml": project})
    words = ["lock"] if lock == "uv.lock" else ["export", "-o", lock]
    port.project.run(TOOLS / "uv", *words, "--python", port.project.python)
    assert port.report(None, "-o", "new.txt", file=lock)["moves"] == {"old": "2.0"}
    assert "./kept-1.0-py3-none-any.whl" in (port.project / "new.txt").read_text()
    install(port, "new.txt", "--require-hashes")


@pytest.mark.parametrize("kind", ["archive", "repository"])
def test_project_in_a_subdirectory_is_built_with_its_surroundings_and_repairs(port, releases, kind):
    setup = """
        from collections import Mapping
        from setuptools import setup
        setup(name="own", version=open("../../VERSION").read(), py_modules=["own"])
    """
    files = {"VERSION": "3.1", "lib/own/setup.py": setup, "lib/own/own.py": "import old"}
    archive = port.index.add_sdist("tree", files)
    url = f"{port.index.url.removesuffix('/simple')}/{archive.name}"
    if kind == "repository":
        tree = port.index.folder / "sources/tree-1.0"
        git = "git", "-C", tree, "-c", "user.name=a", "-c", "user.email=a@b"
        for words in ["init"], ["add", "."], ["commit", "-m", "all"]:
            port.project.run(*git, *words)
        url = f"git+{tree.as_uri()}"
    result = port.run(f"own @ {url}#subdirectory=lib/own\nold==1.0\n", "-o", "new.txt")
    assert re.search(r"`pyext run --repair pip install -r \S+txt`, which builds own", result.stdout)
    python = new_venv(port.project)
    uv = TOOLS / "uv", "pip", "install", "--python", python, "-r", "new.txt"
    port.project.pyext("run", "--repair", *uv)
    port.project.run(python, "-c", "import own")
    (obstacle,) = port.report(f"own @ {url}#subdirectory=lib\n", status=1)["obstacles"]
    assert "has none of pyproject.toml" in obstacle["message"]


def test_lock_with_an_invalid_name_is_refused(port):
    lock = """
        lock-version = "1.0"
        [[packages]]
        name = "../a b"
        version = "1"
        wheels = [{ name = "a-1-py3-none-any.whl" }]
    """
    assert "pylock.toml:3: " in port.run(lock, file="pylock.toml", status=2).stderr
    assert port.index.requests == []


def test_locked_archive_keeps_its_subdirectory(port):
    setup = "from setuptools import setup; setup(name='own', version='1')"
    archive = port.index.add_sdist("tree", {"lib/setup.py": setup})
    digest = sha256(archive).replace(":", " = '")
    lock = f"""
        lock-version = "1.0"
        created-by = "a test"
        [[packages]]
        name = "own"
        version = "1"
        archive = {{ path = "{archive}", subdirectory = "lib", hashes = {{ {digest}' }} }}
    """
    assert port.report(lock, file="pylock.toml")["requirements"] == (
        f"own @ {archive.as_uri()}#subdirectory=lib \\\n    --hash={sha256(archive)}\n"
    )


def test_wheel_in_the_list_is_checked_again_when_it_has_changed(port):
    wheel = port.wheel("own 1.0")
    port.run(f"{wheel}\n")
    port.wheel("own 1.0", OLD)
    assert port.report(None, status=1)["by_name"]["own"]["imports"] is False


def test_wheel_for_another_python_is_in_the_way(port, releases):
    wheel = port.wheel("own 1.0", tag="cp27-cp27mu-linux_x86_64")
    report = port.report(f"{wheel}\nold==1.0\n", status=1)
    assert (report["by_name"]["own"]["status"], report["moves"]) == ("other-python", {"old": "2.0"})


def test_folder_in_the_list_is_built_and_checked(port, releases):
    setup = "from setuptools import setup; setup(name='own', version='1', py_modules=['own'])"
    port.project.write({"lib/setup.py": setup, "lib/own.py": "import old"})
    report = port.report("./lib\nold==1.0\n")
    assert report["requirements"] == "./lib\nold==2.0\n"
    assert report["by_name"]["own"]["imports"] is True
    port.index.requests.clear()
    assert port.report(None)["built"] == ["own"]
    assert port.index.requests == []


def test_extras_of_a_folder_are_checked(port, releases):
    setup = "from setuptools import setup; setup(name='own', extras_require={'x': ['old']})"
    port.project.write({"lib/setup.py": setup})
    assert port.report("# own\n-e ./lib[x]\n")["installed"].keys() == {"own", "old"}


def test_lists_on_a_server_are_read_and_their_password_is_not_shown(port, releases):
    lists = {"base.txt": "old==1.0\n-r same.txt\n", "same.txt": "kept==1.0\n"}
    for name, text in lists.items():
        (port.index.folder / name).write_text(text)
    server = port.index.url.removesuffix("/simple")
    line = f"-r {server.replace('//', '//me:hunter2@')}/base.txt"
    results = [port.run(f"{line}\n"), port.run(None, "--format=json", "-o", "new.txt")]
    assert (port.project / "new.txt").read_text() == (
        f"# from {line}\nold==2.0\n-r {server}/same.txt\n"
    )
    for result in results:
        assert "//****@" in result.stdout
        assert "hunter2" not in result.stdout + result.stderr
    kept = [file for file in port.project.cache.rglob("*") if file.is_file()]
    assert [file for file in kept if b"hunter2" in file.read_bytes()] == []


def test_password_of_an_index_stays_in_the_file_alone(port, releases):
    line = f"-i {port.index.url.replace('//', '//me:hunter2@')}\n"
    result = port.run(
        f"{line}old==1.0\n", "--format=json", "-o", "new.txt", "--test", "! env", status=1
    )
    assert (port.project / "new.txt").read_text() == f"{line}old==2.0\n"
    assert "hunter2" not in result.stdout + result.stderr
    kept = [file for file in port.project.cache.rglob("*") if file.is_file()]
    assert [file for file in kept if b"hunter2" in file.read_bytes()] == []


def test_variables_are_filled_in(port, releases):
    port.project.write({"a/base.txt": "old==${RELEASE}\n"})
    port.project.env |= {"LISTS": "a", "RELEASE": "1.0"}
    report = port.report("-r ${LISTS}/base.txt\n")
    assert report["requirements"] == "# from -r ${LISTS}/base.txt\nold==2.0\n"


def test_constraints_of_constraints_hold(port, releases):
    port.wheel("app 1.0", "", "kept")
    port.project.write({"a.txt": "-c b.txt\n", "b.txt": "kept<2\n-c a.txt\n"})
    assert port.report("-c a.txt\napp==1.0\n")["installed"]["kept"] == "1.0"


def test_no_binary_checks_what_would_be_built(port):
    port.wheel("app 1.0", "", "both")
    for version in "1.0", "2.0", "3.0":
        port.wheel(f"both {version}", "assert 0, 'the wheel'")
        start = "raise SystemExit(1)" * (version == "3.0")
        port.sdist(f"both {version}", start, **{"both.py": OLD * (version == "1.0")})
    report = port.report("--no-binary both\nboth==1.0\n")
    assert (report["moves"], report["built"]) == ({"both": "2.0"}, ["both"])
    assert port.report("--no-binary both\napp==1.0\n")["moves"] == {"both": "2.0"}


def test_only_binary_builds_nothing(port):
    port.sdist("plain 1.0")
    port.wheel("plain 2.0")
    assert port.report("--only-binary :all:\nplain==1.0\n")["moves"] == {"plain": "2.0"}


def test_pre_checks_the_release_that_an_installer_would_take(port):
    for version in "1.0", "2.0rc1":
        port.wheel(f"free {version}", "", "below")
        port.wheel(f"below {version}")
    assert port.report("--pre\nfree\n")["installed"] == {"free": "2.0rc1", "below": "2.0rc1"}
    assert port.report("--all-releases below\nfree\n")["installed"] == {
        "free": "1.0",
        "below": "2.0rc1",
    }
    assert port.report("free\n")["installed"] == {"free": "1.0", "below": "1.0"}


def test_uv_is_not_let_install_elsewhere(port, releases):
    elsewhere = port.project.scratch / "elsewhere"
    (settings := port.project.scratch / "uv.toml").write_text(f"[pip]\ntarget = '{elsewhere}'\n")
    port.project.env |= {"UV_CONFIG_FILE": settings, "PYEXT_INSTALLER": "uv"}
    assert "uv's setting 'target'" in port.run("kept==1.0\n", status=2).stderr
    assert not elsewhere.exists()


def test_input_that_is_edited_meanwhile_is_not_replaced(port, releases):
    file = port.project / "requirements.txt"
    port.index.intercept = lambda handler: not file.write_text("# edited\n")
    assert "has changed" in port.run("old==1.0\n", "-o", "requirements.txt", status=1).stdout
    assert file.read_text() == "# edited\n"


def test_pips_index_is_used_also_with_the_uv_that_it_has(port, releases):
    port.wheel("uv 1.0", {"uv-1.0.data/scripts/uv": f'#!/bin/sh\nexec {TOOLS}/uv "$@"\n'})
    port.project.env |= {"PATH": "/usr/bin:/bin", "UV_DEFAULT_INDEX": None}
    if shutil.which("uv", path="/usr/bin:/bin"):
        pytest.skip("the system has a uv")
    result = port.run("old==1.0\n")
    assert "installing uv" in result.stderr
    assert "+old==2.0" in result.stdout


def test_uv_that_is_too_old_is_passed_over(port, releases):
    port.wheel("uv 1.0", {"uv-1.0.data/scripts/uv": f'#!/bin/sh\nexec {TOOLS}/uv "$@"\n'})
    (old := port.project.scratch / "tools/uv").unlink()
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "uv 0.4.30 (abc 2024-11-04)"\n')
    old.chmod(0o755)
    port.project.env |= {"PYEXT_INSTALLER": "pip"}
    assert "installing uv>=0.5.10" in port.run("old==1.0\n").stderr


def test_uvs_ways_of_installing_do_not_change_the_result(port, releases):
    port.project.env |= {"UV_LINK_MODE": "symlink", "UV_REQUIRE_HASHES": "1"}
    assert port.report("kept==1.0\n")["moves"] == {}


def test_json_has_its_schema(port, releases):
    port.sdist("hopeless 1.0", "raise SystemExit(1)")
    port.project.write({"app.py": OLD})
    reports = [
        port.run("old==1.0\n", "--format=json", "--test", "python app.py", status=1).stdout,
        port.run("hopeless==1.0\n", "--format=json", status=1).stdout,
    ]
    schema = ROOT / "docs/port.schema.json"
    assert json.loads(reports[0]).keys() == set(json.loads(schema.read_text())["required"])
    port.project.layers = ["schemas"]
    check = "import json, jsonschema, sys; jsonschema.validate(*map(json.loads, sys.argv[1:]))"
    for report in reports:
        port.project.run(port.project.python, "-c", check, report, schema.read_text())


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (None, [], "cannot find the file 'requirements.txt'"),
        ("# nothing\n", [], "names no package"),
        ("a==1\na==2\n", [], "requirements.txt:2: 'a==2' contradicts 'a==1'"),
        ("a=1\n", [], "requirements.txt:1"),
        ("a==1\n", ["-o", "missing/new.txt"], "its folder is missing"),
        ("a==1\n", ["--format", "xml"], "--format must be text or json"),
        ("a==1\n", ["--with", "pytest"], "--with needs --test"),
        ("a==1\n", ["other.txt"], "takes one requirements or lock file"),
    ],
)
def test_wrong_use(port, text, words, message):
    assert message in port.run(text, *words, status=2).stderr
    assert port.index.requests == []
