"""A script that `pyext port` runs in the sandbox, with the Python of the packages that it checks.

    _port.py REQUEST

It imports each module in a fork of its own, and reads each package's code for names that are
missing here. The last line of its output is the answer. src/port/checking/probe.cpp has both forms.
"""

import ast
import contextlib
import functools
import hashlib
import importlib
import importlib.machinery
import json
import marshal
import os
import re
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import CodeType
from typing import IO, Any

Answer = dict[str, Any]
Use = tuple[str, int]

SECONDS_FOR_ONE = 600
#: In a condition, these show that the code knows of several Pythons, platforms or releases.
GUARD_WORDS = re.compile(
    r"version|py_?\d|python|hasattr|getattr|callable|dir\(|type_checking|mypy|__name__|platform"
    r"|sys\.modules|os\.name|win|jython|pypy|has_|have_|_[gl][te]_?\d|compat|legacy|^false$|^0$",
    re.IGNORECASE,
)
IMPORT = re.compile(r"[\n:;][ \t]*((?:from +[\w.]+ +)?import(?: *\((?:[^)#]|#.*\n)*\)| [^\n;#]*))")
#: Such as from a file for Python 2. If that matters, an import fails.
UNREADABLE = SyntaxError, ValueError, RecursionError
CATCHES = {
    "ImportError",
    "ModuleNotFoundError",
    "AttributeError",
    "NameError",
    "Exception",
    "BaseException",
}
#: The parts of distutils that running code uses. The rest serves builds, which bring their own.
RUNNING_DISTUTILS = "distutils.version", "distutils.util", "distutils.spawn"


def keep_bytecode(folder: str) -> None:
    """The venv cannot be written, and the next one will have most of the same files."""
    loader: Any = importlib.machinery.SourceFileLoader
    original = loader.source_to_code

    def source_to_code(self: object, data: Any, path: Any, *more: Any, **named: Any) -> CodeType:
        if not isinstance(data, bytes):
            return original(self, data, path, *more, **named)
        file = os.path.join(folder, hashlib.sha256(os.fsencode(path) + data).hexdigest())
        try:
            with open(file, "rb") as kept:
                return marshal.loads(kept.read())
        except (OSError, EOFError, ValueError):
            code = original(self, data, path, *more, **named)
        with open(f"{file}.{os.getpid()}", "wb") as new:
            marshal.dump(code, new)
        os.replace(new.name, file)
        return code

    loader.source_to_code = source_to_code
    sys.dont_write_bytecode = True


def old_finders() -> Iterator[tuple[str, CodeType]]:
    """The import hooks that Python no longer calls, each with the module that it is from."""
    for finder in sys.meta_path if sys.version_info >= (3, 12) else ():
        code = getattr(getattr(finder, "find_module", None), "__code__", None)
        if code and not hasattr(finder, "find_spec"):
            yield type(finder).__module__, code


def old_finder_for(name: str) -> Answer:
    """The one that would have found `name`."""
    for home, code in old_finders():
        if name.startswith(f"{home}."):
            return {"old_finder": code.co_filename, "line": code.co_firstlineno}
    return {}


def is_program(name: str) -> bool:
    """A program that embeds Python may give it a module of its own name."""
    with contextlib.suppress(OSError), open(os.path.join(sys.prefix, "bin", name), "rb") as file:
        return file.read(4) == b"\x7fELF"
    return False


def try_import(module: str) -> Answer:
    sys.argv[1:] = []
    try:
        importlib.import_module(module)
    except BaseException as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        return old_finder_for(missing or "") | {
            "error": traceback.format_exc(),
            "class_module": type(error).__module__,
            "needs_program": is_program(missing or ""),
            "is_os_error": isinstance(error, OSError),
        }
    return {"is_done": True}


