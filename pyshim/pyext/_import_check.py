"""Imports the modules of a wheel, each in a fork. src/check/imports.cpp runs it in plain Python."""

from __future__ import annotations

import sys

del sys.path[: 0 if getattr(sys.flags, "safe_path", False) else 1]

# ruff: noqa: E402
import ast
import functools
import glob
import marshal
import os
import re
import runpy
import signal
import site
import tempfile
import traceback
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.util import find_spec
from typing import Any, NamedTuple

_LONGEST_SECONDS = 120
# No machine has these, unless the wheel requires a package that supplies them.
_ONCE_STANDARD = """
    __builtin__ _dummy_thread aifc anydbm asynchat asyncore audioop BaseHTTPServer binhex cgi cgitb
    chunk commands ConfigParser Cookie cookielib copy_reg cPickle crypt cStringIO distutils
    dummy_thread dummy_threading exceptions formatter htmlentitydefs HTMLParser httplib imghdr imp
    lib2to3 macpath mailcap md5 mimetools new nis nntplib ossaudiodev parser pipes pkg_resources
    Queue sets sha SimpleHTTPServer smtpd sndhdr SocketServer spwd StringIO sunau symbol telnetlib
    thread Tkinter urllib2 urlparse UserDict UserList UserString uu xdrlib xmlrpclib
""".split()  # noqa: SIM905
if sys.version_info < (3, 12):  # A new environment has setuptools.
    _ONCE_STANDARD.remove("pkg_resources")
_SUPPLIER = r"setuptools|future|standard-|legacy-cgi|zombie-imp|\w+-lts"
# Projects ship these by oversight, and their users never import them.
_INCIDENTAL = "test tests doc docs example examples benchmarks ez_setup versioneer".split()  # noqa: SIM905
_OF_THE_MACHINE = (
    r"(?i)cannot open shared object|wrong ELF class|failed to map segment"
    r"|/dev/|\bno (\w+ )?devices?\b|\b(cuda|gpu|nvidia|opencl|display|driver)\b"
)


class Outcome(NamedTuple):
    state: str
    reason: str = ""
    asked: tuple[str, ...] = ()
    loaded: tuple[str, ...] = ()


def _is_third_party(module: str, folder: str, own: set[str]) -> bool:
    top = module.partition(".")[0]
    if top in _ONCE_STANDARD and top not in own:
        return _requires(_SUPPLIER, folder)
    if top in sys.stdlib_module_names:  # Python may have been built without it.
        return module == top and top not in sys.modules
    # A namespace package is shared with other distributions.
    parent = sys.modules.get(module.rpartition(".")[0])
    return top not in own or (parent is not None and not getattr(parent, "__file__", None))


def _in(folder: str, pattern: str) -> list[str]:
    return sorted(glob.glob(pattern, root_dir=folder, recursive=True)) if folder else []


def _read(name: str) -> str:
    with open(os.path.join(sys.path[0], name), encoding="utf-8", errors="replace") as file:
        return file.read()


def _requires(pattern: str, folder: str) -> bool:
    line = rf"(?im)^Requires-Dist: *({pattern})"
    return any(re.search(line, _read(each)) for each in _in(folder, "*-info/METADATA"))


def _is_implicitly_relative(error: BaseException, folder: str) -> bool:
    """Python 2 looked beside the importing file first. No requirement can have that module."""
    if not folder or not isinstance(error, ModuleNotFoundError) or _requires("", folder):
        return False
    files = [each.filename for each in traceback.extract_tb(error.__traceback__)]
    importer = [each for each in files if not each.startswith("<")][-1]
    beside = PathFinder.find_spec(error.name or ".", [os.path.dirname(importer)])
    return (
        importer.startswith(folder) and beside is not None and beside.origin not in (None, importer)
    )


