"""Names that have left modules of Python's library which are still there."""

from __future__ import annotations

import os
from typing import Any

from pyext.repairs import restore


def restore_configparser() -> None:
    import configparser

    def readfp(self: Any, fp: Any, filename: str | None = None) -> None:
        self.read_file(fp, filename)

    restore(configparser, SafeConfigParser=configparser.ConfigParser)
    restore(configparser.RawConfigParser, readfp=readfp)


def restore_collections() -> None:
    import collections.abc

    restore(
        collections, **{name: getattr(collections.abc, name) for name in collections.abc.__all__}
    )


def restore_ast() -> None:
    import ast

    kinds: dict[str, tuple[type, ...]] = {
        "Num": (int, float, complex),
        "Str": (str,),
        "Bytes": (bytes,),
        "NameConstant": (bool, type(None)),
        "Ellipsis": (type(...),),
    }

    class OldNode(type):
        def __instancecheck__(cls, node: object) -> bool:
            return isinstance(node, ast.Constant) and type(node.value) in kinds[cls.__name__]

        def __call__(cls, value: Any = ..., **fields: Any) -> ast.Constant:
            return ast.Constant(fields.pop("s", fields.pop("n", value)), **fields)

    def visit_constant(visitor: Any, node: ast.Constant) -> Any:
        name = next((name for name in kinds if type(node.value) in kinds[name]), "")
        return getattr(visitor, f"visit_{name}", visitor.generic_visit)(node)

    alias = property(lambda node: node.value, lambda node, value: setattr(node, "value", value))
    restore(ast, **{name: OldNode(name, (), {}) for name in kinds})
    restore(ast.Constant, s=alias, n=alias)
    restore(ast.NodeVisitor, visit_Constant=visit_constant)


def restore_inspect() -> None:
    import inspect
    from collections import namedtuple

    ArgSpec = namedtuple("ArgSpec", "args varargs keywords defaults")

    def getargspec(function: Any) -> ArgSpec:
        return ArgSpec(*inspect.getfullargspec(function)[:4])

    def formatargspec(
        args: list[str], varargs: Any = None, varkw: Any = None, defaults: Any = None, *rest: Any
    ) -> str:
        given = dict(zip(reversed(args), reversed(defaults or ()), strict=False))
        words = [f"{name}={given[name]!r}" if name in given else name for name in args]
        words += [stars + name for stars, name in (("*", varargs), ("**", varkw)) if name]
        return f"({', '.join(words)})"

    restore(inspect, ArgSpec=ArgSpec, getargspec=getargspec, formatargspec=formatargspec)


def restore_platform() -> None:
    import platform

    def linux_distribution(
        *defaults: str, full_distribution_name: bool = True, **ignored: object
    ) -> tuple[str, ...]:
        try:
            release = platform.freedesktop_os_release()
        except OSError:
            release = {}
        keys = "NAME" if full_distribution_name else "ID", "VERSION_ID", "VERSION_CODENAME"
        return tuple(release.get(key, "") for key in keys)

    def dist(*defaults: str, **ignored: object) -> tuple[str, ...]:
        return linux_distribution(full_distribution_name=False)

    restore(platform, linux_distribution=linux_distribution, dist=dist, popen=os.popen)
