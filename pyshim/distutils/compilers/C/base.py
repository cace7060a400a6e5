"""`CCompiler`: the steps of a build, each reached through an attribute that scripts may replace."""

from __future__ import annotations

import os
import sys

from distutils import log
from distutils._hooks import stock
from distutils.compilers import _plan
from distutils.compilers.C._file_names import FileNames
from distutils.compilers.C._settings import Settings
from distutils.compilers.errors import PlatformError
from distutils.errors import CompileError, DistutilsExecError, LinkError
from distutils.spawn import spawn as run_command
from pyext._engine import toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # An object, its source and the source's suffix.
    Unit = tuple[str, str, str]

_default_compilers = (("posix", "unix"), ("nt", "msvc"))


def _failures() -> Any:
    from distutils.compilers import _failures

    return _failures


class Compiler(Settings, FileNames):
    compiler_type: str
    description: str
    dry_run = False

    SHARED_OBJECT, SHARED_LIBRARY, EXECUTABLE = "shared_object", "shared_library", "executable"

    def __init__(
        self, verbose: Any = False, force: Any = False, *older: Any, dry_run: Any = None
    ) -> None:
        self.verbose = verbose
        self.force = _force_among(force, older, dry_run)
        Settings.__init__(self)

    def initialize(self, plat_name: str | None = None) -> None:
        """Only MSVC has anything to prepare."""

    def configure_system(self) -> None:
        """Takes the commands from Python's build configuration and the environment."""

    # Compiling

    def preprocess(
        self,
        source: Any,
        output_file: Any = None,
        macros: Any = None,
        include_dirs: Any = None,
        extra_preargs: Any = None,
        extra_postargs: Any = None,
    ) -> None:
        """Writes the preprocessed `source` to `output_file`, or to standard output."""

    def compile(
        self,
        sources: Any,
        output_dir: Any = None,
        macros: Any = None,
        include_dirs: Any = None,
        debug: Any = False,
        extra_preargs: Any = None,
        extra_postargs: Any = None,
        depends: Any = None,
    ) -> list[str]:
        """Compiles every source, and returns their objects in the same order."""
        _, objects, after, options, source_of = self._setup_compile(
            output_dir, macros, include_dirs, sources, depends, extra_postargs
        )
        common = self._get_cc_args(options, debug, extra_preargs)
        units = [(path, *source_of[path]) for path in dict.fromkeys(objects) if path in source_of]
        self._pyext_compile_units(units, common, after, options)
        return objects

    def _setup_compile(
        self, outdir: Any, macros: Any, incdirs: Any, sources: Any, depends: Any, extra: Any
    ) -> Any:
        outdir, macros, incdirs = self._fix_compile_args(outdir, macros, incdirs)
        objects = _plan.own_objects(
            self.object_filenames(sources, strip_dir=False, output_dir=outdir)
        )
        for folder in dict.fromkeys(map(os.path.dirname, objects)):
            self.mkpath(folder)
        source_of = {
            path: (name, os.path.splitext(name)[1])
            for path, name in zip(objects, sources, strict=True)
        }
        options = gen_preprocess_options(macros, incdirs)
        return macros, objects, [] if extra is None else extra, options, source_of

    def _get_cc_args(self, pp_opts: Any, debug: Any, before: Any) -> list[str]:
        return toolchain.common_compile_arguments(pp_opts, before, bool(debug))

    def _prep_compile(self, sources: Any, output_dir: Any, depends: Any = None) -> Any:
        return self.object_filenames(sources, output_dir=output_dir), {}

    def _pyext_compile_units(
        self, units: list[Unit], common: Any, after: Any, options: Any
    ) -> None:
        for unit in units:
            self._compile(*unit, common, after, options)

    def _compile(
        self, obj: str, src: Any, ext: str, cc_args: Any, extra_postargs: Any, pp_opts: Any
    ) -> None:
        """Compiles one source. It blocks, and may be called from several threads."""

    # Linking

    def _need_link(self, objects: Any, output_file: Any) -> bool:
        """Always: timestamps cannot see a changed flag or library, and the cache can."""
        return True

    def create_static_lib(
        self,
        objects: Any,
        output_libname: str,
        output_dir: Any = None,
        debug: Any = False,
        target_lang: Any = None,
    ) -> None:
        """Adds `objects` to an archive."""

    def link(
        self,
        target_desc: str,
        objects: Any,
        output_filename: Any,
        output_dir: Any = None,
        libraries: Any = None,
        library_dirs: Any = None,
        runtime_library_dirs: Any = None,
        export_symbols: Any = None,
        debug: Any = False,
        extra_preargs: Any = None,
        extra_postargs: Any = None,
        build_temp: Any = None,
        target_lang: Any = None,
    ) -> None:
        raise NotImplementedError

    # Overrides of `link` name their parameters freely, so these pass everything by position.
    # fmt: off
    def link_shared_object(
        self, objects: Any, output_filename: Any, output_dir: Any = None, libraries: Any = None,
        library_dirs: Any = None, runtime_library_dirs: Any = None, export_symbols: Any = None,
        debug: Any = False, extra_preargs: Any = None, extra_postargs: Any = None,
        build_temp: Any = None, target_lang: Any = None,
    ) -> None:
        self.link(self.SHARED_OBJECT, objects, output_filename, output_dir, libraries,
                  library_dirs, runtime_library_dirs, export_symbols, debug, extra_preargs,
                  extra_postargs, build_temp, target_lang)

    def link_shared_lib(
        self, objects: Any, output_libname: str, output_dir: Any = None, libraries: Any = None,
        library_dirs: Any = None, runtime_library_dirs: Any = None, export_symbols: Any = None,
        debug: Any = False, extra_preargs: Any = None, extra_postargs: Any = None,
        build_temp: Any = None, target_lang: Any = None,
    ) -> None:
        output = self.library_filename(output_libname, lib_type="shared")
        self.link(self.SHARED_LIBRARY, objects, output, output_dir, libraries, library_dirs,
                  runtime_library_dirs, export_symbols, debug, extra_preargs, extra_postargs,
                  build_temp, target_lang)

    def link_executable(
        self, objects: Any, output_progname: Any, output_dir: Any = None, libraries: Any = None,
        library_dirs: Any = None, runtime_library_dirs: Any = None, debug: Any = False,
        extra_preargs: Any = None, extra_postargs: Any = None, target_lang: Any = None,
    ) -> None:
        output = self.executable_filename(output_progname)
        self.link(self.EXECUTABLE, objects, output, output_dir, libraries, library_dirs,
                  runtime_library_dirs, None, debug, extra_preargs, extra_postargs, None,
                  target_lang)
    # fmt: on

    def library_dir_option(self, dir: str) -> str:
        raise NotImplementedError

    def runtime_library_dir_option(self, dir: str) -> str | list[str]:
        raise NotImplementedError

    def library_option(self, lib: str) -> str:
        raise NotImplementedError

    def find_library_file(self, dirs: Any, lib: str, debug: Any = False) -> str | None:
        raise NotImplementedError

    def has_function(
        self,
        funcname: str,
        includes: Any = None,
        include_dirs: Any = None,
        libraries: Any = None,
        library_dirs: Any = None,
    ) -> bool:
        """Whether a program that calls `funcname` links. Nothing is left in the current folder."""
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            source = os.path.join(folder, "has_function.c")
            toolchain.write_probe(
                source, toolchain.function_call_program(funcname, list(includes or ())), []
            )
            try:
                objects = self.compile([source], folder, include_dirs=include_dirs or [])
                self.link_executable(objects, "a.out", folder, libraries or [], library_dirs or [])
            except (CompileError, LinkError, TypeError):
                return False
        return True

    # Running commands

    def call(self, cmd: Any, *, env: Any = None, **kwargs: Any) -> None:
        """Runs `cmd`, and fails as `subprocess.check_call` does."""
        try:
            run_command(cmd, env=env, **kwargs)
        except DistutilsExecError as error:
            raise _failures().as_subprocess_error(error, cmd) from None

    def spawn(self, cmd: Any, *, env: Any = None, **kwargs: Any) -> None:
        """The name of `call` before setuptools 84. It fails with a DistutilsExecError."""
        try:
            self.call(cmd, env=env, **kwargs)
        except _failures().OF_A_COMMAND as error:
            raise DistutilsExecError(str(error)) from None

    def _pyext_run_step(self, command: list[str], failure: type[Exception]) -> None:
        # A script that replaces both knows of setuptools 84, and must not have its change twice.
        through_spawn = stock(self, "call") and not stock(self, "spawn")
        if through_spawn:
            _warn_of_dropped("spawn")
        try:
            (self.spawn if through_spawn else self.call)(command)
        except _failures().OF_A_COMMAND as error:
            raise _failures().of_a_step(failure, error, [command]) from None

    # Conveniences for subclasses

    def announce(self, msg: object, level: int = 1) -> None:
        log.debug("%s", msg)

    def debug_print(self, msg: object) -> None:
        if os.environ.get("DISTUTILS_DEBUG"):
            print(msg)

    def warn(self, msg: object) -> None:
        print("warning:", msg, file=sys.stderr)

    def execute(
        self, func: Callable[..., object], args: Any, msg: object = None, level: int = 1
    ) -> None:
        log.info("%s", f"{func.__name__}{args!r}" if msg is None else msg)
        func(*args)

    def move_file(self, src: Any, dst: Any) -> Any:
        from distutils.file_util import move_file

        return move_file(src, dst)

    def mkpath(self, name: Any, mode: int = 0o777) -> None:
        os.makedirs(name or os.curdir, mode, exist_ok=True)


