"""[tool.pyext] in pyproject.toml gives a project's own settings."""

import pytest

HOOK = "import pyext.build_meta as backend; backend.build_wheel('dist', {})"


def with_table(project, lines):
    project.use_fixture("hello").write({"pyproject.toml": f"[tool.pyext]\n{lines}\n".encode()})
    return project


@pytest.mark.parametrize(
    "command",
    [("setup.py", "bdist_wheel"), ("build", "--wheel"), ("--sandbox", "setup.py", "bdist_wheel")],
    ids=["script", "build", "sandbox"],
)
def test_the_table_applies(project, command):
    assert "explain: compiled" in with_table(project, "explain = true").pyext(*command).stderr


def test_it_applies_to_a_packed_sdist(project):
    with_table(project, "explain = true").pyext("setup.py", "sdist")
    assert "explain: compiled" in project.pyext("build", "dist/hello-1.0.tar.gz").stderr


def test_it_applies_to_a_hook(project):
    with_table(project, "explain = true").write({"hook.py": HOOK})
    assert "explain: compiled" in project.pyext("hook.py").stderr


def test_a_variable_wins_over_the_table_and_a_flag_over_both(project):
    with_table(project, 'trace = "table.json"')
    variable = {"PYEXT_TRACE": "variable.json"}
    project.pyext("--trace=flag.json", "setup.py", "build", env=variable)
    assert [file.name for file in project.path.glob("*.json")] == ["flag.json"]
    project.pyext("setup.py", "build", "--force", env=variable)
    assert (project / "variable.json").exists() and not (project / "table.json").exists()


def test_a_path_is_relative_to_the_project(project):
    with_table(project, 'compile-commands = "commands.json"').cwd = ".."
    project.pyext("build", "--wheel", "project")
    assert "native.c" in (project / "commands.json").read_text()


def test_a_byte_order_mark_and_crlf_change_nothing(project):
    table = b"\xef\xbb\xbf[tool.pyext]\r\nexplain = true\r\n"
    project.use_fixture("hello").write({"pyproject.toml": table})
    assert "explain: compiled" in project.pyext("setup.py", "build").stderr


@pytest.mark.parametrize(
    "line, message",
    [
        ("job = 2", "tool.pyext.job is an unknown key\n  hint: did you mean jobs?"),
        ("no_pch = true", "tool.pyext.no_pch is an unknown key\n  hint: did you mean no-pch?"),
        ("jobs = 0", "tool.pyext.jobs must be a whole number, 1 or more, not '0'"),
        ("fast = [1]", "tool.pyext.fast must be true or false"),
        ("release = 1", "tool.pyext.release must be a table"),
        ('cache-dir = "x"', "tool.pyext.cache-dir cannot be set by a project"),
        ("allow-network = true", "tool.pyext.allow-network cannot be set by a project"),
    ],
)
def test_a_mistake_is_an_error(project, line, message):
    result = with_table(project, line).pyext("setup.py", "bdist_wheel", status=2)
    assert "pyproject.toml:2: " + message in result.stderr


def test_an_audit_ignores_the_table(project):
    result = with_table(project, "job = 2").pyext("audit", ".")
    assert "tool.pyext" not in result.output
