"""`pyext port --test`."""

import pytest

CALL = "import lib\ndef test_it():\n    lib.call()\nif __name__ == '__main__':\n    test_it()\n"


@pytest.fixture
def library(port):
    """Before 1.2 it fails only in a call, in a way that reading does not show."""
    for minor in range(4):
        method = "isAlive" if minor < 2 else "is_alive"
        port.wheel(f"lib 1.{minor}", f"import threading\ndef call(): threading.Thread().{method}()")


def test_failure_in_a_dependency_leads_to_another_round(port, library):
    port.project.write({"app.py": CALL})
    report = port.report("lib==1.0\n", "--test", "python app.py && touch made")
    assert (report["moves"], report["test"]["status"]) == ({"lib": "1.2"}, 0)
    assert "fails in the test with AttributeError" in report["reasons"]["lib"]
    assert not (port.project / "made").exists()


def test_pytest_can_come_for_the_test_alone(port, library):
    port.index.add_published("pytest==8.4.2", "pluggy==1.6.0", "iniconfig==2.1.0")
    port.index.add_published("pygments==2.19.2", "tomli==2.2.1", "exceptiongroup==1.2.2")
    port.project.write({"test_app.py": CALL + "def test_own():\n    assert 1 == 2\n"})
    report = port.report("lib==1.0\n", "--test", "pytest -q", "--with", "pytest", status=1)
    assert report["requirements"] == "lib==1.2\n"
    assert [(it["file"], it["line"]) for it in report["test"]["in_application"]] == [
        ("test_app.py", 7)
    ]


def test_failure_of_the_application_is_reported_as_such(port, library):
    port.project.write({"app.py": "import lib\nfrom collections import Mapping\n"})
    result = port.run("lib==1.2\n", "--test", "python app.py", status=1)
    assert (
        "the application's own code needs collections.Mapping, which Python 3.10 has removed "
        "(app.py:2)"
    ) in result.stdout
    assert "trying" not in result.stderr


def test_wrong_call_of_a_library_moves_nothing(port):
    port.wheel("lib 1.0", "def call(): raise ValueError('one wording')")
    port.wheel("lib 2.0", "def call(): raise ValueError('another')")
    port.project.write({"app.py": CALL})
    assert port.report("lib==1.0\n", "--test", "python app.py", status=1)["moves"] == {}


def test_script_of_another_python_is_refused(port, library):
    script = port.project.scratch / "tools/checker"
    script.write_text("#!/usr/bin/python3\n")
    script.chmod(0o755)
    assert "--with" in port.run("lib==1.2\n", "--test", "checker -q", status=2).stderr
