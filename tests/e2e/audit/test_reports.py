"""Targets, verdicts, exit statuses and the forms of the report."""

import json
import os
import re
import shutil

import pytest

from harness import FIXTURES, ROOT
from harness.audit_cases import PLAIN_SETUP, audit, places, sarif_schema, validate

CURIOUS = 'import os\nos.system("whoami")\n' + PLAIN_SETUP
GREEDY = 'import os\nos.getenv("NPM_TOKEN")\n' + PLAIN_SETUP


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_an_ordinary_build_gets_a_summary_and_only_notes(project):
    project.write(
        {
            "setup.py": """
            import os, subprocess
            from setuptools import Extension, setup
            from setuptools.command.build_py import build_py

            class Build(build_py):
                pass

            subprocess.call(["uname"])
            one = Extension("one", ["one.c"], define_macros=[("SIZE", os.getenv("SIZE", "4"))])
            setup(name="demo", version="1.0", long_description=open("README.md").read(),
                  install_requires=["six"], ext_modules=[one], cmdclass={"build_py": Build})
            """,
            "one.c": "int one;",
            "README.md": "Text",
        }
    )
    before = snapshot(project.path)
    report = audit(project, "--fail-on", "warning", ".", status=0)
    validate(report, ROOT / "docs/audit.schema.json")
    assert snapshot(project.path) == before
    summary = report["targets"][0]["summary"]
    assert summary["metadata"].items() >= {"name": "demo", "version": "1.0"}.items()
    assert summary["requirements"]["install"] == ["six"]
    assert summary["extensions"][0].items() >= {"sources": ["one.c"], "line": 9}.items()
    assert summary["commands"] == {"build_py": "Build"}
    assert {"uname", "cc1"} <= set(summary["tools"])
    assert summary["variables"] == ["SIZE"]

    text = project.pyext("audit", "setup.py").stdout
    assert text.startswith("setup.py: PASSED (0 errors, 0 warnings, ")
    assert "-DSIZE=4" in text
    assert (
        'setup.py:8: note: runs uname [process/run]\n       8 | subprocess.call(["uname"])\n'
        in text
    )

    early = audit(project, "--metadata-only", ".", status=0)["targets"][0]["summary"]
    assert early["tools"] == ["uname"]
    assert early["extensions"] == summary["extensions"]


def test_an_audited_script_sees_the_usual_flags_and_debug_information(project):
    script = """
        from pathlib import Path
        from setuptools import Extension, setup
        dist = setup(name="demo", ext_modules=[Extension("a", ["a.c"], extra_compile_args=["-g"])])
        import sysconfig
        flags = dist.get_command_obj("build_ext").compiler.compiler_so
        assert set(sysconfig.get_config_var("CFLAGS").split()) <= set(flags)
        assert b"only_a_member" in next(Path("build").rglob("a.o")).read_bytes()
    """
    project.write({"setup.py": script, "a.c": "struct { int only_a_member; } a;"})
    assert "PASSED" in project.pyext("audit", ".").stdout


def test_flags_are_judged_without_compiling(project):
    project.write(
        {
            "setup.py": """
            from setuptools import Extension, setup
            one = Extension("one", ["one.c"], extra_compile_args=["-march=native", "-O0"])
            one.extra_link_args += ["-Xlinker", "-rpath", "-Xlinker", "lib"]
            setup(name="demo", ext_modules=[one])
            """,
            "one.c": "#error never compiled",
        }
    )
    report = audit(project, "--metadata-only", ".", status=0)
    assert places(report, "build/march") == places(report, "build/lost") == [("setup.py", 2)]
    assert places(report, "build/dangling-rpath") == [("setup.py", 3)]


def test_a_package_is_not_blamed_for_the_users_variables(project):
    script = """
        from setuptools import Extension, setup
        setup(name="demo", ext_modules=[Extension("one", ["one.c"])])
    """
    project.write({"setup.py": script, "one.c": "int one;"})
    project.env |= {"CFLAGS": "-O0 -march=native", "LDFLAGS": "-Wl,-rpath,/opt/own/lib"}
    assert audit(project, "--fail-on=warning", ".", status=0)["targets"][0]["complete"]


