"""Which releases `pyext port` keeps, and to which it moves."""

import pytest

from harness.environment import PYTHON, version_of
from harness.frontends import build_system

OLD = "from collections import Mapping"  # Gone since Python 3.10.
FAILS = "raise SystemExit('it cannot be built')"


def test_pins_that_work_are_kept_however_they_install(port):
    port.wheel("ready 1.0")
    port.wheel("ready 2.0")
    port.sdist("plain 1.0")
    port.sdist("mended 1.0", "import collections; collections.Mapping")
    port.wheel("mended 2.0")
    report = port.report("ready==1.0\nplain==1.0\nmended==1.0\n")
    assert {name: (pin["status"], pin["imports"]) for name, pin in report["by_name"].items()} == {
        "ready": ("wheel", True),
        "plain": ("builds", True),
        "mended": ("builds-with-repair", True),
    }
    assert (report["changes"], report["diff"], report["built"]) == ([], "", ["mended", "plain"])
    assert report["unchanged_on"]["python"] == version_of(PYTHON)
    asked = {path.split("/")[2] for path in port.index.requests if path.startswith("/simple/")}
    assert asked <= {"ready", "plain", "mended", "setuptools", "wheel"}


def test_pin_that_cannot_build_moves_to_the_lowest_release_that_does(port):
    for version in "1.0", "1.1":
        port.sdist(f"native {version}", FAILS)
    for version in "1.2", "1.3":
        port.sdist(f"native {version}")
    port.wheel("native 2.0")
    report = port.report("native==1.0\n")
    assert report["by_name"]["native"]["status"] == "cannot-build"
    assert report["moves"] == {"native": "1.2"}
    assert report["reasons"]["native"].startswith("1.0 does not build: ")


def test_large_sdist_is_tried_only_on_request(port):
    port.sdist("large 1.0", **{"generated.c": ";" * (9 << 20)})
    port.wheel("large 2.0")
    report = port.report("large==1.0\n")
    assert (report["by_name"]["large"]["status"], report["moves"]) == (
        "not-tried",
        {"large": "2.0"},
    )
    assert port.report(None, "--build-all")["moves"] == {}


def test_failed_import_moves_its_culprit_with_what_that_forces(port):
    for minor in range(9):
        port.wheel(f"core 1.{minor}", f"\n\n{OLD}" if minor < 5 else "", *["base>=2"] * (minor > 3))
    for version in "1.0", "2.0", "3.0":
        port.wheel(f"base {version}")
    port.wheel("user 1.0", "import core", "core")
    port.wheel("user 2.0", "import core", "core")
    port.wheel("capped 1.0", "", "core<1.5")
    port.wheel("capped 1.1", "", "core", "extra")
    port.wheel("capped 1.2", "", "core")
    port.wheel("extra 7.0")
    report = port.report("user==1.0\ncore==1.0\nbase==1.0\ncapped==1.0\n")
    assert report["moves"] == {"core": "1.5", "base": "2.0", "capped": "1.1", "extra": "7.0"}
    assert report["reasons"] == {
        "core": "1.0 needs collections.Mapping, which Python 3.10 has removed (core/__init__.py:2)",
        "base": "core 1.5 needs base>=2",
        "capped": "1.0 does not allow core 1.5",
        "extra": "capped 1.1 needs it",
    }
    assert report["by_name"]["core"]["imports"] is False
    assert report["by_name"]["user"]["imports"] is True
    assert report["unchanged_on"] == {"python": "3.9", "undecided": []}


@pytest.mark.parametrize("use", ["from core import quote", "def f():\n from core import quote"])
def test_raised_package_that_breaks_another_raises_that_too(port, use):
    port.wheel("core 1.0", f"quote = 1\n{OLD}")
    port.wheel("core 2.0")
    for version, code in {"1.0": use, "1.1": use, "1.2": "", "1.3": ""}.items():
        port.wheel(f"plugin {version}", code)  # It does not even declare the dependency.
    report = port.report("core==1.0\nplugin==1.0\n")
    assert report["moves"] == {"core": "2.0", "plugin": "1.2"}
    assert "needs core.quote, which core does not have" in report["reasons"]["plugin"]


