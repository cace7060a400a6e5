"""The interpreter's install schemes, and the variables that their templates use.

`sysconfig` is slow to load, and a wheel names all of its folders itself, so nothing here runs
until it is needed.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _scheme(base: str, modules: str, headers: str, scripts: str) -> dict[str, str]:
    folders = {"headers": f"{base}/{headers}/{{dist_name}}", "scripts": f"{base}/{scripts}"}
    return {"purelib": modules, "platlib": modules, **folders, "data": base}


_USER_PYTHON = "{implementation}{py_version_nodot_plat}"
#: Never chosen here, but portable scripts edit them by name.
OF_OTHER_SYSTEMS = {
    "nt": _scheme("{base}", "{base}/Lib/site-packages", "Include", "Scripts"),
    "nt_user": _scheme(
        "{userbase}", "{usersite}", f"{_USER_PYTHON}/Include", f"{_USER_PYTHON}/Scripts"
    ),
    "pypy": _scheme("{base}", "{base}/site-packages", "include", "bin"),
    "pypy_nt": _scheme("{base}", "{base}/site-packages", "include", "Scripts"),
}


def _is_debian() -> bool:
    """Debian's Python adjusts setuptools' schemes from this module, which pyext does not run."""
    return os.path.exists(os.path.join(os.path.dirname(os.__file__), "_distutils_system_mod.py"))


def interpreter() -> dict[str, Any]:
    is_system = sys.prefix == sys.base_prefix and _is_debian()
    return {"prefix": sys.prefix, "exec_prefix": sys.exec_prefix, "is_debian_system": is_system}


def templates(name: str, known: dict[str, dict[str, str]], has_root: bool) -> dict[str, str]:
    """Return the scheme `name`, as the interpreter has it, completed from `known`."""
    import sysconfig

    kind: Any = name.partition("_")[2]
    if kind not in ("prefix", "home", "user"):
        return known[name]
    preferred = sysconfig.get_preferred_scheme(kind)
    own = sysconfig.get_paths(preferred, expand=False)
    # Debian puts headers beside Python.h whatever the prefix, which is safe only below a root.
    headers = {"headers": own["include"]} if kind == "prefix" and has_root and _is_debian() else {}
    return known.get(name, {}) | known.get(preferred, {}) | headers | own


class Variables:
    """The install command's `config_vars`, worked out when it is first read."""

    def __get__(self, install: Any, owner: type) -> Any:
        if install is None:
            return self
        import sysconfig

        dist, known = install.distribution, sysconfig.get_config_vars()
        install.config_vars = known | {
            "dist_name": dist.get_name(),
            "dist_version": dist.get_version(),
            "dist_fullname": dist.get_fullname(),
            "sys_prefix": known["prefix"],
            "sys_exec_prefix": known["exec_prefix"],
            "platlibdir": sys.platlibdir,
            "implementation": "Python",
            "implementation_lower": "python",
            "userbase": install.install_userbase,
            "usersite": install.install_usersite,
            **vars(install).get("_pyext_bases", {}),
        }
        return install.config_vars
