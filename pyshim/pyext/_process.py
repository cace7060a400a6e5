"""Where pyext's modules are, and whether this process uses them. It imports none of them."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PACKAGE = os.path.dirname(os.path.abspath(__file__))
SHIM = os.path.join(PACKAGE, "_shim")
STARTUP = os.path.join(PACKAGE, "_startup")

REPLACED = (
    "setuptools",
    "distutils",
    "_distutils_hack",
    "pkg_resources",
    "ez_setup",
    "distribute_setup",
)
# Second names for a module and everything below it.
ALIASES = {"setuptools._distutils": "distutils", "setuptools.build_meta": "pyext.build_meta"}

# None until the import hook is installed. The engine reads pyext's settings from these, so that a
# script cannot lose them.
variables_at_activation: "dict[str, str] | None" = None
activation_time_ns = 0
#: Tells this process from its forks.
own_pid = os.getpid()

# See src/ipc/variables.hpp.
BUILD_VARIABLE = "PYEXT_BUILD"
#: Requirements that a frontend has installed only in case a repair needs them.
hidden: "list[str]" = []
#: What the project's own code has tried to import in vain.
missed: "list[str]" = []


def set_own_variable(name: str, value: "str | None") -> None:
    """As if the process had been started so."""
    for variables in variables_at_activation or {}, os.environ:
        if value is None:
            variables.pop(name, None)
        else:
            variables[name] = value


def keep_hook_for_children() -> None:
    """Whatever the script does to `os.environ`, its children get the hook and pyext's settings.

    Only the variables that they inherit are affected; `os.environ` shows what the script has set.
    """
    put, unset = os.putenv, os.unsetenv

    def putenv(name: "Any", value: "Any", /) -> None:
        if name in ("PYTHONPATH", b"PYTHONPATH"):
            value = search_path_with_startup(os.fsdecode(value))
        put(name, value)

    def unsetenv(name: "Any", /) -> None:
        text = os.fsdecode(name)
        if text == "PYTHONPATH":
            put(name, STARTUP)
        elif not (text.startswith("PYEXT_") and text in (variables_at_activation or ())):
            unset(name)

    os.putenv, os.unsetenv = putenv, unsetenv


def search_path_with_startup(inherited: str) -> str:
    """The PYTHONPATH that installs this hook in a child Python, and is otherwise `inherited`."""
    if STARTUP in inherited.split(os.pathsep):
        return inherited
    return f"{STARTUP}{os.pathsep}{inherited}" if inherited else STARTUP