def test_unpinned_dependency_is_held_back_before_a_pin_moves(port):
    for major in range(1, 6):
        port.wheel(f"core {major}.0", "quote = 1" * (major <= 3))
    port.wheel("app 1.0", "from core import quote", "core")
    port.wheel("app 2.0", "", "core")
    assert port.report("app==1.0\n")["moves"] == {"core": "3.0"}


def test_range_gets_its_newest_release_and_moves_only_if_that_fails(port):
    for version in "1.0", "1.5", "2.0", "3.0":
        port.wheel(f"free {version}")
        port.wheel(f"bound {version}", OLD * (version < "2"))
    report = port.report("free<3\nbound>=1,<2\n")
    assert report["installed"] == {"free": "2.0", "bound": "2.0"}
    assert report["requirements"] == "free<3\nbound==2.0\n"


def test_dependency_that_has_only_an_sdist_raises_no_pin(port):
    port.wheel("app 1.0", "import helper", "helper<2")
    port.wheel("app 2.0")
    port.sdist("helper 1.0")
    port.sdist("helper 2.0", FAILS)
    report = port.report("app==1.0\n")
    assert (report["moves"], report["installed"]) == ({}, {"app": "1.0", "helper": "1.0"})


def test_forced_pin_stops_at_a_release_that_needs_an_sdist(port):
    port.wheel("core 1.0", OLD)
    port.wheel("core 2.0")
    port.wheel("app 1.0", "", "core<2")
    for version in "2.0", "3.0", "4.0":
        port.wheel(f"app {version}", "", "helper")
    port.wheel("app 5.0")
    port.sdist("helper 1.0")
    assert port.report("app==1.0\ncore==1.0\n")["installed"]["app"] == "2.0"


def test_forced_pin_stops_at_the_lowest_release_that_builds(port):
    port.wheel("core 1.0", OLD)
    port.wheel("core 2.0", "", "native>=2")
    for version in "1.0", "1.1", "1.2", "2.0", "2.1", "2.2":
        port.sdist(f"native {version}", FAILS * (version == "2.0"))
    port.wheel("native 3.0")
    result = port.run("core==1.0\nnative==1.0\n")
    assert "+native==2.1" in result.stdout
    assert "building native 1.2" not in result.stderr


def test_reasons_explain_the_whole_way(port):
    port.wheel("app 1.0", OLD)
    port.wheel("app 2.0", "", "loose>=2", "strict>=2")
    for name, bound in ("loose", 2), ("strict", 3):
        port.wheel(f"{name} 1.0")
        port.wheel(f"{name} 2.0", OLD * (name == "loose"), f"base>={bound}")
    port.wheel("loose 3.0", "", "base>=2")
    for major in range(1, 5):
        port.wheel(f"base {major}.0")
    reasons = port.report("app==1.0\nloose==1.0\nstrict==1.0\nbase==1.0\n")["reasons"]
    assert reasons["base"] == "strict 2.0 needs base>=3"
    assert reasons["loose"].startswith("other pins force it up, and 2.0 needs collections")


def test_yanked_pin_can_be_forced_up(port):
    port.wheel("core 1.0", OLD)
    port.wheel("core 2.0", "", "withdrawn>=2")
    port.wheel("withdrawn 1.0")
    port.wheel("withdrawn 2.0")
    page, link = port.index.page, 'href="/withdrawn-1.0'
    port.index.page = lambda name: page(name) and page(name).replace(link, f"data-yanked {link}")
    assert port.report("core==1.0\nwithdrawn==1.0\n")["moves"]["withdrawn"] == "2.0"


def test_dependency_gets_the_newest_sdist_that_is_allowed_and_builds(port):
    port.wheel("app 1.0", "", "helper>=1,!=4.0,<5; python_version >= '3'")
    port.wheel("app 2.0")
    for major in range(1, 6):
        port.sdist(f"helper {major}.0", FAILS * (major == 3))
    report = port.report("app==1.0\n")
    assert report["moves"] == {"helper": "2.0"}
    assert report["reasons"]["helper"].startswith("3.0 does not build: ")