def _warn_of_dropped(api: str) -> None:
    from pyext import _legacy

    _legacy.warn(api)


def _force_among(force: Any, older: tuple[Any, ...], dry_run: Any) -> Any:
    """Before setuptools 81, `dry_run` came before `force`."""
    if older or dry_run is not None:
        _warn_of_dropped("dry_run")
    return older[0] if older else force


def get_default_compiler(osname: str | None = None, platform: str | None = None) -> str:
    return dict(_default_compilers).get(osname or os.name, "unix")


def get_compilers() -> dict[str, type[Compiler]]:
    """Every subclass that has a `compiler_type`, scripts' own included. The last one wins."""
    from distutils.compilers.C import cygwin, msvc, unix  # noqa: F401

    found: dict[str, type[Compiler]] = {}
    unvisited = Compiler.__subclasses__()
    while unvisited:
        kind = unvisited.pop(0)
        unvisited[:0] = kind.__subclasses__()
        if name := getattr(kind, "compiler_type", None):
            found[name] = kind
    return found


def new_compiler(
    plat: str | None = None,
    compiler: Any = None,
    verbose: Any = False,
    force: Any = False,
    *older: Any,
    dry_run: Any = None,
) -> Compiler:
    known = get_compilers()
    name = get_default_compiler(plat) if compiler is None else compiler
    if name not in known:
        raise PlatformError(
            f"there is no compiler type {name!r}: choose from {', '.join(sorted(known))}"
        )
    return known[name](None, force=_force_among(force, older, dry_run))


def gen_preprocess_options(macros: Any, include_dirs: Any) -> list[str]:
    return toolchain.preprocessor_options(list(macros), list(include_dirs))


def gen_lib_options(
    compiler: Compiler, library_dirs: Any, runtime_library_dirs: Any, libraries: Any
) -> list[str]:
    options = list(map(compiler.library_dir_option, library_dirs))
    for given in map(compiler.runtime_library_dir_option, runtime_library_dirs):
        options += [given] if isinstance(given, str) else given or []
    return options + [option for name in libraries if (option := _library_argument(compiler, name))]


def _library_argument(compiler: Compiler, library: str) -> str | None:
    folder, name = os.path.split(library)
    if not folder:
        return compiler.library_option(library)
    if not (file := compiler.find_library_file([folder], name)):
        compiler.warn(f"not linking with {library!r}: {folder} has no library of that name")
    return file