@functools.cache
def first_missing(name: str) -> str:
    """The shortest start of the dotted `name` that does not exist. Empty if that is not certain."""
    found: object = None
    parts = name.split(".")
    for count, part in enumerate(parts, 1):
        start = ".".join(parts[:count])
        try:
            if count > 1 and hasattr(found, part):
                found = sys.modules.get(start) or getattr(found, part)
            else:
                found = importlib.import_module(start)
        except ModuleNotFoundError as error:
            return start if error.name and f"{start}.".startswith(f"{error.name}.") else ""
        except BaseException:
            return ""
    return ""


def truth_of(test: ast.expr) -> bool | None:
    """For a condition on nothing but `sys.version_info`."""
    allowed = ast.Compare, ast.BoolOp, ast.UnaryOp, ast.Subscript, ast.Slice, ast.Tuple
    for node in ast.walk(test):
        if isinstance(node, ast.expr) and not isinstance(node, (*allowed, ast.Constant)):
            word = getattr(node, "id", None) or getattr(node, "attr", None)
            if word not in ("sys", "version_info", "major", "minor"):
                return None
    try:
        code = compile(ast.Expression(test), "", "eval")
        return bool(eval(code, {"sys": sys, "version_info": sys.version_info}))
    except Exception:
        return None


class Reader:
    """Finds the dotted names that one file needs, where nothing guards them."""

    def __init__(self, tree: ast.Module) -> None:
        self.modules: dict[str, str] = {}  # What imports have bound.
        self.assigned: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for bound, meant, _ in self.imported(node):
                    is_ambiguous = self.modules.setdefault(bound, meant) != meant
                    self.assigned.update([bound] * is_ambiguous)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.assigned.add(ast.unparse(node))
            elif isinstance(node, ast.arg | ast.FunctionDef | ast.ClassDef):
                self.assigned.add(node.arg if isinstance(node, ast.arg) else node.name)

    @staticmethod
    def imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str, str]]:
        """The name that is bound, what it means, and what must exist."""
        for alias in node.names:
            if isinstance(node, ast.Import):
                meant = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or meant, meant, alias.name
            else:
                meant = f"{'.' * node.level}{node.module}.{alias.name}".removesuffix(".*")
                yield alias.asname or alias.name, meant, meant

    def dotted(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            above = self.dotted(node.value)
            return (
                above and ast.unparse(node) not in self.assigned and f"{above}.{node.attr}"
            ) or ""
        is_module = isinstance(node, ast.Name) and node.id not in self.assigned
        return self.modules.get(getattr(node, "id", ""), "") if is_module else ""

    def block(self, statements: list[Any], is_strict: bool) -> Iterator[Use]:
        for statement in statements:
            yield from self.uses(statement, is_strict)
            if isinstance(statement, ast.If) and self.is_guard(statement.test, False):
                leaves = isinstance(statement.body[-1], ast.Return | ast.Raise | ast.Continue)
                if leaves and truth_of(statement.test) is not False:
                    return

    @staticmethod
    def is_guard(test: ast.expr, is_strict: bool) -> bool:
        return is_strict or bool(GUARD_WORDS.search(ast.unparse(test)))

    def branches(self, node: ast.If | ast.IfExp, is_strict: bool) -> Iterator[Use]:
        truth = truth_of(node.test)
        if truth is None and self.is_guard(node.test, is_strict):
            return
        yield from self.uses(node.test, is_strict)
        for branch, is_taken in (node.body, truth is not False), (node.orelse, not truth):
            if is_taken:
                yield from self.block(branch if isinstance(branch, list) else [branch], is_strict)

    @staticmethod
    def is_caught(node: ast.Try | ast.With) -> bool:
        if isinstance(node, ast.With):
            caught = [ast.unparse(it) for it in node.items if "suppress(" in ast.unparse(it)]
        else:
            caught = [ast.unparse(it.type) if it.type else "Exception" for it in node.handlers]
        return bool(CATCHES.intersection(re.findall(r"\w+", " ".join(caught))))

    def uses(self, node: ast.AST, is_strict: bool) -> Iterator[Use]:
        """With `is_strict`, any condition counts as a guard."""
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((needed, node.lineno) for _, _, needed in self.imported(node))
        elif isinstance(node, ast.Attribute) and (name := self.dotted(node)):
            # Where the import is guarded, so presumably is this. It counts if the import works.
            root = self.modules[ast.unparse(node).partition(".")[0]]
            yield f"{root}:{name}", node.lineno
        elif isinstance(node, ast.If | ast.IfExp):
            yield from self.branches(node, is_strict)
        elif isinstance(node, ast.BoolOp) and self.is_guard(node, is_strict):
            return
        elif isinstance(node, ast.Try | ast.With) and self.is_caught(node):
            yield from self.block(getattr(node, "finalbody", []), is_strict)
        else:
            if isinstance(node, ast.Call) and (name := self.dotted(node.func)):
                yield from ((f"{name}({each.arg}=)", node.lineno) for each in node.keywords)
            for field, value in ast.iter_fields(node):
                if field not in ("annotation", "returns"):
                    children = value if isinstance(value, list) else [value]
                    yield from self.block(
                        [c for c in children if isinstance(c, ast.AST)], is_strict
                    )


def is_below(name: str, starts: Any) -> bool:
    parts = name.split(".")
    return any(".".join(parts[: count + 1]) in starts for count in range(len(parts)))


def missing_in(tree: ast.Module, removed: set[str], newer: set[str]) -> Iterator[Use]:
    reader = Reader(tree)
    for names, is_strict in (removed, False), (newer, True):
        for use, line in reader.block(tree.body, is_strict) if names else ():
            root, _, name = use.rpartition(":")
            if name.endswith(")"):
                yield from [(name, line)] * (name in names)
            elif is_below(name, names) and not (root and first_missing(root)):
                is_for_builds = name.startswith(("distutils", "setuptools"))
                if is_for_builds and not name.startswith(RUNNING_DISTUTILS):
                    continue
                # Below a module's own names, attributes may come and go while it runs.
                depth = root.count(".") + 2 if root and is_strict else None
                if missing := first_missing(".".join(name.split(".")[:depth])):
                    yield missing if is_below(missing, names) else name, line


def may_miss(code: str, removed: set[str], newer: set[str]) -> bool:
    """From the text alone. Parsing every file would take most of a check's time."""
    roots = {name.partition(".")[0] for name in removed | newer}
    names = set()
    for statement in set(IMPORT.findall("\n" + code.replace("\\\n", " "))):
        if roots.isdisjoint(re.findall(r"\w+", statement)):
            continue
        try:
            node: Any = ast.parse(statement).body[0]
        except SyntaxError:
            continue  # It is prose.
        for bound, meant, needed in Reader.imported(node):
            if meant.partition(".")[0] in roots:
                tails = re.findall(rf"{re.escape(bound)}(\.[\w.]+)", code)
                names |= {needed, *(meant + tail for tail in tails)}
    calls = [name.rstrip(")").split("(") for name in removed if name.endswith(")")]
    return any(name in names and keyword in code for name, keyword in calls) or any(
        first_missing(name) for name in names if is_below(name, removed) or is_below(name, newer)
    )


def is_optional(source: str, codes: dict[str, str]) -> bool:
    """Whether the module cannot be imported, and its package expects that."""
    module = source.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    stem = module.rpartition(".")[2]
    if "." not in module or "is_done" in try_import(module):
        return False
    for code in codes.values():
        if any(stem in re.findall(r"\w+", statement) for statement in IMPORT.findall(code)):
            with contextlib.suppress(*UNREADABLE):
                tree = ast.parse(code)
                nodes = [it for it in ast.walk(tree) if isinstance(it, ast.Import | ast.ImportFrom)]
                every = {(name, it.lineno) for it in nodes for *_, name in Reader.imported(it)}
                guarded = every.difference(Reader(tree).block(tree.body, False))
                if any(stem in name.split(".") for name, _ in guarded):
                    return True
    return False


def is_never_called(node: ast.stmt, codes: dict[str, str]) -> bool:
    """A private function that only imports, as a hint for tools that freeze programs."""
    return (
        isinstance(node, ast.FunctionDef)
        and not node.decorator_list
        and node.name.startswith("_")
        and all(isinstance(it, ast.Import | ast.ImportFrom) for it in node.body)
        and sum(code.count(node.name) for code in codes.values()) == 1
    )


def read_package(request: Answer, package: Answer) -> Answer:
    removed = {name for name in request["removed"] if not is_below(name, package["modules"])}
    newer = set(request["newer"]) - set(package["modules"])
    codes = {}
    for source in package["sources"]:
        if re.split(r"[/.]", source)[0] in sys.stdlib_module_names:
            continue  # An old backport, which Python's own module hides.
        with (
            contextlib.suppress(OSError),
            open(os.path.join(request["site"], source), "rb") as file,
        ):
            codes[source] = file.read().decode("utf-8-sig", errors="replace").replace("\r", "")
    found = {}
    for source, code in codes.items():
        with contextlib.suppress(*UNREADABLE):
            if may_miss(code, removed, newer):
                tree = ast.parse(code)
                tree.body = [it for it in tree.body if not is_never_called(it, codes)]
                found[source] = list(missing_in(tree, removed, newer))
    uses: dict[str, tuple[str, str, int]] = {}
    for source, missing in found.items():
        for name, line in missing if missing and not is_optional(source, codes) else ():
            uses.setdefault(name, (name, source, line))
    if any("def find_module" in code and "meta_path" in code for code in codes.values()):
        for module in package["modules"]:
            try_import(module)
    for _, hook in old_finders():
        name, source = (
            "MetaPathFinder.find_module",
            os.path.relpath(hook.co_filename, request["site"]),
        )
        if source in codes:
            uses.setdefault(name, (name, source, hook.co_firstlineno))
    return {"uses": list(uses.values())}


def start(task: Callable[[], Answer]) -> tuple[int, IO[str]]:
    answer = tempfile.TemporaryFile("w+")  # noqa: SIM115
    if child := os.fork():
        return child, answer
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):
            os.dup2(nowhere, descriptor)
        signal.alarm(SECONDS_FOR_ONE)
        own, dump = os.getpid(), json.dump
        try:
            result = task()
        except Exception as error:
            result = {"error": repr(error)}
        if os.getpid() == own:
            dump(result, answer)
            answer.flush()
    finally:
        os._exit(0)


