"""The interpreter's install schemes, and the variables that their templates use.

`sysconfig` is slow to load, and a wheel names all of its folders itself, so nothing here runs
until it is needed.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def templates(name: str, known: dict[str, dict[str, str]]) -> dict[str, str]:
    """Return the scheme `name`, as the interpreter has it, completed from `known`."""
    import sysconfig

    kind = name.partition("_")[2]
    if kind not in ("prefix", "home", "user"):
        return known[name]
    scheme: dict[str, str] = {}
    for layer in (name, sysconfig.get_preferred_scheme(kind)):  # type: ignore[arg-type]
        scheme |= known.get(layer, {})
        if layer in sysconfig.get_scheme_names():
            scheme |= sysconfig.get_paths(layer, expand=False)
    return scheme


class Variables:
    """The install command's `config_vars`, worked out when it is first read."""

    def __get__(self, install: Any, owner: type) -> Any:
        if install is None:
            return self
        import sysconfig

        dist, interpreter = install.distribution, sysconfig.get_config_vars()
        install.config_vars = interpreter | {
            "dist_name": dist.get_name(),
            "dist_version": dist.get_version(),
            "dist_fullname": dist.get_fullname(),
            "sys_prefix": interpreter["prefix"],
            "sys_exec_prefix": interpreter["exec_prefix"],
            "platlibdir": sys.platlibdir,
            "implementation": "Python",
            "implementation_lower": "python",
            "userbase": install.install_userbase,
            "usersite": install.install_usersite,
            **vars(install).get("_bases", {}),
        }
        return install.config_vars
