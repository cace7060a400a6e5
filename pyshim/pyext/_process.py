"""Where pyext's modules are, and whether this process uses them. It imports none of them."""

import os

PACKAGE = os.path.dirname(os.path.abspath(__file__))
SHIM = os.path.join(PACKAGE, "_shim")
STARTUP = os.path.join(PACKAGE, "_startup")

REPLACED = ("setuptools", "distutils", "pkg_resources", "ez_setup", "distribute_setup")
# Second names for a module and everything below it.
ALIASES = {"setuptools._distutils": "distutils", "setuptools.build_meta": "pyext.build_meta"}

# None until the import hook is installed. The engine reads pyext's settings from these, so that a
# script cannot lose them.
variables_at_activation: "dict[str, str] | None" = None
activation_time_ns = 0


def search_path_with_startup(inherited: str) -> str:
    """The PYTHONPATH that installs this hook in a child Python, and is otherwise `inherited`."""
    if STARTUP in inherited.split(os.pathsep):
        return inherited
    return f"{STARTUP}{os.pathsep}{inherited}" if inherited else STARTUP
