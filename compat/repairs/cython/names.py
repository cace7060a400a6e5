"""The names that Cython 3.1 and numpy 2 no longer declare."""

from __future__ import annotations

import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

_OLD_BUILTINS = {"long": "int", "unicode": "str", "basestring": "str", "unichr": "chr"}


def _declarations() -> dict[str, str]:
    """The text of each .pxd that is to come before Cython's or numpy's own."""

    def extern(*lines: str) -> str:
        return 'cdef extern from "Python.h":\n' + "".join(f"    {line}\n" for line in lines)

    def renamed(old: str, new: str, *functions: str) -> str:
        forms = (re.split(r"@(\w+)", each) for each in functions)
        return extern(*(f'{kind}{old}{name} "{new}{name}"{rest}' for kind, name, rest in forms))

    checks = "bint @Check(object)", "bint @CheckExact(object)"
    files = {
        "cpython/int.pxd": renamed(
            "PyInt_", "PyLong_", *checks, "object @FromLong(long)", "object @FromSize_t(size_t)",
            "object @FromSsize_t(Py_ssize_t)", "long @AsLong(object) except? -1",
            "Py_ssize_t @AsSsize_t(object) except? -1",
        ) + extern('long PyInt_AS_LONG "PyLong_AsLong"(object)'),
        "cpython/string.pxd": renamed("PyString_", "PyUnicode_", *checks),
        "cpython/oldbuffer.pxd": "",
        "cpython/cobject.pxd": "",
    }  # fmt: skip
    includes = Path(sys.modules["Cython"].__path__[0], "Includes")
    files = {name: text for name, text in files.items() if not (includes / name).exists()}
    if files:
        package = (includes / "cpython/__init__.pxd").read_text()
        more = "from cpython.int cimport *\nfrom cpython.string cimport *\n"
        files["cpython/__init__.pxd"] = f"{package}\n{more}"
    for folder in sys.path:
        if (numpy := Path(folder, "numpy/__init__.cython-30.pxd")).exists():
            text = numpy.read_text()
            types = {"int_t": "npy_long", "uint_t": "npy_ulong", "long_t": "npy_longlong"}
            types["ulong_t"] = "npy_ulonglong"
            gone = (name for name in types if not re.search(rf"(?m)^ctypedef \w+ +{name}$", text))
            added = "".join(f"\nctypedef {types[name]} {name}" for name in gone)
            files["numpy/__init__.pxd"] = f"{text}{added}\n"
            break
    return files


def declare(folder: str, options: Any, context: Any) -> None:
    """For one translation. The declarations are written into `folder`."""
    for name, text in _declarations().items():
        file = Path(folder, name)
        if not file.exists() or file.read_text() != text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    options.include_path = [folder, *(each for each in options.include_path if each != folder)]
    if context is not None:
        context.include_directories = [folder, *context.include_directories]
    entries = import_module("Cython.Compiler.Builtin").builtin_scope.entries
    for old, new in _OLD_BUILTINS.items():
        if new in entries:
            entries.setdefault(old, entries[new])
