"""Below `pyext run --sandbox`: runs a frontend's hook caller with a proxy for the backend.

This script is started with `-I -S`, outside the sandbox. Nothing that the project has chosen may
run in it: not its backend, not a module in its `backend-path`, not a .pth file of its requirements.
"""

from __future__ import annotations

import os
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

PACKAGE = os.path.dirname(os.path.abspath(__file__))
_BUILD = "wheel_directory", "config_settings", "metadata_directory"
_PREPARE = "metadata_directory", "config_settings"
HOOKS = {
    "get_requires_for_build_wheel": ("config_settings",),
    "get_requires_for_build_sdist": ("config_settings",),
    "get_requires_for_build_editable": ("config_settings",),
    "prepare_metadata_for_build_wheel": _PREPARE,
    "prepare_metadata_for_build_editable": _PREPARE,
    "build_sdist": ("sdist_directory", "config_settings"),
    "build_wheel": _BUILD,
    "build_editable": _BUILD,
}


def load_pyext() -> None:
    """With its import hook, since the engine's errors are distutils' classes."""
    sys.path.insert(0, os.path.join(PACKAGE, "_startup"))
    from pyext import _finder

    del sys.path[0]

    search_path = os.environ["PYTHONPATH"]
    _finder.activate()
    # `os.putenv` now adds the hook, which a backend other than setuptools must not get.
    posix.putenv("PYTHONPATH", search_path)


def refuse(reason: str) -> NoReturn:
    from pyext._engine import driver

    driver.report_refusal(reason)
    sys.exit(f"pyext: error: {reason}")


def refuse_other_code(caller: str) -> None:
    trusted = caller, PACKAGE + "/", *(os.path.join(entry, "") for entry in sys.path)

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "import"):
            return
        file = arguments[event == "import"]
        is_code = isinstance(file, str) and file.endswith((".py", ".pyc", ".so"))
        if is_code and not os.path.abspath(file).startswith(trusted):
            refuse(f"refused to run {file!r} outside the sandbox")

    sys.addaudithook(check)


def confined(hook: str, system: Any) -> Callable[..., Any]:
    from pyext import _hook

    def call(*positional: Any, **keywords: Any) -> Any:
        arguments = dict(zip(HOOKS[hook], positional, strict=False)) | keywords
        return _hook.serve(hook, arguments, system.backend, None)

    return call


def install_proxy(system: Any) -> None:
    """Frontends find the backend in `sys.modules`, and so never look for its file."""
    # uv writes the name into the code that it runs.
    names = system.backend.replace(":", ".", 1).replace("_", "a").split(".")
    if not all(map(str.isalnum, names)):
        refuse(f"{system.backend!r} is not the name of a build backend")
    module, _, attributes = system.backend.partition(":")
    if module.partition(".")[0] in sys.stdlib_module_names:
        refuse(f"the build backend {module!r} is named like a standard module")
    proxy = type(sys)(module)
    vars(proxy).update({hook: confined(hook, system) for hook in HOOKS})
    proxy.__file__ = os.path.join(*system.backend_path[:1], "backend.py")
    parts = module.split(".")
    for end, part in enumerate(parts):
        sys.modules[".".join(parts[: end + 1])] = proxy
        vars(proxy).setdefault(part, proxy)
    for part in filter(None, attributes.split(".")):
        vars(proxy).setdefault(part, proxy)


def main() -> None:
    load_pyext()
    import distutils.errors  # noqa: F401
    from pyext import _guard
    from pyext._engine import sdists

    del sys.argv[0]
    if sys.argv[0] != "-c" and _guard.Places().is_in_source_tree(_guard.located(sys.argv[0])):
        refuse(f"refused to run {sys.argv[0]!r} outside the sandbox: it is part of a project")
    install_proxy(sdists.read_build_system())
    refuse_other_code(os.path.abspath(sys.argv[0]))
    if sys.argv[0] == "-c":
        exec(sys.argv.pop(1), {"__name__": "__main__"})
    else:
        import runpy

        runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