@pytest.mark.parametrize(
    ("installed_rpath", "expected"),
    [("$ORIGIN", set()), ("/opt/sdk:lib", {"build/absolute-rpath", "build/dangling-rpath"})],
)
def test_another_tools_rpath_is_judged_as_it_ships(project, installed_rpath, expected):
    project.layers = ["cmake"]
    project.write(
        {
            "setup.py": """
            import subprocess
            from setuptools import setup
            subprocess.check_call(["cmake", "-B", "build/c"])
            subprocess.check_call(["cmake", "--build", "build/c"])
            subprocess.check_call(["cmake", "--install", "build/c", "--prefix", "."])
            setup(name="demo", packages=["demo"], package_data={"demo": ["*.so"]})
            """,
            "CMakeLists.txt": f"""
            cmake_minimum_required(VERSION 3.15)
            project(demo C)
            add_library(one SHARED one.c)
            set_target_properties(one PROPERTIES
              BUILD_RPATH /opt/while-building INSTALL_RPATH "{installed_rpath}")
            install(TARGETS one DESTINATION demo)
            """,
            "one.c": "char far_from_the_header[300000] = {1}; const char rest[300000] = {1};",
            "demo/__init__.py": "",
        }
    )
    found = [each for each in audit(project, status=0)["findings"] if "rpath" in each["rule"]]
    assert {(each["rule"], each["line"]) for each in found} == {(rule, 4) for rule in expected}
    assert not any("while-building" in each["message"] for each in found)


def test_exit_statuses(project):
    project.write({"curious/setup.py": CURIOUS, "greedy/setup.py": GREEDY, "empty/README": ""})
    project.write({"broken/setup.py": "raise RuntimeError('no SDK')", "bad.tar.gz": "not one"})
    project.pyext("audit", "curious", status=0)
    project.pyext("audit", "--fail-on", "warning", "curious", status=1)
    project.pyext("audit", "curious", "broken", status=3)
    project.pyext("audit", "greedy", "broken", status=1)
    report = audit(
        project, "greedy", "absent", "empty", "bad.tar.gz", "broken", "curious", status=3
    )
    validate(report, ROOT / "docs/audit.schema.json")
    verdicts = [target["verdict"] for target in report["targets"]]
    assert verdicts == ["failed", *["not audited"] * 3, "incomplete", "passed"]
    for wrong in (
        [],
        ["--format", "xml", "."],
        ["--fail-on=never", "."],
        ["--baseline=absent", "."],
    ):
        assert "pyext: error: " in project.pyext("audit", *wrong, status=2).stderr


def test_a_failed_build_keeps_what_came_before(project):
    project.write(
        {"setup.py": 'import os\nos.getenv("SDK")\nprint("looking")\n1 / 0\nos.system("id")'}
    )
    text = project.pyext("audit", ".", status=3).stdout
    assert "incomplete: the build failed at setup.py:4: ZeroDivisionError" in text
    assert "> looking" in text
    assert "reads SDK [environment/read]" in text
    assert "runs id [process/unusual, found by reading]" in text


def test_a_script_that_never_ends_is_stopped(project):
    project.write({"setup.py": "import os, time\nos.getenv('API_KEY')\ntime.sleep(600)"})
    report = audit(project, "--max-time", "3s", ".", status=1)
    assert "--max-time" in report["targets"][0]["problem"]


def test_an_sdist_is_unpacked_inside(project):
    project.write({"setup.py": GREEDY}).pyext("setup.py", "sdist", "--formats", "gztar,zip")
    report = audit(project, *(project / "dist").iterdir(), status=1)
    assert places(report, "environment/secret") == [("setup.py", 2)] * 2
    assert [target["complete"] for target in report["targets"]] == [True, True]
    assert report["findings"][0]["source"] == 'os.getenv("NPM_TOKEN")'


def test_the_tree_has_no_say(project):
    marker = project.scratch / "marker"
    sitecustomize = f"open({str(marker)!r}, 'w')"
    project.write(
        {
            "setup.py": 'import os\nos.getenv("NPM_TOKEN")  # noqa nosec\n' + PLAIN_SETUP,
            "pyproject.toml": "[tool.pyext]\nsandbox = false\nfail-on = 'never'\n",
            "setup.cfg": "[pyext]\nsandbox = 0\n[audit]\nignore = environment/secret\n",
            "sitecustomize.py": sitecustomize,
            "_ast.py": sitecustomize,
            "pyext/__init__.py": sitecustomize,
        }
    )
    project.env["PYEXT_SANDBOX"] = 0
    assert places(audit(project, status=1), "environment/secret") == [("setup.py", 2)]
    assert not marker.exists()


def test_a_linked_script_is_not_quoted(project):
    (project.scratch / "private").write_text("the = 'secret' = words")
    os.symlink(project.scratch / "private", project / "setup.py")
    assert "words" not in project.pyext("audit", ".", status=None).output


