"""Makes Cython 3 give a source the meaning that Cython 0.29 gave it.

Directives restore most of that. For annotations, private names and generators there is none, so
those parts of the compiler are wrapped.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

# Each with its value in 0.29 and in 3. A script for 0.29 may change these among Cython's defaults.
_SETTABLE = {"binding": (None, True), "always_allow_keywords": (False, True)}
_SINCE_3 = {
    "legacy_implicit_noexcept": (True, False),
    "c_api_binop_methods": (True, False),
    "cpow": (True, None),
}


def _compiler(name: str) -> Any:
    return import_module(f"Cython.Compiler.{name}")


def is_installed_one_old() -> bool:
    return bool(sys.modules["Cython"].__version__.startswith("0."))


def is_on() -> bool:
    return getattr(_compiler("Options"), "pyext_reads_as_0_29", False)


def _turn(on: bool) -> None:
    """The members of that module are part of a translation's cache key."""
    _compiler("Options").pyext_reads_as_0_29 = on and not is_installed_one_old()


def directives(is_old: bool) -> dict[str, Any]:
    """The defaults in which the two differ, as far as the installed Cython has them."""
    known = _compiler("Options").get_directive_defaults()
    both = _SETTABLE | _SINCE_3
    return {name: values[not is_old] for name, values in both.items() if name in known}


def make_default() -> None:
    """Before the script can reach Cython's defaults, so that its own changes to them stand."""
    _turn(True)
    defaults = _compiler("Options").get_directive_defaults()
    defaults.update({name: old for name, (old, _) in _SETTABLE.items()})


@contextlib.contextmanager
def chosen(is_old: bool) -> Iterator[None]:
    """For a translation whose directives are all given."""
    before = is_on()
    _turn(is_old)
    _wrap_compiler()
    try:
        yield
    finally:
        _turn(before)


def prepare(options: Any, context: Any) -> None:
    if not is_on():
        return
    _wrap_compiler()
    given = options.compiler_directives
    for name, (old, _) in _SINCE_3.items():
        given.setdefault(name, old)
    options.language_level = options.language_level or given.get("language_level") or 2
    if context is not None:
        import_module("pyext.adapters.cython._contexts").complete(context)
        context.legacy_implicit_noexcept = given["legacy_implicit_noexcept"]
        context.set_language_level(options.language_level)


def _set_language_level(original: Any, context: Any, level: Any) -> None:
    """A StopIteration that is raised in a generator just ended it, at any level."""
    original(context, level)
    context.future_directives.discard(_compiler("Future").generator_stop)


def _type_of_annotation(original: Any, node: Any, env: Any, assigned_value: Any = None) -> Any:
    """A C type's name counted everywhere. `int` and generic types meant any object."""
    types, written = _compiler("PyrexTypes"), node.expr
    if node.untyped or written.is_dict_literal:
        return original(node, env, assigned_value)
    if written.is_name and not written.cython_attribute:
        default = assigned_value.infer_type(env) if assigned_value is not None else None
        if written.name in ("int", "long"):
            return [], types.py_object_type
        if written.name == "float":
            return [], None if default and default.is_pyobject else types.c_double_type
    if isinstance(written, _compiler("ExprNodes").BinopNode):
        return [], None
    with env.new_c_type_context(in_c_type_context=True):
        if written.is_subscript:
            base = written.base.analyse_as_type(env)
            if base is None or (base.is_pyobject and not base.is_extension_type):
                return [], None
        found = written.analyse_as_type(env)
    if found is not None and found.is_complex:
        found.create_declaration_utility_code(env)
    return [], found


def _inject_type(original: Any, argument: Any, env: Any) -> Any:
    """An annotated argument could be None, like any other."""
    before = argument.not_none, argument.or_none
    found = original(argument, env)
    argument.not_none, argument.or_none = before
    return found


def _private_name(original: Any, scope: Any, name: Any) -> Any:
    """Only a Python class had private names."""
    return name if scope.is_c_class_scope else original(scope, name)


def _wrap(owner: Any, name: str, replacement: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    def call(*given: Any, **named: Any) -> Any:
        return replacement(original, *given, **named) if is_on() else original(*given, **named)

    setattr(owner, name, call)


@functools.cache
def _wrap_compiler() -> None:
    if is_installed_one_old():
        return
    _wrap(_compiler("Main").Context, "set_language_level", _set_language_level)
    _wrap(_compiler("ExprNodes").AnnotationNode, "analyse_type_annotation", _type_of_annotation)
    _wrap(_compiler("Nodes").CArgDeclNode, "inject_type_from_annotations", _inject_type)
    _wrap(_compiler("Symtab").CClassScope, "mangle_class_private_name", _private_name)
    # It knew nothing of `typing` and `dataclasses`.
    _wrap(_compiler("Builtin"), "get_known_standard_library_module_scope", lambda *given: None)
