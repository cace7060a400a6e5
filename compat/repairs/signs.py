"""Describes an exception for the engine, and recognises the causes that its text does not show."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from traceback import walk_tb
from types import CodeType

from pyext import _process, _script
from pyext._engine import repairs
from pyext.repairs import functions, requirements, setuptools_names, unshipped

_PATTERNS_OF_NAMES = (
    r"module '([\w.]+)' has no attribute '(\w+)'",
    r"(?:type object )?'(\w+)'(?: object)? has no attribute '(\w+)'",
    r"No module named '([\w.]+)\.(\w+)'",
)


def _with_causes(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


def _functions_of(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _functions_of(constant)


def _execs_in_locals(code: CodeType) -> bool:
    is_function = code.co_flags & 1
    reads_back = not {"locals", "vars", "eval"}.isdisjoint(code.co_names)
    return bool(is_function and "exec" in code.co_names and reads_back)


def _missing_names(text: str) -> Iterator[str]:
    for pattern in _PATTERNS_OF_NAMES:
        yield from map(".".join, re.findall(pattern, text))
    for name, module in re.findall(r"cannot import name '(\w+)' from '([\w.]+)'", text):
        yield f"{module}.{name}"


def _place_of(error: BaseException) -> str:
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in walk_tb(error.__traceback__)
        if _script.is_users(frame) and "-packages/" not in frame.f_code.co_filename
    ]
    if isinstance(error, SyntaxError):
        places = [(error.filename or "", error.lineno or 0)]
    return "".join(f"{os.path.relpath(file or '?')}:{line}" for file, line in places[-1:])


def _broken_package(error: BaseException) -> str:
    """The one whose own code has run into a change in Python or setuptools, if any."""
    frames = walk_tb(error.__traceback__)
    packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame, _ in frames]
    others = [name for name in packages if name not in {*sys.stdlib_module_names, "pyext"}]
    is_breakage = isinstance(
        error, (ImportError, AttributeError, TypeError, SyntaxError, NameError)
    )
    return others[-1] if others and is_breakage else ""


def note(error: BaseException) -> None:
    chain = _with_causes(error)
    text = "\n".join(f"{type(each).__name__}: {each}" for each in chain)
    frames = (frame for each in chain for frame, _ in walk_tb(each.__traceback__))
    codes = [
        code for each in filter(_script.is_users, frames) for code in _functions_of(each.f_code)
    ]
    # Such code may also hand on None, or a default, and so fail anywhere later.
    is_odd_value = isinstance(chain[-1], (KeyError, NameError, TypeError, AttributeError))
    if is_odd_value and sys.version_info >= (3, 13) and any(map(_execs_in_locals, codes)):
        repairs.suggest("exec-locals", "")
    if is_odd_value and sys.version_info >= (3, 11) and any("SO" in c.co_consts for c in codes):
        repairs.suggest("config-var", "")
    for name in _missing_names(text):
        if release := functions.removal_of(name):
            repairs.suggest("removed-function", f"{name} since Python {release}")
        elif release := setuptools_names.removal_of(name):
            repairs.suggest("setuptools-names", f"{name} since {release}")
    for module in re.findall(r"No module named '(\w+)'", text):
        is_setuptools = module in _process.REPLACED
        own = [] if is_setuptools else repairs.own_requirements_for(module)
        for requirement in requirements.spelled_for(module) or own:
            repairs.suggest("requirement", requirement)
    for file in filter(None, map(unshipped.file_behind, chain)):
        repairs.suggest("unshipped-file", file)
    repairs.note_failing_tool(_broken_package(chain[-1]))
    repairs.note_exception(_place_of(error), text)
