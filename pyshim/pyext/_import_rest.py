"""Reads on where an import has stopped at something that this machine lacks.

It follows only the statements that every import runs, and reports only what is certain to fail
there: a source that does not compile, and a module or name that the standard library has lost.
"""

from __future__ import annotations

import ast
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType

_LOOPS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp
_CONDITIONAL = ast.Lambda, ast.IfExp, ast.BoolOp, *_LOOPS
_OF_A_COMPARISON = ast.Compare, ast.cmpop, ast.Constant, ast.Tuple, ast.Subscript, ast.Slice


class _Failure(Exception):
    pass


def _is_of_version(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return ast.unparse(node) in ("sys.version_info", "sys.version_info.major")
    return isinstance(node, (*_OF_A_COMPARISON, ast.Load)) and all(
        map(_is_of_version, ast.iter_child_nodes(node))
    )


def _branch_taken(node: ast.If) -> list[ast.stmt]:
    if not _is_of_version(node.test):
        return []
    try:
        return node.body if eval(ast.unparse(node.test), {"sys": sys}) else node.orelse
    except (TypeError, IndexError):
        return []


def _always_run(node: ast.AST) -> Iterator[ast.AST]:
    """In their order. Annotations are left out, since they may never be evaluated."""
    yield node
    parts: list[ast.AST | None] = []
    if isinstance(node, ast.If):
        parts += _branch_taken(node)
    elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        parts += *node.decorator_list, *node.args.defaults
    elif isinstance(node, ast.AnnAssign):
        parts.append(node.value)
    elif isinstance(node, (ast.Module, ast.ClassDef, ast.Assign, ast.Expr, ast.expr, ast.keyword)):
        parts += () if isinstance(node, _CONDITIONAL) else ast.iter_child_nodes(node)
    for part in filter(None, parts):
        yield from _always_run(part)


def _bound(tree: ast.AST) -> set[str]:
    """The names that may stand for something else than the module of that name."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias) and node.asname:
            names.add(node.asname)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.update(each.name for each in node.names)
    return names


def _standard_module(name: str) -> ModuleType | None:
    """Nothing also for one that this Python was built without."""
    if name.partition(".")[0] not in sys.stdlib_module_names - {"antigravity", "idlelib"}:
        return None
    try:
        return import_module(name)
    except Exception:
        return None


class Reader:
    def __init__(self, folder: str, is_gone: Callable[[str], bool]) -> None:
        self.folder, self.is_gone = folder, is_gone
        self.entered: set[str] = set()
        #: What each package binds, which `from package import name` takes before a submodule.
        self.names: dict[str, set[str]] = {}
        self.failures: dict[str, _Failure] = {}
        #: The names that the package may have put in place by itself.
        self.supplied: set[str] = set()
        self.has_own_path = False
        #: It reads the modules that an import may or may not reach, and reports nothing.
        self.scout: Reader | None = None

    def certain_failure(self, module: str) -> str:
        """Where and why `module` cannot be imported on any machine. Empty if nothing shows it."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.enter(module)
        except _Failure as failure:
            return str(failure)
        except (RecursionError, ValueError, OSError):
            pass
        return ""

    def enter(self, module: str) -> None:
        if "." in module:
            self.enter(module.rpartition(".")[0])
        if module in self.failures:
            raise self.failures[module]
        if module in self.entered:
            return
        self.entered.add(module)
        stem = module.replace(".", "/")
        # A compiled module goes before a source of the same name.
        if any(os.path.isfile(f"{self.folder}/{stem}{each}") for each in EXTENSION_SUFFIXES):
            return
        for file in f"{stem}/__init__.py", f"{stem}.py":
            if os.path.isfile(os.path.join(self.folder, file)):
                try:
                    self._read(file)
                except _Failure as failure:
                    self.failures[module] = failure
                    raise
                return

    def _read(self, file: str) -> None:
        with open(os.path.join(self.folder, file), "rb") as source:
            code = source.read()
        try:
            tree = ast.parse(code)
        except SyntaxError as error:
            self._fail(f"{file}:{error.lineno}: SyntaxError: {error.msg}")
            return
        self._note_supplies(tree, code)
        assigned = self.names[file.removesuffix("/__init__.py").replace("/", ".")] = _bound(tree)
        imported: set[str] = set()
        for node in _always_run(tree):
            if isinstance(node, ast.Import):
                imported.update(each.name.partition(".")[0] for each in node.names)
            for problem in self._problems(node, file, imported - assigned):
                self._fail(f"{file}:{getattr(node, 'lineno', 0)}: {problem}")

    def _fail(self, reason: str) -> None:
        if self.scout is not self:
            raise _Failure(reason)

    def _note_supplies(self, tree: ast.AST, code: bytes) -> None:
        assigns_by_name = any(each in code for each in (b"setattr", b"modules", b"__dict__"))
        self.has_own_path |= b"sys.path" in code or b"meta_path" in code
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.supplied.add(node.attr)
            elif assigns_by_name and isinstance(node, ast.Constant):
                self.supplied.update([node.value] if isinstance(node.value, str) else ())

    def _problems(self, node: ast.AST, file: str, imported: set[str]) -> Iterator[str]:
        if isinstance(node, ast.Import):
            for each in node.names:
                yield from self._import(each.name)
        elif isinstance(node, ast.ImportFrom):
            above = file.split("/")[: -node.level] if node.level else []
            module = ".".join(filter(None, (*above, node.module)))
            if not module:
                return
            yield from self._import(module)
            for name in (each.name for each in node.names if each.name != "*"):
                if name not in self.names.get(module, ()):
                    self.enter(f"{module}.{name}")
                if self._lacks(module, name):
                    yield f"ImportError: cannot import name {name!r} from {module!r}"
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            if node.value.id in imported and self._lacks(node.value.id, node.attr):
                yield f"AttributeError: module {node.value.id!r} has no attribute {node.attr!r}"
        elif isinstance(node, (ast.Try, ast.If)):
            for inner in ast.walk(node):
                if isinstance(inner, (ast.Import, ast.ImportFrom)):
                    self._enter_perhaps(inner, file)

    def _enter_perhaps(self, node: ast.stmt, file: str) -> None:
        """Such a module may fail, but may as well supply what others need."""
        scout = self.scout = self.scout or Reader(self.folder, self.is_gone)
        scout.scout, scout.supplied = scout, self.supplied
        list(scout._problems(node, file, set()))
        self.has_own_path |= scout.has_own_path

    def _import(self, module: str) -> Iterator[str]:
        top = module.partition(".")[0]
        if self.is_gone(top) and top not in self.supplied and not self.has_own_path:
            yield f"ModuleNotFoundError: No module named {top!r}"
        self.enter(module)

    def _lacks(self, module: str, name: str) -> bool:
        found = _standard_module(module)
        return bool(
            found
            and name not in self.supplied
            and not hasattr(found, name)
            and not _standard_module(f"{module}.{name}")
        )
