"""`--fast` precompiles the lines with which many C sources open, and changes no code by that."""

import json
import os
import re
import shutil

import pytest

from harness.c_projects import SAVED_REGISTER, values_in_wheel, write_script
from harness.compare import read_wheel

COUNT = 10
LONG = "".join(f"extern int declared_for_its_length_{n}(void);\n" for n in range(2500))
OPENING = '/* Source {n}\n */\n#define BASE 3\n#ifdef BASE\n#  include "common.h" // Why.\n#endif\n'


def declare(project, header, body="int f{n}(void) {{ return ONE + __LINE__; }}\n", start=OPENING):
    """The header has no guard, and the include path has another of its name."""
    sources = {f"src/s{n}.c": (start + body).format(n=n).encode() for n in range(COUNT)}
    calls = " + ".join(f"f{n}()" for n in range(COUNT))
    names = "".join(f"int f{n}(void);" for n in range(COUNT))
    sources["main.c"] = f"{names} int value(void) {{ return {calls}; }}\n"
    project.write(sources | {"src/common.h": LONG + header, "other/common.h": "#error wrong\n"})
    module = f"Extension('m', {list(sources)}, ['other'], extra_compile_args=['-Werror'])"
    write_script(project, f"setup(name='p', version='1', ext_modules=[{module}])")


def build(project, *options):
    """The module, and whether a header was precompiled for it."""
    for folder in ("build", "dist"):
        shutil.rmtree(project / folder, ignore_errors=True)
    trace = project.scratch / "trace.json"
    project.pyext("--fast", f"--trace={trace}", *options, "setup.py", "bdist_wheel")
    (module,) = (data for name, data in read_wheel(project.wheel()).items() if ".so" in name)
    steps = json.loads(trace.read_text())["traceEvents"]
    return module, any(step.get("cat") == "precompile" for step in steps)


@pytest.mark.usefixtures("each_gcc")
def test_the_module_is_the_same_and_follows_an_edit_of_the_header(project):
    declare(project, "enum { ONE = BASE };\n")
    module, is_precompiled = build(project)
    assert is_precompiled and values_in_wheel(project, "m") == [COUNT * (3 + 7)]
    assert build(project, "--no-pch") == (module, False)
    assert build(project, "--no-cache", "-j1") == (module, True)
    shutil.rmtree(project / "build")
    assert "0 compiled" in project.pyext("--fast", "setup.py", "bdist_wheel").stderr

    project.write({"src/common.h": LONG + "enum { ONE = BASE + 1 };\n"})
    build(project)
    assert values_in_wheel(project, "m") == [COUNT * (4 + 7)]


def test_only_the_longest_source_shows_the_headers_warnings(project):
    declare(project, '#warning "from the header"\nenum { ONE = 1 };\n')
    project.write({"src/s4.c": (project / "src/s4.c").read_bytes() + b"int longer;\n"})
    script = (project / "setup.py").read_text().replace("'-Werror'", "")
    project.write({"setup.py": script})
    printed = project.pyext("--fast", "setup.py", "bdist_wheel").stderr
    assert re.findall(r"included from src/(s\d+)\.c", printed) == ["s4"]


def test_a_mark_and_carriage_returns_change_nothing(project):
    declare(project, "enum { ONE = 1 };\n", start="\ufeff" + OPENING.replace("\n", "\r\n"))
    assert build(project)[1] and values_in_wheel(project, "m") == [COUNT * (1 + 7)]


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("#pragma pack(1)\n", "int f{n}(void) {{ return sizeof(struct {{ char a; int b; }}); }}\n"),
        ("#pragma GCC visibility push(hidden)\n", "int f{n}(void) {{ return 1; }}\n"),
        ("static const char name[] = __BASE_FILE__;\n", "int f{n}(void) {{ return name[5]; }}\n"),
        (
            '#pragma GCC diagnostic ignored "-Wunused-variable"\n',
            "int f{n}(void) {{ int unused; return 1; }}\n",
        ),
        (
            "#ifdef SEEN\n#define TWICE 1\n#endif\n#define SEEN\n",
            '#if !__INCLUDE_LEVEL__\n#include "s{n}.c"\n#ifndef TWICE\n#define TWICE 2\n#endif\n'
            "int f{n}(void) {{ return TWICE; }}\n#endif\n",
        ),
        ("", "int f{n}(void) {{ return __TIMESTAMP__[23]; }}\n"),
        (
            '#include "a/api.h"\n',
            'int early{n};\n#include "b/api.h"\nint f{n}(void) {{ return sizeof(IN_b); }}\n',
        ),
        (
            f'register long kept asm("{SAVED_REGISTER}");\n',
            "int other(void); int f{n}(void) {{ return other() + other() + other(); }}\n",
        ),
    ],
    ids=["packing", "visibility", "base-file", "diagnostic", "itself", "stamp", "once", "register"],
)
def test_what_a_precompiled_header_would_lose_is_compiled_plainly(project, header, body):
    declare(project, header, body)
    for folder in "ab":
        project.write({f"src/{folder}/api.h": '#pragma once\n#include "own.h"\n'})
        project.write({f"src/{folder}/own.h": f"extern int IN_{folder};\n"})
    for file in *project.path.glob("src/s*.c"), project / "src/a/api.h":
        os.utime(file, (1e9, 1e9))
    assert build(project)[0] == build(project, "--no-pch")[0]


def test_an_error_is_shown_once_with_its_line(project):
    declare(project, "enum { ONE = 1 };\n")
    project.write({"src/s4.c": OPENING + "int broken = ;\n"})
    printed = project.pyext("--fast", "setup.py", "build_ext", status=1).stderr
    assert printed.count("src/s4.c:7:14: error") == 1 and "opening" not in printed
