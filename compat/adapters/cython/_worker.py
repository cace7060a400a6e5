"""What runs in a fork: one translation, with its reads noted and its writes kept private."""

from __future__ import annotations

import builtins
import contextlib
import functools
import gc
import glob
import importlib
import io
import os
import re
import sys

from pyext.adapters.cython import _request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pyext._engine.translations import Record

# Cython imports these only when it first translates.
_LATE_MODULES = (
    "AnalysedTreeTransforms", "AutoDocTransforms", "Buffer", "FlowControl", "FusedNode",
    "MemoryView", "ModuleNode", "Optimize", "Parsing", "Pipeline", "TypeInference",
)  # fmt: skip
# Audit events by which a worker would leave a trace. It gives up instead.
_VISIBLE_EVENTS = {
    "os.chmod", "os.chown", "os.exec", "os.fork", "os.link", "os.mkdir", "os.posix_spawn",
    "os.remove", "os.rename", "os.rmdir", "os.symlink", "os.system", "os.truncate", "os.utime",
    "socket.connect", "subprocess.Popen",
}  # fmt: skip
# How Cython asks for files such as `lib.cython-30.pxd`.
_VERSIONED = ".cython-"

current: Worker | None = None


@functools.cache
def load_compiler() -> None:
    importlib.import_module("Cython.Compiler.Main")
    for name in _LATE_MODULES:
        with contextlib.suppress(ImportError):
            importlib.import_module(f"Cython.Compiler.{name}")
    # The scanner's tables are made on first use.
    importlib.import_module("Cython.Compiler.TreeFragment").parse_from_strings("empty", "pass\n")


def prepare() -> None:
    # The script's garbage may have finalizers, and a worker ends before its own matters.
    gc.freeze()
    gc.set_threshold(200_000, 50, 100)
    sys.settrace(None)
    sys.setprofile(None)
    sys.stdout = sys.stderr = io.StringIO()
    load_compiler()
    importlib.import_module("Cython.Build.Dependencies")
    sys.dont_write_bytecode = True


class Worker:
    """Ends the process once `source` is translated, or cannot be."""

    def __init__(self, source: str, record: Record) -> None:
        self.source = os.path.abspath(source)
        self.record = record
        self.is_noting = False
        self.private_file: str | None = None
        self.real_open_new_file = sys.modules["Cython.Utils"].open_new_file
        self.real_open, self.real_stat, self.real_glob = builtins.open, os.stat, glob.glob

    def run(self, reach_translation: Callable[[], object]) -> None:
        global current
        current = self
        for module, name, replacement in (
            (builtins, "open", self.open),
            (io, "open", self.open),
            (glob, "glob", self.glob),
            (os, "stat", self.stat),
            *((os, name, self.rename) for name in ("rename", "replace")),
            *((os, name, self.skip) for name in ("unlink", "remove", "mkdir")),
        ):
            setattr(module, name, replacement)
        # Cython's compiled modules hold on to the real `open`.
        for name, module in list(sys.modules.items()):
            if name.startswith("Cython.") and hasattr(module, "open_new_file"):
                vars(module)["open_new_file"] = self.open_new_file
        sys.addaudithook(self.audit)
        reach_translation()

    def translate(
        self, source: str, options: Any, name: Any, context: Any, translate: Callable[[], Any]
    ) -> Any:
        if os.path.abspath(source) != self.source:
            return sys.modules["Cython.Compiler.Main"].CompilationResult()
        self.record.begin(_request.describe(source, options, name, context))
        # What Cython remembers of the tree would be read unseen.
        sys.modules["Cython.Utils"].clear_function_caches()
        sys.stdout, sys.stderr = output, errors = io.StringIO(), io.StringIO()
        self.is_noting = True
        result = translate()
        if result.c_file and not result.num_errors:
            self.record.finish(result.c_file, output.getvalue(), errors.getvalue())
        os._exit(0)

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(args[0], int):
            if args[2] & (os.O_WRONLY | os.O_RDWR):
                if args[0] != self.private_file:
                    os._exit(1)
            elif self._is_input():
                self.record.reads(os.fsdecode(args[0]))
        elif event in ("os.listdir", "os.scandir") and self._is_input():
            self.record.lists(os.fsdecode(args[0] or "."))
        elif event in _VISIBLE_EVENTS:
            os._exit(1)

    def _is_input(self) -> bool:
        return self.is_noting and "importlib" not in sys._getframe(2).f_globals.get("__name__", "")

    def open(self, file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
        if not isinstance(file, int) and file != self.private_file:
            if "a" in mode or "+" in mode:
                os._exit(1)
            file = self.record.locate(os.fsdecode(file), "r" not in mode)
            self.private_file = file if "r" not in mode else None
        return self.real_open(file, mode, *args, **keywords)

    def open_new_file(self, path: str) -> Any:
        self.private_file = self.record.locate(path, True)
        return self.real_open_new_file(self.private_file)

    def stat(self, path: Any, **keywords: Any) -> os.stat_result:
        if self.is_noting and not isinstance(path, int):
            path = self.record.locate(os.fsdecode(path), False)
            self.record.probes(path)
        return self.real_stat(path, **keywords)

    def glob(self, pattern: Any, **keywords: Any) -> Any:
        """Notes the names that could match. The whole folder changes with every build."""
        start, is_versioned, _ = str(pattern).rpartition(_VERSIONED + "*")
        if not (self.is_noting and is_versioned):
            return self.real_glob(pattern, **keywords)
        self.record.completes(re.sub(r"\[(.)\]", r"\1", start) + _VERSIONED)
        self.is_noting = False
        try:
            return self.real_glob(pattern, **keywords)
        finally:
            self.is_noting = True

    def rename(self, old: Any, new: Any) -> None:
        if not self.record.move(old, new):
            os._exit(1)

    def skip(self, *args: Any, **keywords: Any) -> None:
        """TranslationOutput makes the folders of its outputs, and replaces old ones."""
