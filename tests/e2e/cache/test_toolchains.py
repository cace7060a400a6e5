"""Only known compilers and linkers are cached. A wrapper always runs; its compiler is cached."""

import os
import shutil

import pytest

from harness import compare
from harness.native import (
    BUILD,
    build,
    module_file,
    needs,
    one_module,
    program,
    settle,
    source,
    steps,
    value,
)

DEFAULT = "#ifndef N\n#define N 1\n#endif"


def with_tools_first(project):
    (project.scratch / "tools").mkdir(exist_ok=True)
    return {"PATH": f"{project.scratch / 'tools'}:{project.environment()['PATH']}"}


@pytest.mark.parametrize("language", ["shell", "python", "c"])
def test_a_wrapper_always_runs_and_its_compiler_is_cached(project, language):
    one_module(project, source("N"))
    log = project.scratch / "log"
    text = {
        "shell": f'#!/bin/sh\necho >> {log}\nexec gcc -DN=$CHOICE "$@"\n',
        "python": f"""
            #!{project.python} -S
            import os, subprocess, sys
            print(file=open({str(log)!r}, "a"))
            sys.exit(subprocess.call(["gcc", "-DN=" + os.environ["CHOICE"], *sys.argv[1:]]))
        """,
        "c": f"""
            #include <stdio.h>
            #include <stdlib.h>
            #include <unistd.h>
            int main(int count, char **argv) {{
                char macro[] = {{'N', '=', *getenv("CHOICE"), 0}};
                char *words[200] = {{"/usr/bin/gcc", "-D", macro}};
                for (int index = 1; index < count; ++index) words[index + 2] = argv[index];
                system("echo >> {log}");
                return execv(words[0], words);
            }}
        """,
    }
    wrapper = project.env["CC"] = program(project, "gcc", text[language])
    if language == "c":
        project.run("gcc", wrapper.rename(project.scratch / "wrapper.c"), "-o", wrapper)
    settle(project, 1, env={"CHOICE": "1"})
    assert log.read_text() == "\n" * 4
    assert build(project, env={"CHOICE": "2"})["m.c"].why.startswith("command-changed")
    assert value(project) == 2
    project.pyext(*BUILD, env={"CHOICE": "2"})
    assert log.read_text() == "\n" * 8


def test_a_wrapper_gives_setuptools_bytes_and_is_portable(project):
    wrapper = (
        '#!/bin/sh\ngcc -DN=2 "$@" && case "$*" in *-shared*) for a; do :; done; strip "$a";; esac'
    )
    project.env["CC"] = program(project, "cc", wrapper)
    compare(one_module(project, source("N")))
    build(project, "--portable-paths")
    project.path = project.path.rename(project.scratch / "moved")
    assert build(project, "--portable-paths")["m.c"].verb == "reused"


def test_a_wrappers_link_and_its_configuration_are_followed(project):
    one_module(project, source("N + M", "#include <n.h>"))
    text = """
        #!/bin/sh
        here=$(dirname "$(readlink -f "$0")")
        exec gcc -I"$here" -DM=$(ls "$here" | wc -l)0 "$@"
    """
    for number in "12":
        project.write({f"../sdk-{number}/cc": text, f"../sdk-{number}/n.h": f"#define N {number}"})
        (project.scratch / f"sdk-{number}/cc").chmod(0o755)
    project.env["CC"] = project.scratch / "sdk/cc"
    project.run("ln", "-sfn", "sdk-1", "../sdk")
    settle(project, 21)
    project.run("ln", "-sfn", "sdk-2", "../sdk")
    settle(project, 22)
    settle(project.write({"../sdk-2/new": ""}), 32)


def test_another_compiler_comes_first_on_the_path(project):
    one_module(project, source("N", "#ifdef __clang__\n#define N 2\n#endif\n" + DEFAULT))
    project.env["CC"] = "gcc"
    settle(project, 1)
    longer_path = with_tools_first(project)
    assert build(project, env=longer_path)["m.c"].verb == "reused"
    (project.scratch / "tools/gcc").symlink_to(shutil.which("clang"))
    assert build(project, env=longer_path)["m.c"].why == "program-changed (gcc)"
    assert value(project) == 2


def test_another_linker_comes_before_the_folder_that_had_the_first(project):
    one_module(project, source("1")).env |= {"CC": "gcc", "PATH": "/usr/bin:/bin"}
    settle(project, 1)
    longer_path = with_tools_first(project)
    (project.scratch / "tools/ld").symlink_to(shutil.which("ld.gold"))
    assert build(project, env=longer_path)["m"].why == "program-changed (ld)"
    assert b"gold-version" in module_file(project).read_bytes()


