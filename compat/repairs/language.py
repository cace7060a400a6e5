"""Built-in functions, patterns and variables that behave differently than they did."""

from __future__ import annotations

import builtins
import io
import re
import sys
from types import FrameType
from typing import Any

from pyext.repairs import after_import


def share_locals() -> None:
    """Before PEP 667, each function call had one dictionary for `locals()`, `exec` and `eval`."""
    real_vars = builtins.vars
    shared: dict[FrameType, dict[str, Any]] = {}

    def locals_of(frame: FrameType, may_change: bool = False) -> Any:
        if not frame.f_code.co_flags & 1:
            return frame.f_locals
        namespace = shared.setdefault(frame, {}) if may_change else shared.get(frame, {})
        namespace.update(frame.f_locals)
        return namespace

    def in_callers_namespace(run: Any) -> Any:
        def call(source: Any, /, globals: Any = None, locals: Any = None, **more: Any) -> Any:
            if globals is None:
                caller = sys._getframe(1)
                globals = caller.f_globals
                locals = locals_of(caller, may_change=True) if locals is None else locals
            # Compiled here, the text would inherit this module's `from __future__`.
            if isinstance(source, (str, bytes)):
                text = source.strip() if run.__name__ == "eval" else source
                source = compile(text, "<string>", run.__name__, dont_inherit=True)
            return run(source, globals, locals, **more)

        return call

    def frame_locals(*owner: object) -> Any:
        return real_vars(*owner) if owner else locals_of(sys._getframe(1))

    replacements = {
        name: in_callers_namespace(getattr(builtins, name)) for name in ("exec", "eval")
    }
    real_vars(builtins).update(replacements, locals=frame_locals, vars=frame_locals)


def _as_accepted_now(pattern: Any, error: re.error) -> Any:
    text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
    at = error.pos or 0
    if error.msg.startswith("global flags"):
        end = text.index(")", at) + 1
        text = text[at:end] + text[:at] + text[end:]
    elif error.msg.startswith("bad escape \\"):
        text = text[:at] + text[at + 1 :]
    else:
        raise error
    return text.encode("latin-1") if isinstance(pattern, bytes) else text


def relax_patterns() -> None:
    real_compile = vars(re)["_compile"]

    def lenient_compile(pattern: Any, flags: int) -> Any:
        flags &= ~re.LOCALE if isinstance(pattern, str) else ~0
        while True:
            try:
                return real_compile(pattern, flags)
            except re.error as error:
                pattern = _as_accepted_now(pattern, error)

    def keeping_unknown_escapes(substitute: Any) -> Any:
        def call(pattern: Any, repl: Any, *rest: Any, **more: Any) -> Any:
            if isinstance(repl, str):
                pieces = re.findall(r"(?s)\\.|.", repl)
                is_unknown = re.compile(r"\\(?![abfgnrtv])[A-Za-z]").match
                repl = "".join("\\" + each if is_unknown(each) else each for each in pieces)
            return substitute(pattern, repl, *rest, **more)

        return call

    templates = {name: keeping_unknown_escapes(getattr(re, name)) for name in ("sub", "subn")}
    vars(re).update(templates, _compile=lenient_compile)


def accept_universal_newlines() -> None:
    class Open:
        """Like the built-in function, it does not become a method when a class keeps it."""

        def __call__(self, file: Any, mode: str = "r", *rest: Any, **more: Any) -> Any:
            if "U" in mode:
                mode = "r" + mode.replace("U", "").replace("r", "")
            return real_open(file, mode, *rest, **more)

    real_open = builtins.open
    vars(builtins)["open"] = vars(io)["open"] = Open()


def restore_so() -> None:
    def add(sysconfig: Any) -> None:
        variables = sysconfig.get_config_vars()
        variables.setdefault("SO", variables["EXT_SUFFIX"])

    after_import("sysconfig", add)
    after_import("distutils.sysconfig", add)