def run_apart(tasks: dict[str, Callable[[], Answer]], jobs: int) -> dict[str, Answer]:
    waiting = list(tasks)
    running: dict[int, tuple[str, IO[str]]] = {}
    answers = {}
    while waiting or running:
        while waiting and len(running) < jobs:
            child, file = start(tasks[waiting[0]])
            running[child] = waiting.pop(0), file
        child, status = os.wait()
        if child in running:
            name, file = running.pop(child)
            with file:
                file.seek(0)
                code = os.waitstatus_to_exitcode(status)
                ending = signal.Signals(-code).name if code < 0 else f"an exit with status {code}"
                answers[name] = json.loads(file.read() or json.dumps({"error": ending}))
    return answers


def main(file: str) -> None:
    with open(file) as given:
        request = json.load(given)
    warnings.simplefilter("ignore")
    keep_bytecode(request["bytecode"])
    packages = request["packages"]
    modules = [module for package in packages.values() for module in package["modules"]]
    imports = {name: functools.partial(try_import, name) for name in modules}
    reads = {name: functools.partial(read_package, request, it) for name, it in packages.items()}
    answer = {
        key: run_apart(dict(tasks), request["jobs"])
        for key, tasks in (("imports", imports), ("uses", reads))
    }
    print(f"\n{json.dumps(answer)}")


if __name__ == "__main__":
    main(sys.argv[1])