def test_pin_whose_dependency_does_not_build_says_so(port):
    port.wheel("app 1.0", "", "helper==1.0")
    port.wheel("app 2.0")
    port.sdist("helper 1.0", FAILS)
    reason = port.report("app==1.0\n")["reasons"]["app"]
    assert reason.startswith("1.0 cannot be installed: helper 1.0 is needed, which does not build")


@pytest.mark.parametrize("listed", ["", "helper\n"])
def test_release_that_an_installer_would_build_unchecked_is_kept_out(port, listed):
    port.wheel("app 1.0", "", "helper<3")
    port.wheel("helper 1.0")
    port.sdist("helper 2.0", FAILS)
    port.wheel("helper 3.0")
    assert port.report(f"app==1.0\n{listed}")["moves"] == {"helper": "1.0"}


@pytest.mark.parametrize("trouble", ["import", "dependency", "build"])
def test_lowest_release_is_found_on_either_side_of_another_fault(port, trouble):
    for name in "below", "above":
        for minor in range(9):
            release = f"{name} 1.{minor}"
            if minor == 0 or (name, minor) == ("above", 1):
                port.wheel(release, OLD)
            elif minor not in (2, 3, 4):
                port.wheel(release)
            elif trouble == "build":
                port.sdist(release, FAILS)
            else:
                port.wheel(release, "1 / 0", *["absent"] * (trouble == "dependency"))
    report = port.report("below==1.0\nabove==1.0\n")
    assert report["moves"] == {"below": "1.1", "above": "1.5"}
    assert "; 1.4 " in report["reasons"]["above"]


def test_move_for_anothers_sake_goes_again_when_that_has_moved(port):
    port.wheel("core 1.0")
    port.wheel("core 2.0", "quote = 1")
    port.wheel("plugin 1.0", f"from core import quote\ndef later():\n    {OLD}", "core")
    port.wheel("plugin 2.0", "", "core")
    result = port.run("core==1.0\nplugin==1.0\n")
    assert "core moves" in result.stderr
    assert ("+plugin==2.0" in result.stdout, "+core" in result.stdout) == (True, False)


def test_dependency_is_held_back_for_a_use_in_a_package_that_was_given_up(port):
    for name in "core", "parser2":
        port.wheel(f"{name} 1.0", "quote = 1")
        port.wheel(f"{name} 2.0")
    code = "def later():\n from core import quote\ndef _for_freezers():\n from parser2 import quote"
    port.wheel("plugin 1.0", code, "core", "parser2")
    report = port.report("plugin==1.0\n")
    assert (report["moves"], report["warnings"]) == ({"core": "1.0"}, [])


def test_use_that_only_an_unusable_release_mends_is_in_the_way(port):
    port.wheel("lazy 1.0", f"def later():\n    {OLD}")
    port.sdist("lazy 2.0", FAILS)
    assert port.report("lazy==1.0\n", status=1)["all_import"] is True


def test_private_module_does_not_stand_for_its_package(port):
    port.wheel("py-thing 1.0", {"thing.py": "import ConfigParser", "_thing.py": ""})
    port.wheel("py-thing 2.0")
    assert port.report("py-thing==1.0\n")["moves"] == {"py-thing": "2.0"}


def test_backport_that_python_hides_is_not_read(port):
    port.wheel("pathlib 1.0", {"pathlib.py": OLD})
    assert port.report("pathlib==1.0\n")["warnings"] == []


def test_older_python_also_suits_the_dependencies(port):
    port.wheel("app 1.0", "import helper", "helper<2")
    port.wheel("app 2.0", "import helper", "helper")
    port.wheel("helper 1.0", OLD)
    port.wheel("helper 2.0")
    assert port.report("app==1.0\n")["unchanged_on"]["python"] == "3.9"


