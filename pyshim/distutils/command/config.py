"""The config command. It does nothing itself: scripts use its methods to probe the system."""

from __future__ import annotations

import os

from distutils import log
from distutils.ccompiler import CCompiler, new_compiler
from distutils.command import _compiling
from distutils.core import Command
from distutils.errors import CompileError, DistutilsExecError, LinkError
from distutils.sysconfig import customize_compiler
from pyext._engine import toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

LANG_EXT = {"c": ".c", "c++": ".cxx"}
_STEM = "_configtest"


class config(Command):
    description = "probe the system before a build"

    user_options = [
        ("compiler=", None, "type of compiler"),
        ("cc=", None, "the compiler's program"),
        ("include-dirs=", "I", "more folders of headers"),
        ("define=", "D", "macros to set"),
        ("undef=", "U", "macros to unset"),
        ("libraries=", "l", "libraries to link into every probe"),
        ("library-dirs=", "L", "more folders of libraries"),
        ("noisy", None, "show each step"),
        ("dump-source", None, "show each probe's source"),
    ]

    compiler: Any
    libraries: Any

    def initialize_options(self) -> None:
        self.compiler = self.cc = self.include_dirs = self.libraries = self.library_dirs = None
        self.noisy = self.dump_source = 1
        self.temp_files: list[str] = []

    def finalize_options(self) -> None:
        self.include_dirs = _compiling.as_list(
            self.include_dirs, default=self.distribution.include_dirs
        )
        self.library_dirs = _compiling.as_list(self.library_dirs)
        self.libraries = (
            [self.libraries] if isinstance(self.libraries, str) else self.libraries or []
        )

    def run(self) -> None:
        """For subclasses."""

    def _check_compiler(self) -> None:
        if isinstance(self.compiler, CCompiler):
            return
        self.compiler = new_compiler(compiler=self.compiler, force=True)
        customize_compiler(self.compiler)
        _compiling.pass_options(self, self.compiler, _compiling.SEARCH_OPTIONS)

    def _gen_temp_sourcefile(self, body: Any, headers: Any, lang: str) -> str:
        source = _STEM + LANG_EXT[lang]
        toolchain.write_probe(source, body or "", list(headers or ()))
        return source

    def _preprocess(self, body: Any, headers: Any, include_dirs: Any, lang: str) -> tuple[str, str]:
        files = self._gen_temp_sourcefile(body, headers, lang), f"{_STEM}.i"
        self.temp_files += files
        self.compiler.preprocess(*files, include_dirs=include_dirs)
        return files

    def _compile(self, body: Any, headers: Any, include_dirs: Any, lang: str) -> tuple[str, str]:
        source = self._gen_temp_sourcefile(body, headers, lang)
        if self.dump_source:
            dump_file(source, f"probing with {source}:")
        files = source, self.compiler.object_filenames([source])[0]
        self.temp_files += files
        self.compiler.compile([source], include_dirs=include_dirs)
        return files

    def _link(
        self,
        body: Any,
        headers: Any,
        include_dirs: Any,
        libraries: Any,
        library_dirs: Any,
        lang: str,
    ) -> tuple[str, str, str]:
        source, compiled = self._compile(body, headers, include_dirs, lang)
        stem = os.path.basename(source).rpartition(".")[0]
        self.compiler.link_executable(
            [compiled], stem, libraries=libraries, library_dirs=library_dirs, target_lang=lang
        )
        self.temp_files.append(self.compiler.executable_filename(stem))
        return source, compiled, self.temp_files[-1]

    def _pyext_link_and_run(self, *probe: Any) -> None:
        # By its bare name, as setuptools does: it is found only if PATH has the current folder.
        self.spawn([self._link(*probe)[2]])

    def _clean(self, *filenames: str) -> None:
        if not filenames:
            filenames, self.temp_files = tuple(self.temp_files), []
        for file in filter(os.path.isfile, filenames):
            os.remove(file)

    def _pyext_succeeds(self, step: Callable[..., object], *probe: Any) -> bool:
        self._check_compiler()
        try:
            step(*probe)
        except (CompileError, LinkError, DistutilsExecError):
            return False
        finally:
            self._clean()
        return True

    def try_cpp(
        self, body: Any = None, headers: Any = None, include_dirs: Any = None, lang: str = "c"
    ) -> bool:
        return self._pyext_succeeds(self._preprocess, body, headers, include_dirs, lang)

    def search_cpp(
        self,
        pattern: Any,
        body: Any = None,
        headers: Any = None,
        include_dirs: Any = None,
        lang: str = "c",
    ) -> bool:
        import re

        self._check_compiler()
        try:
            with open(
                self._preprocess(body, headers, include_dirs, lang)[1], encoding="utf-8"
            ) as lines:
                return any(map(re.compile(pattern).search, lines))
        finally:
            self._clean()

    def try_compile(
        self, body: str, headers: Any = None, include_dirs: Any = None, lang: str = "c"
    ) -> bool:
        return self._pyext_succeeds(self._compile, body, headers, include_dirs, lang)

    def try_link(
        self,
        body: str,
        headers: Any = None,
        include_dirs: Any = None,
        libraries: Any = None,
        library_dirs: Any = None,
        lang: str = "c",
    ) -> bool:
        return self._pyext_succeeds(
            self._link, body, headers, include_dirs, libraries, library_dirs, lang
        )

    def try_run(
        self,
        body: str,
        headers: Any = None,
        include_dirs: Any = None,
        libraries: Any = None,
        library_dirs: Any = None,
        lang: str = "c",
    ) -> bool:
        return self._pyext_succeeds(
            self._pyext_link_and_run, body, headers, include_dirs, libraries, library_dirs, lang
        )

    def check_func(
        self,
        func: str,
        headers: Any = None,
        include_dirs: Any = None,
        libraries: Any = None,
        library_dirs: Any = None,
        decl: Any = False,
        call: Any = False,
    ) -> bool:
        body = toolchain.function_use_program(func, bool(decl), bool(call))
        return self.try_link(body, headers, include_dirs, libraries, library_dirs)

    def check_lib(
        self,
        library: str,
        library_dirs: Any = None,
        headers: Any = None,
        include_dirs: Any = None,
        other_libraries: Any = (),
    ) -> bool:
        libraries = [library, *other_libraries]
        return self.try_link(
            "int main(void) { return 0; }", headers, include_dirs, libraries, library_dirs
        )

    def check_header(
        self, header: str, include_dirs: Any = None, library_dirs: Any = None, lang: str = "c"
    ) -> bool:
        # `lang` has no effect in setuptools either, and a different answer would change builds.
        return self.try_cpp(body="\n", headers=[header], include_dirs=include_dirs)


def dump_file(filename: str, head: str | None = None) -> None:
    with open(filename, encoding="utf-8") as file:
        log.info("%s\n%s", filename if head is None else head, file.read())
