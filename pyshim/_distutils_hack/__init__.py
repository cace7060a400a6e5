"""How scripts ask for setuptools' own distutils. Under pyext there is no other."""

from __future__ import annotations

from contextlib import nullcontext as shim  # noqa: F401


class DistutilsMetaFinder:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        """Leave it to pyext's own finder."""


DISTUTILS_FINDER = DistutilsMetaFinder()


def enabled() -> bool:
    return True


def do_override() -> None:
    __import__("distutils")


ensure_local_distutils = add_shim = insert_shim = remove_shim = do_override
clear_distutils = warn_distutils_present = do_override
