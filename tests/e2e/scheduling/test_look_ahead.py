"""Guesses fill idle cores, and a wrong one changes no output and prints nothing."""

import os

import pytest

from harness import compare
from harness.native import (
    BUILD,
    SCRIPT_START,
    build,
    program,
    script,
    source,
    steps,
    value,
)

TWO = '[Extension(name, [name + ".c"], include_dirs=["early", "late"]) for name in "ab"]'
FOUR = '[Extension(name, [name + ".c"]) for name in "abcd"]'

# Lets the guesses for b finish, and then does ACTION.
BEFORE_B = """
    class Build(build_ext):
        def build_extension(self, extension):
            if extension.name == "b":
                wait_for_results(4)
                ACTION
            super().build_extension(extension)
"""

OWN_RUN = """
    class Build(build_ext):
        def run(self):
            from distutils import ccompiler, sysconfig
            self.compiler = ccompiler.new_compiler()
            sysconfig.customize_compiler(self.compiler)
            self.compiler.set_include_dirs(self.include_dirs)
            REST
"""


def two_modules(project, action):
    project.write(
        {
            "setup.py": script(TWO, BEFORE_B.replace("ACTION", action)),
            "a.c": source("0"),
            "b.c": source("N", '#include "n.h"\n#if N == 1\n#warning from the guess\n#endif'),
            "early/other.h": "",
            "late/n.h": "#define N 1",
        }
    )
    return project.pyext("-j3", "--explain", *BUILD)


def test_unchanged_commands_are_guessed_only_after_a_miss(project):
    hook = BEFORE_B.replace("wait_for_results(4)", "pass").replace("ACTION", "pass")
    files = {f"{name}.c": source("N", '#include "n.h"') for name in "abcd"}
    project.write({"setup.py": script(FOUR, hook), "n.h": "#define N 1", **files})
    project.pyext("-j3", *BUILD)
    wait = "wait_for_results(11)"
    project.write({"setup.py": script(FOUR, hook.replace("pass", wait, 1)), "n.h": "#define N 2"})
    result = project.pyext("-j3", "--explain", *BUILD)
    assert steps(result)["a.c"].guess == "not-started"
    assert "adopted" in [steps(result)[f"{name}.c"].guess for name in "bcd"]


def test_right_guesses_are_adopted_with_their_warnings(project):
    result = two_modules(project, "assert not glob.glob('o*/b.*'); print('now', file=sys.stderr)")
    assert [steps(result)[name].guess for name in ("b.c", "b")] == ["adopted", "adopted"]
    assert result.stderr.index("now") < result.stderr.index("from the guess")
    assert result.stderr.count("warning: #warning from the guess") == 1
    assert "2 compiled, 0 reused" in result.stderr
    assert value(project, "b") == 1


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("write('late/n.h', '#define N 2')", "outdated"),
        ("write('early/n.h', '#define N 2')", "outdated"),
        ("write('b.c', 'int value(void) { return 2; }')", "outdated"),
        ("os.remove('late/n.h'); os.mkdir('e'); write('e/n.h', '#define N 2'); "
         "os.environ['CPATH'] = 'e'", "outdated"),
        ("os.mkdir('e'); write('e/n.h', '#define N 2'); extension.include_dirs.insert(0, 'e')",
         "different-command"),
    ],
    ids=["header rewritten", "header shadowed", "source rewritten", "variable set", "flag added"],
)  # fmt: skip
def test_wrong_guess_changes_nothing_and_prints_nothing(project, action, reason):
    result = two_modules(project, action)
    assert steps(result)["b.c"].guess == reason
    assert "from the guess" not in result.output
    assert value(project, "b") == 2


def gate(project):
    """A header that holds a compiler up until it is written, or for good."""
    os.mkfifo(project / "gate.h")
    return '#include "gate.h"'