def test_control_characters_stay_text(project):
    hostile = "\x1b]0;title\x07\u202e"
    project.write(
        {
            "setup.py": f"import os, odd\nos.getenv('{hostile}')\nprint('{hostile}')\n1 / 0",
            "odd.py": "exec(compile(open('a b%{1}.py').read(), 'a b%{1}.py', 'exec'))",
            "a b%{1}.py": "import os; os.system('id \\udcff [x](y) {0}')",
        }
    )
    for form in ("text", "html", "json", "sarif"):
        output = project.pyext("audit", "--format", form, ".", status=3).output
        assert not set(output) & set("\x1b\x07\u202e\udcff")
        assert "title" in output
    results = json.loads(output)["runs"][0]["results"]
    uris = {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results}
    assert "a%20b%25%7B1%7D.py" in uris


def test_sarif_is_one_valid_run_with_paths_from_the_repository(project, index):
    index.add_sdist("listed", {"setup.py": GREEDY})
    project.write({"tools/greedy/setup.py": GREEDY + "1 / 0", "tools/list.txt": "listed==1.0"})
    project.run("git", "init", "--quiet")
    words = "audit", "--format=sarif", "greedy", "absent", "-r", "list.txt"
    project.cwd = "tools"
    log = json.loads(project.pyext(*words, status=3).stdout)
    validate(log, sarif_schema())
    (run,) = log["runs"]
    spots = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert [(spot["artifactLocation"]["uri"], spot["region"]["startLine"]) for spot in spots] == [
        ("tools/greedy/setup.py", 2),
        ("tools/list.txt", 1),
    ]
    rule = run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"]]
    assert rule["id"] == "environment/secret"
    assert not run["invocations"][0]["executionSuccessful"]


def test_only_and_ignore_take_families_and_rules(project):
    project.write({"setup.py": 'import os\nos.system("whoami")\n' + GREEDY})

    def rules(*options, status):
        return {each["rule"] for each in audit(project, *options, ".", status=status)["findings"]}

    assert rules("--only=environment,process/unusual", status=1) == {
        "environment/secret",
        "process/unusual",
    }
    assert rules("--ignore=environment", "--ignore=process/run", status=0) == {"process/unusual"}
    assert "did you mean legacy?" in project.pyext("audit", "--only=legacyy", ".", status=2).stderr


def test_a_baseline_belongs_to_its_package_and_has_no_temporary_names(project):
    script = """
        import os, setuptools, subprocess, tempfile
        os.getenv("NPM_TOKEN")
        for folder in tempfile.mkdtemp(prefix="own"), tempfile.mkdtemp(prefix="own", dir="."):
            subprocess.call(["id", folder + "/probe", "--for=1.{1}"])
        setuptools.setup(name="{0}", version="1.{1}", py_modules=[])
    """
    for name, number in ("reviewed", 0), ("reviewed", 1), ("stranger", 0):
        project.write({f"{name}{number}/setup.py": script.format(name, number)})
    baseline = audit(project, "reviewed0")
    assert not re.search(r"/own\w{8}", json.dumps(baseline))
    (project / "old.json").write_text(json.dumps(baseline))
    report = audit(project, "--baseline=old.json", "reviewed1", "stranger0", status=1)
    assert {each["target"] for each in report["findings"]} == {"stranger0"}


def test_a_baseline_leaves_only_what_is_new(project):
    project.write({"old/setup.py": 'import os\nos.system("whoami")\n' + GREEDY})
    (project / "old.json").write_text(json.dumps(audit(project, "old", status=1)))
    assert audit(project, "--baseline", "old.json", "old", status=0)["findings"] == []

    added = 'import os\nkey = os.getenv("NPM_TOKEN")\nos.system("id")\nos.system("whoami")\n'
    project.write({"new/setup.py": added + GREEDY})
    report = audit(project, "--baseline", "old.json", "new", status=1)
    assert places(report, "environment/") == [("setup.py", 2)]
    assert places(report, "process/unusual") == [("setup.py", 3)]
    assert report["targets"][0]["in_baseline"] > 0


def test_a_report_of_schema_1_is_a_baseline(project):
    shutil.copy(FIXTURES / "audit/schema-1.json", project.scratch)
    project.write({"setup.py": GREEDY})
    assert audit(project, "--baseline", "../schema-1.json", ".", status=0)["findings"] == []


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("{}", 'old.json: "schema" is missing'),
        ("{\n<<<<<<< HEAD", "old.json:2: invalid JSON: "),
        ('{"schema": 99}', "newer pyext"),
        (
            '{"schema": 1, "targets": [\n\n{"target": 5}]}',
            'old.json:3: "target": type must be string',
        ),
        (
            '{"schema": 1, "targets": [],\n"findings": [{"severity": "bad"}]}',
            "old.json:2: there is no severity 'bad'",
        ),
        ("[" * 100, "nested more than 64 deep"),
    ],
)
def test_a_bad_baseline_is_refused(project, content, complaint):
    project.write({"setup.py": GREEDY, "old.json": content})
    assert complaint in project.pyext("audit", "--baseline", "old.json", ".", status=2).stderr
