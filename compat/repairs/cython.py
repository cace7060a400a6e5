"""Lets today's Cython read what was written for Cython 0.29, and replace the C that that made."""

from __future__ import annotations

import ast
import os
import re
import sys
from pathlib import Path
from typing import Any

from pyext import _attempt
from pyext._engine import repairs
from pyext.repairs import after_import

# Those that change a module's meaning, and that Cython 3 has given other defaults.
_OLD_DEFAULTS = {"legacy_implicit_noexcept": True, "c_api_binop_methods": True, "cpow": True}
_OLD_BUILTINS = {"long": "int", "unicode": "str", "basestring": "str", "unichr": "chr"}
_OVERLAY = "build/cython-declarations"
_regenerated: set[str] = set()


def _before_translation(prepare: Any) -> None:
    def patch(main: Any) -> None:
        original = main.run_pipeline

        def run_pipeline(
            source: Any, options: Any, full_module_name: Any = None, context: Any = None
        ) -> Any:
            prepare(source, options, context)
            return original(source, options, full_module_name, context)

        main.run_pipeline = run_pipeline

    after_import("Cython.Compiler.Main", patch)


def _set_old_defaults(source: str, options: Any, context: Any) -> None:
    known = sys.modules["Cython.Compiler.Options"].get_directive_defaults()
    directives = options.compiler_directives
    for name, value in _OLD_DEFAULTS.items():
        if name in known:
            directives.setdefault(name, value)
    if not (options.language_level or directives.get("language_level") or known["language_level"]):
        options.language_level = 2
        if context is not None:
            context.set_language_level(2)


def use_old_defaults() -> None:
    def force(module: Any) -> None:
        """What an earlier attempt has translated has the new defaults."""
        original = module.cythonize
        module.cythonize = lambda *given, **named: original(*given, **named | {"force": True})

    _before_translation(_set_old_defaults)
    after_import("Cython.Build.Dependencies", force)


def use_old_build_ext() -> None:
    def patch(module: Any) -> None:
        import warnings

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module.build_ext = __import__(
                "Cython.Distutils.old_build_ext", fromlist="*"
            ).old_build_ext

    # setuptools derives its own class from the one in the submodule.
    after_import("Cython.Distutils", patch)
    after_import("Cython.Distutils.build_ext", patch)
    use_old_defaults()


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
            gone = (name for name in types if not re.search(rf"(?m)^ctypedef \w+ +{name}$", text))
            added = "".join(f"\nctypedef {types[name]} {name}" for name in gone)
            files["numpy/__init__.pxd"] = f"{text}{added}\n"
            break
    return files


def declare_old_names() -> None:
    def prepare(source: str, options: Any, context: Any) -> None:
        for name, text in _declarations().items():
            file = Path(_OVERLAY, name)
            if not file.exists() or file.read_text() != text:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text)
        options.include_path = [
            _OVERLAY,
            *(each for each in options.include_path if each != _OVERLAY),
        ]
        if context is not None:
            context.include_directories = [_OVERLAY, *context.include_directories]
        entries = __import__("Cython.Compiler.Builtin", fromlist="*").builtin_scope.entries
        for old, new in _OLD_BUILTINS.items():
            if new in entries:
                entries.setdefault(old, entries[new])

    _before_translation(prepare)


def _directives_in_project(known: dict[str, Any]) -> dict[str, Any]:
    """Those that the author's own call of Cython had, as far as its scripts spell them out."""
    found = {}
    for file in [*Path().glob("*.py"), *Path().glob("Makefile")]:
        pattern = r"""(\w+)['"]?\]?\s*[:=]\s*(True|False|[23]\b|['"][\w-]+['"])"""
        for name, value in re.findall(pattern, file.read_text(errors="replace")):
            if name in known and name not in ("profile", "linetrace", "warn", "internal", "final"):
                found[name] = ast.literal_eval(value)
    return found


def regenerate(file: str, origin: Any, argv: list[str]) -> None:
    """Make the C `file` again, for the compile `argv`."""
    import Cython
    from Cython.Compiler import Main, Options

    from distutils.errors import DistutilsExecError

    if repairs.newest_python_for_cython(Cython.__version__) < sys.version_info.minor:
        if _attempt.is_isolated():
            _attempt.require(["Cython>=3.1"])
        return
    if file in _regenerated or origin.version == Cython.__version__:
        return
    _regenerated.add(file)
    directives = _directives_in_project(Options.get_directive_defaults())
    if not origin.version.startswith("0."):
        directives = {**dict.fromkeys(_OLD_DEFAULTS, False), "language_level": 3, **directives}
    code = Path(origin.source).read_text(errors="replace")
    if origin.has_true_division and not re.search(r"__future__ +import.*\bdivision", code):
        directives.setdefault("language_level", 3)
    strings = {"c_string_type": origin.string_type, "c_string_encoding": origin.string_encoding}
    directives |= {name: value for name, value in strings.items() if value}
    folders = [word[2:] for word in argv if word.startswith("-I") and "-packages" not in word]
    options = Main.CompilationOptions(
        Main.default_options,
        output_file=file,
        cplus=not file.endswith(".c"),
        include_path=[os.curdir, os.path.dirname(origin.source), *filter(os.path.isdir, folders)],
        compiler_directives=directives,
    )
    shipped = Path(file).read_bytes()
    if Main.compile_single(origin.source, options, origin.module or None).num_errors:
        # Cython has spoilt the file, and the next attempt has to recognise it.
        Path(file).write_bytes(shipped)
        raise DistutilsExecError(f"Cython {Cython.__version__} cannot translate {origin.source}")
