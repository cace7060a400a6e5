"""Help, the man page and completion come from one table."""

import re

from harness import PREFIX, ROOT


def test_man_page_has_every_option_and_command_of_help(project):
    terms = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+|[a-z][\w-]+)", project.pyext("--help").stdout)
    page = (PREFIX / "share/man/man1/pyext.1").read_text().replace("\\-", "-")
    assert {"--jobs", "--sandbox", "completion"} <= set(terms)
    assert [term for term in terms if term not in page] == []


def test_help_leads_with_examples_however_it_is_asked_for(project):
    text = project.pyext("help").stdout
    assert text == project.pyext("--help").stdout
    assert text.index("Examples:") < text.index("Commands:") < text.index("The sandbox:")
    ways = ["help build", "build --help", "--help build", "-m build -h"]
    (text,) = {project.pyext(*words.split()).stdout for words in ways}
    assert "--no-isolation" in text


def test_options_page_is_what_the_table_gives(project):
    assert (ROOT / "docs/options.md").read_text() == project.pyext("options-page").stdout


def test_bash_completes_commands_options_and_operands(project):
    script = project.pyext("completion", "bash").stdout
    ask = 'COMP_WORDS=(pyext "$@"); COMP_CWORD=$#; _pyext; echo "${COMPREPLY[*]}"'

    def complete(*words):
        return project.run("bash", "-c", script + ask, "bash", *words).stdout.split()

    assert complete("comple") == ["completion"]
    assert complete("--no-c") == ["--no-cache"]
    assert complete("completion", "z") == ["zsh"]
    assert "must be bash, zsh or fish" in project.pyext("completion", "csh", status=2).stderr


def test_doctor_reports_each_part_and_fails_without_a_compiler(project):
    report = project.pyext("doctor").stdout
    for subject in ("Python", "hosting", "C compiler", "sandbox landlock", "sandbox namespaces"):
        assert f"\n{subject} " in report
    assert str(project.cache) in report
    broken = project.pyext("doctor", env={"CC": "absent-cc"}, status=1).stdout
    assert "PROBLEM: cannot run 'absent-cc'" in broken
