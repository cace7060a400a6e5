"""SEED EDITS: edits sources and tools at random, and checks pyext's results against plain commands.

It runs under pyext, in an empty folder. A build follows every third edit on average.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

from distutils.spawn import spawn

choose = random.Random(int(sys.argv[1])).choice
SYSTEM = {
    name: shutil.which(name) for name in ("gcc", "clang", "as", "ld.bfd", "ld.gold", "ld.lld")
}
FOLDERS = [Path(name).absolute() for name in ("one", "two", "three")]
SOURCE = """
#include "n.h"
#include <sdk.h>
#ifndef W
#define W 0
#endif
int value(void) {
    return N + SDK * 10 + W * 100 + %d
#include "a.h"
#include "b.h"
    ;
}
"""
WRAPPERS = [
    'exec {compiler} "$@"',
    'exec {compiler} -DW=$(ls "$(dirname "$0")" | wc -l) "$@"',
    '[ -f "$0.conf" ] && . "$0.conf"; {compiler} $EXTRA "$@"',
    'exec {compiler} -I"$(readlink -f sdk)" -DW=${{CHOICE:-7}} "$@"',
]


def put(path, text=None, link=None, mode=0o644):
    """Replaces `path` with a file or a link, or with nothing."""
    path = Path(path)
    path.unlink(missing_ok=True)
    if link:
        path.symlink_to(link)
    elif text is not None:
        path.write_text(text)
        path.chmod(mode)


def edit_source():
    put("m.c", SOURCE % choose([0, 1000]))


def edit_header():
    name = choose(["n.h", "first/n.h", "last/n.h"])
    put(name, choose(["#define N 1", "#define N 2", *[None] * (name != "last/n.h")]))


def edit_twin():
    put("b.h", "#pragma once\n+1\n", link=choose([None, "a.h"]))
    os.utime("b.h", (1, choose([1, 5])))


def edit_sdk():
    put("sdk", link=choose(["sdk-1", "sdk-2"]))


def edit_path():
    first, second = choose(FOLDERS), choose(FOLDERS)
    os.environ["PATH"] = choose(
        [
            f"{first}:{second}:/usr/bin",
            f"/usr/bin:{first}",
            f"{first}:/usr/bin:{second}",
            "/usr/bin",
        ]
    )


def edit_compiler():
    file, compiler = choose(FOLDERS) / "cc", SYSTEM[choose(["gcc", "gcc", "clang"])]
    wrapper = "#!/bin/sh\n" + choose(WRAPPERS).format(compiler=compiler)
    put(
        file,
        **choose([{}, {"link": compiler}, {"link": compiler}, {"text": wrapper, "mode": 0o755}]),
    )


def edit_wrappers_inputs():
    put(choose(FOLDERS) / "cc.conf", choose([None, "EXTRA=-DW=3", "EXTRA=-O1"]))
    os.environ["CHOICE"] = choose("12")


def edit_linker():
    linker = SYSTEM[choose(["ld.bfd", "ld.gold"])]
    wrapper = f'#!/bin/sh\nexec {linker} -soname=$(readlink sdk) "$@"'
    forms = [
        {},
        {"link": linker},
        {"link": linker},
        {"text": wrapper, "mode": choose([0o755, 0o644])},
    ]
    put(choose(FOLDERS) / "ld", **choose(forms))


def edit_assembler():
    wrapper = f'#!/bin/sh\nexec {SYSTEM["as"]} --defsym mark=$CHOICE "$@"'
    put(
        choose(FOLDERS) / "as",
        **choose([{}, {}, {"link": SYSTEM["as"]}, {"text": wrapper, "mode": 0o755}]),
    )


def edit_flags():
    flags[:] = choose([[], [], ["-g"], ["-fuse-ld=lld"], ["-B", str(choose(FOLDERS))]])


def build(run):
    """The object and the module, or the command that failed."""
    includes = ["-Ifirst", "-Ilast", "-isystem", os.path.abspath("sdk")]
    results = []
    for argv in (
        ["cc", "-w", "-fPIC", *flags, *includes, "-c", "m.c", "-o", "m.o"],
        ["cc", "-shared", "-nostdlib", *flags, "m.o", "-o", "m.so"],
    ):
        put(argv[-1])
        try:
            run(argv)
        except Exception:
            return [*results, argv]
        results.append(Path(argv[-1]).read_bytes())
    return results


flags = []
for folder in (*FOLDERS, "first", "last", "sdk-1", "sdk-2"):
    os.mkdir(folder)
for number in "12":
    put(f"sdk-{number}/sdk.h", f"#define SDK {number}")
put("last/n.h", "#define N 1")
put("a.h", "#pragma once\n+1\n")
os.utime("a.h", (1, 1))
EDITS = [function for name, function in list(globals().items()) if name.startswith("edit_")]
for edit in EDITS:
    edit()
for number in range(int(sys.argv[2])):
    edit = choose(EDITS)
    edit()
    if choose([True, False, False]):
        assert build(spawn) == build(subprocess.check_call), f"edit {number}, {edit.__name__}"