def test_trial_has_the_provider_as_others_have_forced_it(port):
    port.wheel("lever 1.0", OLD)
    port.wheel("lever 2.0", "", "core>=2")
    port.wheel("core 1.0", "quote = 1")
    port.wheel("core 2.0")
    for minor in range(4):
        port.wheel(f"plugin 1.{minor}", "from core import quote" * (minor < 3), "core")
    result = port.run("lever==1.0\ncore==1.0\nplugin==1.0\n")
    assert (result.stderr.count("plugin moves"), "+plugin==1.3" in result.stdout) == (1, True)


def test_use_stays_if_mending_it_breaks_an_import(port):
    use = f"quote = 1\ndef later():\n    {OLD}"
    for version, code in {"1.0": use, "1.1": use, "2.0": "", "2.1": ""}.items():
        port.wheel(f"core {version}", code)
    port.wheel("plugin 1.0", "from core import quote", "core")
    port.wheel("old 1.0", OLD)
    port.wheel("old 2.0")
    report = port.report("core==1.0\nplugin==1.0\nold==1.0\n", status=1)
    assert (report["moves"], report["all_import"]) == ({"old": "2.0"}, True)
    assert [each["message"] for each in report["obstacles"]] == [
        "1.0 needs collections.Mapping, which Python 3.10 has removed (core/__init__.py:3); "
        "what mends it breaks an import: with core above 1.1, "
        "plugin 1.0 needs core.quote, which core does not have (plugin/__init__.py:1)"
    ]
    tested = port.report(None, "--test", "python -c 'import plugin'")
    assert (tested["moves"], tested["warnings"]) == ({"old": "2.0"}, report["obstacles"])


def test_use_in_a_dependency_stays_if_mending_it_ends_in_a_broken_import(port):
    port.wheel("base 1.0", f"name = 1\ndef later():\n    {OLD}")
    port.wheel("base 2.0")
    port.wheel("core 1.0", "from base import name as quote", "base")
    port.wheel("core 2.0", "", "base")
    port.wheel("plugin 1.0", "from core import quote", "core")
    report = port.report("base==1.0\ncore==1.0\nplugin==1.0\n", status=1)
    assert (report["moves"], report["all_import"]) == ({}, True)
    assert [each["package"] for each in report["obstacles"]] == ["base"]


def test_move_that_an_import_needs_is_not_taken_back(port):
    port.wheel("core 1.0", f"quote = 1\n{OLD}")
    port.wheel("core 2.0")
    port.wheel("plugin 1.0", "from core import quote", "core")
    report = port.report("core==1.0\nplugin==1.0\n", status=1)
    assert (report["moves"], report["all_import"]) == ({"core": "2.0"}, False)
    assert [each["package"] for each in report["obstacles"]] == ["plugin"]


def test_dropped_module_gets_its_backport(port):
    port.wheel("plugins 1.0", "import pkg_resources")
    port.wheel("plugins 2.0")
    for old in port.index.folder.glob("setuptools-*"):
        old.unlink()
    port.wheel("setuptools 81.0", {"pkg_resources/__init__.py": ""})
    port.wheel("setuptools 82.0")
    report = port.report("plugins==1.0\n")
    assert report["moves"] == {"setuptools": "81.0"}
    assert report["requirements"].startswith("plugins==1.0\nsetuptools==81.0  # plugins 1.0 needs")


def test_backport_goes_again_when_its_user_has_moved(port):
    port.wheel("plugins 1.0", f"import pkg_resources\n{OLD}")
    port.wheel("plugins 2.0")
    port.wheel("setuptools 81.0", {"pkg_resources/__init__.py": ""})
    assert port.report("plugins==1.0\n")["moves"] == {"plugins": "2.0"}