@pytest.mark.parametrize("route", ["LDFLAGS", "COMPILER_PATH"])
def test_a_linker_appears_in_a_folder_that_has_left_the_path(project, route):
    tools = project.scratch / "tools"
    project.env |= {"CC": "gcc", route: f"-B {tools}" if route == "LDFLAGS" else tools}
    settle(one_module(project, source("1")), 1, env=with_tools_first(project))
    (tools / "ld").symlink_to(shutil.which("ld.gold"))
    build(project)
    assert b"gold-version" in module_file(project).read_bytes()


def test_a_script_that_poses_as_the_linker_runs_every_time(project):
    linker = program(project, "ld", '#!/bin/sh\necho >> ../log\nexec /usr/bin/ld "$@"')
    one_module(project, source("1")).env |= {"CC": "gcc", **with_tools_first(project)}
    for _ in range(2):
        assert steps(project.pyext("--explain", *BUILD))["m"].not_kept == f"wrapper ({linker})"
    assert (project.scratch / "log").read_text() == "\n\n"


@pytest.mark.parametrize(
    ("compiler", "linker"),
    [
        ("gcc", "bfd"),
        ("gcc", "gold"),
        ("gcc", "lld"),
        pytest.param("gcc", "mold", marks=needs("mold")),
        ("clang", "bfd"),
        ("clang", "lld"),
    ],
)
def test_usual_toolchains_are_known(project, compiler, linker):
    one_module(project, source("4")).env |= {"CC": compiler, "LDFLAGS": f"-fuse-ld={linker}"}
    settle(project, 4)


def test_a_plug_in_is_never_trusted(project):
    plug_in = """
        #include <stdio.h>
        struct info { unsigned api; const char *name, *version; void (*hook)(void *); };
        static void hook(void *builder) { fprintf(stderr, "release %d\\n", RELEASE); }
        struct info llvmGetPassPluginInfo(void) { return (struct info){1, "p", "1", hook}; }
    """
    one_module(project, source("1"), **{"plugin.c": plug_in})
    project.env |= {"CC": "clang", "CPPFLAGS": "-fpass-plugin=./plugin.so"}
    for release in "12":
        project.run(
            "gcc", "-shared", "-fPIC", f"-DRELEASE={release}", "plugin.c", "-o", "plugin.so"
        )
        assert f"release {release}" in project.pyext(*BUILD).stderr


def test_clang_records_the_real_output(project):
    project.env |= {"CC": "clang", "CFLAGS": "-g -grecord-gcc-switches -gz"}
    compare(one_module(project, source("1")))
    assert build(project)["m.c"].why == "unsupported (-grecord-gcc-switches)"
    settle(project, 1, env={"CC": "gcc"})


def rebuilt(project, **variables):
    return steps(project.pyext("--explain", *BUILD, env=variables))["m.c"].why != "up-to-date"


def test_a_compiler_that_cannot_be_traced_always_runs(project):
    one_module(project, source("N", '#include "n.table"'), **{"n.table": "#define N 1"})
    project.env["CC"] = program(project, "cc", '#!/bin/sh\nunset LD_PRELOAD\nexec gcc "$@"')
    assert rebuilt(project)
    assert rebuilt(project.write({"n.table": "#define N 2"}))
    assert value(project) == 2


@pytest.mark.parametrize("cause", ["flag", "clock", "wrapped flag"])
def test_what_cannot_be_cached_is_skipped_while_it_is_up_to_date(project, cause):
    clock = "const char* when = __TIME__;" * (cause == "clock")
    files = {"n.h": "#define N 1", "notes.txt": ""}
    one_module(project, source("N", f'#include "n.h"\n{clock}'), 'depends=["notes.txt"]', **files)
    is_wrapped = cause == "wrapped flag"
    wrapper = program(project, "cc", '#!/bin/sh\nexec gcc "$@"')
    project.env |= {
        "CC": wrapper if is_wrapped else "gcc",
        "CPPFLAGS": "-fstack-usage" * ("flag" in cause),
    }
    assert [rebuilt(project) for _ in range(3)] == [True, False, False]
    assert rebuilt(project.write({"n.h": "#define N 2"}))
    assert value(project) == 2
    assert not rebuilt(project)
    assert rebuilt(project.write({"notes.txt": "new"}))
    assert not rebuilt(project)
    os.remove(project / "objects/m.o")
    assert rebuilt(project)
    assert rebuilt(project, CFLAGS="-O1")
