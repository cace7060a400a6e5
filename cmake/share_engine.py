"""Joins each Python's bindings to the one shared engine, under names that nobody else has.

The engine holds a static C++ runtime, which the bindings need too. Under its usual names it could
be mixed up with the one that torch brings. So the engine exports just what the bindings use, each
symbol as `pyext.NAME`, and the bindings are rewritten to ask for that.
"""

import argparse
import subprocess
import sys
from pathlib import Path

PREFIX = "pyext."
# unwinder.cpp defines this one.
UNWINDER = "_Unwind_Resume"


def tool(compiler: str, option: str) -> str:
    return subprocess.check_output([compiler, option], text=True).strip()


def symbols(compiler: str, which: str, *files: str) -> dict[str, str]:
    """The section of each external symbol."""
    command = tool(compiler, "-print-prog-name=nm"), "--format=sysv", "--extern-only", which
    listing = subprocess.check_output([*command, *files], text=True, stderr=subprocess.DEVNULL)
    rows = (line.split("|") for line in listing.splitlines() if "|" in line)
    return {row[0].strip(): row[-1] for row in rows}


def is_engine_state(name: str, section: str) -> bool:
    is_writable = section.startswith((".bss", ".data", ".tbss", ".tdata"))
    is_constant = section.startswith((".data.rel.ro", ".data.rel.local.DW.ref"))
    return is_writable and not is_constant and "5pyext" in name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--compiler", "--script"):
        parser.add_argument(name, required=True)
    for name in ("--archives", "--bindings"):
        parser.add_argument(name, nargs="+", required=True)
    given = parser.parse_args()
    compiler = given.compiler

    runtime = tool(compiler, "-print-file-name=libstdc++.a")
    engine = symbols(compiler, "--defined-only", runtime, *given.archives)
    for name, section in symbols(compiler, "--defined-only", *given.bindings).items():
        if name in engine and is_engine_state(name, section):
            sys.exit(f"{name} is defined in a header, so the engine and the bindings would differ")

    used = sorted(symbols(compiler, "--undefined-only", *given.bindings).keys() & engine.keys())
    script = Path(given.script)
    script.write_text("".join(f'EXTERN({name}) "{PREFIX}{name}" = {name};\n' for name in used))
    new_names = script.with_suffix(".txt")
    new_names.write_text("".join(f"{name} {PREFIX}{name}\n" for name in [*used, UNWINDER]))
    rename = tool(compiler, "-print-prog-name=objcopy"), f"--redefine-syms={new_names}"
    for bindings in given.bindings:
        subprocess.run([*rename, bindings, Path(bindings).with_suffix(".renamed.o")], check=True)


if __name__ == "__main__":
    main()