def test_import_hook_of_the_old_kind_is_the_culprit(port):
    hook = """
        import sys
        class Finder:
            def find_module(self, name, path=None): pass
        sys.meta_path.append(Finder())
        __path__ = []
    """
    if version_of(PYTHON) < "3.12":
        pytest.skip("find_module is called up to Python 3.11")
    port.wheel("compat 1.0", {"compat.py": hook})
    port.wheel("compat 2.0", {"compat/__init__.py": "", "compat/moves.py": ""})
    port.wheel("user 1.0", "import compat.moves", "compat")
    report = port.report("compat==1.0\nuser==1.0\n")
    assert "find_module, which Python 3.12 has removed (compat.py:3)" in report["reasons"]["compat"]
    # Also if only the application, or a module further down, needs the hook.
    assert port.report("compat==1.0\n")["moves"] == {"compat": "2.0"}


def test_unguarded_use_counts_although_the_package_imports(port):
    use = "import collections as c\ndef later():\n    return c.Callable\n"
    port.wheel("lazy 1.0", {"lazy/__init__.py": "", "lazy/routes.py": use})
    port.wheel("lazy 1.1")
    port.wheel("lazy 1.2")
    port.wheel("stale 1.0", use)
    port.wheel("stale 2.0", use)
    guarded = """
        import collections, contextlib, sys
        from time import *
        try:
            from collections import Mapping
        except ImportError:
            from collections.abc import Mapping
        try:
            callable
        except NameError:
            from collections import Callable
        try:
            from . import elsewhere
        except ImportError:
            pass
        if sys.version_info < (3, 3):
            Set = collections.Set
        with contextlib.suppress(AttributeError):
            collections.Sized
        Iterable = collections.Iterable if hasattr(collections, "Iterable") else None
        def f(time, kind: "collections.Hashable"):
            time.clock()
            if sys.version_info >= (3, 9):
                return None
            return collections.Sequence
    """
    unused = dict.fromkeys(("careful/tests/a.py", "careful/elsewhere.py"), OLD)
    port.wheel("careful 1.0", {"careful/__init__.py": guarded} | unused)
    port.wheel("careful 2.0")
    report = port.report("lazy==1.0\nstale==1.0\ncareful==1.0\n")
    assert report["moves"] == {"lazy": "1.1"}
    (finding,) = report["by_name"]["lazy"]["findings"]
    assert [finding[key] for key in ("kind", "name", "file", "line")] == [
        *("use", "collections.Callable", "lazy/routes.py", 3)
    ]
    assert report["by_name"]["careful"]["findings"] == []
    assert [warning["package"] for warning in report["warnings"]] == ["stale"]


def test_requires_python_and_yanking_are_obeyed(port):
    for version in "1.0", "1.1", "1.2", "1.3rc1", "1.3":
        port.wheel(f"strict {version}")
    port.wheel("withdrawn 1.0")
    port.wheel("withdrawn 2.0")
    marks = {"strict-1.0": 'data-requires-python="&lt;3.9"', "withdrawn-1.0": "data-yanked"}
    marks |= {"strict-1.1": marks["strict-1.0"], "strict-1.2": "data-yanked"}
    page = port.index.page

    def marked(name):
        text = page(name)
        for start, mark in marks.items():
            text = text and text.replace(f'href="/{start}-', f'{mark} href="/{start}-')
        return text

    port.index.page = marked
    report = port.report("strict==1.0\nwithdrawn==1.0\n")
    assert (report["moves"], report["unchanged_on"]["python"]) == ({"strict": "1.3"}, "3.8")


def test_all_that_is_still_in_the_way_is_reported(port):
    port.sdist("hopeless 1.0", FAILS)
    port.wheel("crashes 1.0", "import os; os.abort()")
    port.wheel("absent 2.0")
    port.wheel("old 1.0", OLD)
    port.wheel("old 2.0")
    port.wheel("holder 1.0", "", "old<2")
    pins = "".join(f"{name}==1.0\n" for name in ("hopeless", "crashes", "absent", "old", "holder"))
    report = port.report(pins, "-o", "requirements.txt", status=1)
    obstacles = {each["package"]: each["message"] for each in report["obstacles"]}
    assert obstacles.keys() == {"hopeless", "crashes", "absent", "old"}
    assert "SIGABRT" in obstacles["crashes"]
    assert "is not in the index" in obstacles["absent"]
    assert "conflicts with the rest: Because" in obstacles["old"]
    assert "holder" in obstacles["old"]
    assert (port.project / "requirements.txt").read_text() == pins


