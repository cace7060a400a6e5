"""Makes shipped C again where the script does not, with the directives that this C shows."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from distutils.errors import DistutilsExecError
from pyext._engine import old_cython, repairs
from pyext.repairs.cython import dialect
from pyext.repairs.cython.trials import Known

_VALUES = {"True": True, "False": False, "None": None, "2": 2, "3": 3}
_regenerated: set[str] = set()


def _translate(file: str, origin: Any, argv: list[str], directives: dict[str, Any]) -> bytes:
    from Cython import __version__
    from Cython.Compiler import Main

    folders = [word[2:] for word in argv if word.startswith("-I") and "-packages" not in word]
    options = Main.CompilationOptions(
        Main.default_options,
        output_file=file,
        cplus=not file.endswith(".c"),
        include_path=[os.curdir, os.path.dirname(origin.source), *filter(os.path.isdir, folders)],
        compiler_directives=dict(directives),
    )
    if Main.compile_single(origin.source, options, origin.module or None).num_errors:
        raise DistutilsExecError(f"Cython {__version__} cannot translate {origin.source}")
    return Path(file).read_bytes()


def _make_like(shipped: bytes, file: str, origin: Any, argv: list[str]) -> None:
    """The C does not name its directives. Each is tried where the code differs by its effect."""
    strings = {"c_string_type": origin.string_type, "c_string_encoding": origin.string_encoding}
    directives = dialect.directives(Known.dialect == "0.29")
    directives["language_level"] = old_cython.language_level(shipped)
    directives |= {name: value for name, value in strings.items() if value}

    def translate(changes: dict[str, str]) -> bytes:
        values = {name: _VALUES[value] for name, value in changes.items()}
        return _translate(file, origin, argv, directives | values)

    first = translate({})
    suspected = old_cython.suspected_directives(shipped, first)
    suspected = {k: v for k, v in suspected.items() if directives.get(k, ...) != _VALUES[v]}
    if suspected:
        confirmed = old_cython.confirmed_directives(shipped, first, translate(suspected))
        if confirmed != suspected:
            translate(confirmed)


def regenerate(file: str, origin: Any, argv: list[str]) -> None:
    """Make the C `file` again, for the compile `argv`."""
    # A script with an optional module goes on after any error, so each cause is noted here.
    try:
        from Cython import __version__
    except ModuleNotFoundError as error:
        old_cython.note_error(file, str(error), ["requirement Cython"])
        raise
    if repairs.newest_python_for_cython(__version__) < sys.version_info.minor:
        repairs.note_failing_tool("Cython")
        return
    if file in _regenerated or origin.version == __version__:
        return
    _regenerated.add(file)
    shipped = Path(file).read_bytes()
    Known.dialect = "0.29" if origin.version.startswith("0.") else "3"
    try:
        with dialect.chosen(Known.dialect == "0.29"):
            _make_like(shipped, file, origin, argv)
    except BaseException:
        # Cython has spoilt the file, and the script may try to compile it once more.
        Path(file).write_bytes(shipped)
        raise
    finally:
        Known.dialect = ""