def _lacks_setting_or_tool(error: BaseException) -> bool:
    """A variable of the environment, a program, or a library that ctypes has looked for."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    raiser = frames[-1].f_globals.get("__name__") if frames else None
    if (type(error), raiser) in ((KeyError, "os"), (FileNotFoundError, "subprocess")):
        return True
    has_searched = "ctypes.util" in sys.modules and not getattr(error, "name", None)
    return has_searched and bool(re.search(r"(?i)\blibrary\b", str(error)))


def _went_without_requirement(error: BaseException, asked: list[str], folder: str) -> bool:
    """The package has caught the failed import of one, and then used what stands in for it."""
    is_of_none = isinstance(error, (AttributeError, TypeError)) and "NoneType" in str(error)
    absent = (each for each in asked if each.isidentifier() and each not in sys.modules)
    return (is_of_none or isinstance(error, NameError)) and any(
        _requires(rf"(py|python-)?{each.replace('_', '[-_.]')}\b(?!.*\bextra\b)", folder)
        for each in absent
    )


def _is_machines_fault(error: BaseException, folder: str, own: set[str]) -> bool:
    if isinstance(error, SystemExit):  # A program, which reads its arguments when imported.
        return error.code in (None, 0, 2)
    if _is_implicitly_relative(error, folder):
        return False
    if isinstance(error, (PermissionError, ConnectionError)) or _lacks_setting_or_tool(error):
        return True
    if type(error).__name__ in ("PackageNotFoundError", "DistributionNotFound"):
        return True
    if isinstance(error, (ImportError, OSError, RuntimeError)) and re.search(
        _OF_THE_MACHINE, re.sub(r"\S*\.(so|py)\b\S*|'[\w.]+'", "", str(error))
    ):
        return True
    # The release that is installed here need not be one that the package asks for.
    running = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    names = [
        each.f_globals.get("__name__") for each in running if each.f_code.co_name == "<module>"
    ]
    if isinstance(error, ImportError) and not str(error.path).startswith(folder or "\0"):
        names.append(None if "undefined symbol" in str(error) else error.name)
    elif isinstance(error, AttributeError) and isinstance(error.obj, type(sys)):
        names.append(error.obj.__name__)
    return any(name and _is_third_party(name, folder, own) for name in names)


def _judge(error: BaseException, asked: list[str], folder: str, own: set[str]) -> Outcome:
    reason = f"{type(error).__name__}: {error}"
    inside = [each for each in traceback.extract_tb(error.__traceback__) if folder in each.filename]
    if folder and inside:
        reason = f"{inside[-1].filename}:{inside[-1].lineno}: {reason}"
    reason = " ".join((reason.replace(f"{folder}/", "") if folder else reason).split())[:500]
    if _went_without_requirement(error, asked, folder):
        return Outcome("unchecked", reason)
    cause: BaseException | None = error
    for _ in range(10):
        if cause and _is_machines_fault(cause, folder, own):
            return Outcome("unchecked", reason)
        # Packages catch the failed import of a requirement, and raise with advice of their own.
        is_wrapper = isinstance(cause, (ImportError, RuntimeError, SystemExit))
        is_wrapper |= type(cause) in (Exception, OSError) or type(cause).__module__ != "builtins"
        is_wrapper = is_wrapper and not (getattr(cause, "name", None))
        cause = (cause.__cause__ or cause.__context__) if cause and is_wrapper else None
    return Outcome("refused" if isinstance(error, ImportError) else "fails", reason)


def _import_here(modules: list[str], folder: str, own: set[str]) -> Outcome:
    asked: list[str] = []

    class Watcher:
        @staticmethod
        def find_spec(name: str, *_: object) -> None:
            asked.append(name)

    sys.meta_path.insert(0, Watcher)
    try:
        for module in modules:
            import_module(module)
    except BaseException as error:
        return _judge(error, asked, folder, own)
    return Outcome(
        "works", "", tuple(asked), tuple(each for each in asked if sys.modules.get(each))
    )


def _import_in_fork(modules: list[str], folder: str, own: set[str]) -> Outcome:
    answer, name = tempfile.mkstemp(dir=os.curdir)
    os.unlink(name)
    if not (child := os.fork()):
        try:
            for stream in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            signal.alarm(_LONGEST_SECONDS)
            os.write(answer, marshal.dumps(tuple(_import_here(modules, folder, own))))
        finally:
            os._exit(0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with open(answer, "rb") as file:
        file.seek(0)
        if written := file.read():
            return Outcome(*marshal.loads(written))
    if status == -signal.SIGALRM:
        return Outcome("unchecked", f"the import took more than {_LONGEST_SECONDS} s")
    ending = f"crashes ({signal.strsignal(-status)})" if status < 0 else f"exits with {status}"
    return Outcome("fails", f"Python {ending}")


@functools.cache
def _reader_of(folder: str) -> Any:
    def is_gone(top: str) -> bool:
        is_lost = top in _ONCE_STANDARD and top not in sys.stdlib_module_names
        return is_lost and not _requires(_SUPPLIER, folder) and not find_spec(top)

    rest = runpy.run_path(os.path.join(os.path.dirname(__file__), "_import_rest.py"))
    return rest["Reader"](folder, is_gone)


def _unchecked_or_worse(outcome: Outcome, module: str, folder: str) -> Outcome:
    is_open = outcome.state == "unchecked" and folder
    if is_open and (failure := _reader_of(folder).certain_failure(module)):
        return Outcome("refused" if re.search(r": (Import|Module)", failure) else "fails", failure)
    return outcome


def _is_incidental(module: str, modules: tuple[str, ...]) -> bool:
    others = (each for each in modules if each.partition(".")[0] not in _INCIDENTAL)
    return module in _INCIDENTAL and any(others)


def import_each(folder: str, own: set[str], *modules: str) -> None:
    loaded: set[str] = set(sys.stdlib_module_names)
    packages: list[str] = []
    for module in modules:
        outcome = Outcome("works") if module in loaded else _import_in_fork([module], folder, own)
        if outcome.state in ("refused", "fails") and packages:
            # Nobody imports it by itself, and it may count on what its package has done before.
            again = _import_in_fork([*packages, module], folder, own)
            outcome = again if again.state == "works" else outcome
        outcome = _unchecked_or_worse(outcome, module, folder)
        if outcome.state != "works" and _is_incidental(module, modules):
            outcome = Outcome("unchecked", outcome.reason)
        if outcome.state == "works" and "." not in module:
            packages.append(module)
        loaded.update(outcome.loaded)
        print(module, outcome.state, outcome.reason, sep="\t")


def _guards_of(node: ast.AST, name: str, is_guarded: bool = False) -> Iterator[bool]:
    """For each import of a module with this last `name`: whether its failure is caught."""
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        names = [getattr(node, "module", None) or "", *(each.name for each in node.names)]
        if name in (each.rpartition(".")[2] for each in names):
            yield is_guarded
    catches = isinstance(node, ast.Try) and any(
        not any(isinstance(each, ast.Raise) for each in ast.walk(handler))
        for handler in node.handlers
    )
    for child in ast.iter_child_nodes(node):
        yield from _guards_of(child, name, is_guarded or catches)


def is_spare(folder: str, own: set[str], module: str) -> bool:
    users: dict[str, list[bool]] = {}
    last = module.rpartition(".")[2]
    for file in _in(folder, "**/*.py"):
        try:
            source = _read(file).removeprefix("\ufeff")
            guards = list(_guards_of(ast.parse(source), last)) if last in source else []
        except (SyntaxError, ValueError):
            continue
        if guards:
            users[file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")] = guards
    tops = sorted({each.partition(".")[0] for each in (module, *users)} - {module})
    outcome = _import_in_fork(tops, folder, own)
    if outcome.state == "works" and module not in outcome.asked:
        outcome = _import_in_fork(list(users), folder, own)
    if outcome.state == "unchecked":
        return bool(users) and all(map(all, users.values()))
    return outcome.state == "works" and module in outcome.asked


def main(task: str, folder: str, *names: str) -> None:
    sys.argv[1:] = []
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    if task == "unpack":
        import zipfile

        zipfile.ZipFile(names[0]).extractall(folder)
        print(*EXTENSION_SUFFIXES)
        return
    if folder:
        sys.path.insert(0, folder)
        site.addsitedir(folder)
    own = {each.partition(".")[0] for each in (*names, *_in(folder, "*"))}
    if task == "spare":
        print(is_spare(folder, own, *names))
    else:
        import_each(folder, own, *names)


if __name__ == "__main__":
    main(*sys.argv[1:])
