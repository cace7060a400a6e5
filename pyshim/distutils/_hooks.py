"""Tells whether a script has a hand in some steps, or the engine may do them in bulk."""

from __future__ import annotations

_OWN_PACKAGES = ("distutils", "setuptools")


def stock(owner: object, *names: str) -> bool:
    """Whether none of these methods of an object, or functions of a module, is replaced.

    Every class counts, since pyext's own method may lead to a patched one through `super()`.
    """
    for namespace in (vars(owner), *map(vars, type(owner).__mro__)):
        for name in names:
            if name in namespace and not _is_own(namespace[name]):
                return False
    return True


def _is_own(member: object) -> bool:
    # functools.wraps copies __module__, but not the globals.
    scope = getattr(getattr(member, "__func__", member), "__globals__", None)
    return isinstance(scope, dict) and scope.get("__name__", "").partition(".")[0] in _OWN_PACKAGES