def test_failed_guess_is_silent(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                if extension.name == "b":
                    write("gate.h", "#error too early")
                    os.remove("gate.h")
                    write("gate.h", "")
                super().build_extension(extension)
    """
    files = {"a.c": source("0"), "b.c": source("2", gate(project))}
    project.write({"setup.py": script(TWO, code), **files})
    assert "error" not in project.pyext("-j3", *BUILD).output
    assert value(project, "b") == 2


@pytest.mark.parametrize(
    "change",
    [
        "extension.extra_compile_args.append('-fno-common')",
        "extension.define_macros.append(('MODULE', extension.name))",
        "self.compiler.compiler_so = [w for w in self.compiler.compiler_so if w != '-Wall']",
        "self.compiler.compiler_so[0] = 'clang'",
    ],
)
def test_later_guesses_learn_from_a_real_command(project, change):
    code = f"""
        class Build(build_ext):
            def build_extension(self, extension):
                if extension.name == "a":
                    wait_for_results(8)
                    self.wrong = set(entries())
                if extension.name == "b":
                    wait_until(lambda: sum(map(is_of_d, set(entries()) - self.wrong)))
                {change}
                super().build_extension(extension)

        def is_of_d(entry):
            return b"only-in-d.h" in open(entry, "rb").read()
    """
    project.env |= {"CC": "gcc", "CFLAGS": "-O1 -Wall"}
    project.write({"setup.py": script(FOUR, code), **{f"{n}.c": source("1") for n in "abc"}})
    project.write({"d.c": source("1", '#include "only-in-d.h"'), "only-in-d.h": ""})
    assert build(project, "-j3")["d.c"].guess == "adopted"


@pytest.mark.parametrize("options", [("-j3",), ("-j3", "--no-cache")])
def test_flags_changed_per_source_match_setuptools(project, options):
    code = """
        class Build(build_ext):
            def build_extensions(self):
                original = self.compiler._compile
                def _compile(obj, src, ext, cc_args, extra, pp_opts):
                    original(obj, src, ext, cc_args, [*extra, f"-DN={ord(src[0])}"], pp_opts)
                self.compiler._compile = _compile
                super().build_extensions()
    """
    sources = {
        f"{name}.c": source("N", "#ifndef N\n#warning guessed\n#define N 0\n#endif")
        for name in "abcd"
    }
    project.write({"setup.py": script(FOUR, code), **sources})
    assert "guessed" not in compare(project, options=options).result.output


@pytest.mark.parametrize(
    "code",
    [
        """
        class Build(build_ext):
            def build_extensions(self):
                for extension in self.extensions:
                    self.build_extension(extension)
        """,
        """
        class Build(build_ext):
            def build_extensions(self):
                original = self.compiler._compile
                self.compiler._compile = lambda *args: original(*args)
                super().build_extensions()
        """,
        """
        class Build(build_ext):
            def build_extensions(self):
                original = self.compiler.spawn
                self.compiler.spawn = lambda command, **more: original(command, **more)
                super().build_extensions()
        """,
        OWN_RUN.replace("REST", "self.build_extensions()"),
        OWN_RUN.replace("REST", "list(map(self.build_extension, self.extensions))"),
    ],
    ids=["own loop", "_compile", "spawn", "own run", "own run and loop"],
)
def test_serial_scripts_still_compile_in_parallel(project, code):
    # The first compile does not end until the second has been made ahead.
    wrapper = """
        #!/bin/sh
        echo "$*" >> ../asked
        gcc -DN=2 "$@" || exit
        case "$*" in *a.c*)
          for try in $(seq 6000); do grep -qrs only-in-b.h ../cache && break; sleep 0.01; done
        esac
    """
    project.env["CC"] = program(project, "cc", wrapper)
    files = {"a.c": source("1"), "b.c": source("N", '#include "only-in-b.h"'), "only-in-b.h": ""}
    project.write({"setup.py": script(TWO, code), **files})
    assert build(project, "-j2")["b.c"].guess == "adopted"
    assert value(project, "b") == 2
    asked = (project.scratch / "asked").read_text().splitlines()
    assert [("a." in line, " -c " in line) for line in asked] == [
        (True, True),
        (True, False),
        (False, True),
        (False, False),
    ]


def test_a_script_that_poses_as_the_assembler_never_runs_for_a_guess(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                if extension.name == "a":
                    write("gate.h", "")
                    super().build_extension(extension)
    """
    wrapper = program(project, "as", '#!/bin/sh\necho ran >> ../asked\nexec /usr/bin/as "$@"')
    project.env |= {"CC": "gcc", "CPPFLAGS": f"-B{wrapper.parent}"}
    files = {"a.c": source("1"), "b.c": source("2", gate(project))}
    project.write({"setup.py": script(TWO, code), **files})
    assert build(project, "-j3")["a.c"].not_kept == f"wrapper ({wrapper})"
    assert (project.scratch / "asked").read_text() == "ran\n"


def test_real_work_does_not_wait_for_a_guess_that_never_ends(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                if extension.name == "a":
                    self.held = open("gate.h", "w")
                    super().build_extension(extension)
    """
    files = {"a.c": source("1"), "b.c": source("2", gate(project))}
    project.write({"setup.py": script(TWO, code), **files})
    project.pyext("-j2", *BUILD, timeout=120)
    assert value(project, "a") == 1
    with pytest.raises(OSError, match="No such device"):  # Nobody is reading it any more.
        os.open(project / "gate.h", os.O_WRONLY | os.O_NONBLOCK)


def test_running_guess_is_dropped_once_its_input_has_changed(project):
    code = """
        class Build(build_ext):
            def build_extension(self, extension):
                if extension.name == "b":
                    self.held = open("gate.h", "w")
                    write("n.h", "#define N 2")
                super().build_extension(extension)
    """
    before = f'#include "n.h"\n#if N == 1\n{gate(project)}\n#endif'
    files = {"a.c": source("1"), "b.c": source("N", before), "n.h": "#define N 1"}
    project.write({"setup.py": script(TWO, code), **files})
    result = project.pyext("-j2", "--explain", *BUILD, timeout=120)
    assert steps(result)["b.c"].guess.startswith("outdated (")
    assert value(project, "b") == 2


def test_source_that_appears_later_is_guessed_then(project):
    project.write(
        {
            "late.py": SCRIPT_START
            + """
from pyext._engine import jobs
command = ["gcc", "-c", "late.c", "-o", "late.o"]
jobs.expect([[command]])
write("late.c", "int late;")
jobs.expect([[command]])
wait_for_results(1)
jobs.run(command)
"""
        }
    )
    assert steps(project.pyext("-j2", "--explain", "late.py"))["late.c"].guess == "adopted"


def test_edited_source_is_compiled_while_the_script_starts(project):
    code = """
        if os.path.exists("wait"):
            wait_for_results(4)
            exec(open("wait").read())
    """
    project.write({"setup.py": script('[Extension("m", ["m.c", "n.c"])]', code), "n.c": ""})
    build(project.write({"m.c": source("1")}), "-j2")
    found = build(project.write({"m.c": source("2"), "wait": ""}), "-j2")
    assert (found["m.c"].guess, found["n.c"].why, value(project)) == ("adopted", "cached", 2)

    overwrite = f"wait_for_results(6); write('m.c', {source('4')!r})"
    build(project.write({"m.c": source("3"), "wait": overwrite}), "-j2")
    assert value(project) == 4