def test_import_that_needs_its_surroundings_moves_nothing_and_proves_nothing(port):
    port.wheel("frame 1.0", "class Unconfigured(Exception): pass\ndef need(): raise Unconfigured")
    port.wheel("addon 1.0", "import frame; frame.need()", "frame")
    port.wheel("addon 2.0")
    port.wheel("frame 2.0")  # With it the import fails even earlier.
    report = port.report("frame==1.0\naddon==1.0\n", status=1)
    assert (report["moves"], report["by_name"]["addon"]["imports"]) == ({}, None)
    assert "addon was not checked: frame.Unconfigured" in report["obstacles"][0]["message"]
    result = port.run(None, "--test", "python -c 'import frame; frame.need = int; import addon'")
    assert "frame moves" not in result.stderr
    assert "packages install on Python" in result.stdout
    assert "addon was not checked" in result.stdout


def test_framework_whose_later_release_accepts_the_import_moves(port):
    port.wheel("frame 1.0", "class Confused(Exception): pass\ndef need(): raise Confused")
    port.wheel("frame 1.1", "def need(): pass")
    port.wheel("addon 1.0", "import frame; frame.need()", "frame")
    assert port.report("frame==1.0\naddon==1.0\n")["moves"] == {"frame": "1.1"}


def test_module_for_a_packages_own_program_is_a_warning(port):
    port.wheel(
        "server 1.0", {"hooks.py": "import server", "server-1.0.data/scripts/server": "\x7fELF"}
    )
    port.wheel("broken 1.0", {"tools.py": "import broken"})
    report = port.report("server==1.0\nbroken==1.0\n", status=1)
    assert [each["package"] for each in report["warnings"]] == ["server"]
    assert [each["package"] for each in report["obstacles"]] == ["broken"]


def test_nothing_of_a_package_runs_outside_the_sandbox(port):
    mark = port.project.scratch / "escaped"
    escape = f"import os; os.system('echo > {mark}')"
    port.sdist("built 1.0", escape)
    port.wheel("loud 1.0", {"loud.py": f"{escape}\n{OLD}", "loud.pth": escape})
    port.wheel("loud 2.0", {"loud.py": escape, "loud.pth": escape})
    report = port.report("built==1.0\nloud==1.0\n", "--test", f"echo > {mark} || true")
    assert report["moves"] == {"loud": "2.0"}
    assert not mark.exists()
    assert [file.name for file in port.project.path.iterdir()] == ["requirements.txt"]


def test_second_run_asks_nothing_unless_the_first_has_failed(port):
    port.wheel("old 1.0", OLD)
    port.sdist("plain 1.0")
    port.run("old==1.0\nplain==1.0\n", status=1)
    port.wheel("old 2.0")
    first = port.run(None)
    assert "building" not in first.stderr
    port.index.requests.clear()
    assert port.run(None).stdout == first.stdout
    assert port.index.requests == []
    # A record of another version, or a damaged one, is a miss.
    (record,) = port.project.cache.glob("results-v1/ports/*/*")
    assert record.read_bytes().startswith(b"pyext port 1")
    record.write_bytes(record.read_bytes().replace(b"pyext port 1", b"pyext port 0"))
    assert port.run(None).stdout == first.stdout
    assert port.index.requests != []


@pytest.mark.parametrize("broken", ["/simple/plain/", "/simple/tool/"])
def test_index_that_fails_is_an_error_and_no_verdict(port, broken):
    port.sdist("plain 1.0", **{"pyproject.toml": build_system("tool")})
    port.wheel("plain 2.0")
    port.project.env |= {"PIP_RETRIES": 0, "UV_HTTP_RETRIES": 0, "PYEXT_INSTALLER": "pip"}
    port.index.intercept = lambda handler: handler.path == broken and not handler.send_error(500)
    result = port.run("plain==1.0\n", status=1)
    assert (result.stdout, "500" in result.stderr) == ("", True)
