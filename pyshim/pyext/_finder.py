"""The import hook that makes pyext the process's setuptools, distutils and pkg_resources."""

from __future__ import annotations

import gc
import os
import sys
import time
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import PathFinder, SourceFileLoader

from pyext import _precompiled, _process
from pyext._process import ALIASES, PACKAGE, REPLACED, SHIM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import ModuleType
    from typing import Any, NoReturn

# Libraries that the real setuptools makes importable, and where they are if the target has none.
COMPANIONS = ("packaging", "wheel", "tomli")
COMPANION_PATH = [
    os.path.join(PACKAGE, "_vendor"),
    os.path.dirname(PACKAGE),
    os.path.join(PACKAGE, "_fallback"),
]
# Third-party modules, and the adapter whose `adapt(module)` runs after their import.
ADAPTERS: dict[str, str] = {
    "subprocess": "child_processes",
    "torch.utils.cpp_extension": "torch_ninja",
    "Cython.Build.Dependencies": "cython",
    "Cython.Compiler.Main": "cython",
    "Cython.Distutils.old_build_ext": "cython",
    "Cython.Utils": "cython",
    **dict.fromkeys(
        ("collections", "email", "http", "importlib", "packaging", "urllib"), "submodules"
    ),
}
# A build is mostly imports, which make no garbage. At Python's usual 700, looking for it takes a
# tenth of a small build.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class AliasLoader:
    def __init__(self, real_name: str) -> None:
        self.real_name = real_name

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # The import system hands out whatever it finds in sys.modules afterwards.
        __import__(self.real_name)
        sys.modules[module.__name__] = sys.modules[self.real_name]


class ShimLoader(_precompiled.Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = type(sys)(spec.name)
        if not spec.name.startswith("pyext."):
            from pyext._lazy import lazy_attributes

            vars(module)["__getattr__"] = lazy_attributes(spec.name)
        return module


class ShimFinder:
    """First on sys.meta_path."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in _process.hidden:
            return _refuse_hidden(name)
        if name in ADAPTERS:
            from pyext.adapters import adapted_spec

            return adapted_spec(name, path, ADAPTERS[name], ShimFinder)
        package = name.partition(".")[0]
        if package != "pyext" and package not in REPLACED:
            return None
        if (precompiled := _precompiled.spec(name, ShimLoader)) or package == "pyext":
            return precompiled
        for alias, real in ALIASES.items():
            if f"{name}.".startswith(f"{alias}."):
                loader: Any = AliasLoader(real + name[len(alias) :])
                return ModuleSpec(name, loader)
        spec = PathFinder.find_spec(name, path or [SHIM])
        # An import gets the reason; importlib.util.find_spec, which only asks, gets None.
        if spec is None and _is_importing():
            message = f"No module named {name!r}: pyext does not provide it"
            raise ModuleNotFoundError(message, name=name)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = ShimLoader(name, spec.loader.path)
        return spec

    @staticmethod
    def find_distributions(context: Any = None) -> Iterator[Any]:
        """Tell importlib.metadata, or its backport, that setuptools is installed."""
        if context is None or context.path is not sys.path:
            return
        if (context.name or "setuptools").lower() == "setuptools":
            from pathlib import Path

            library = sys.modules[type(context).__module__]
            yield library.PathDistribution(Path(SHIM, "setuptools-84.0.0.egg-info"))


class CompanionFinder:
    """Last on sys.meta_path, so that the target's own copies win."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # A library compiled by mypyc, as tomli is, keeps its code in a second top-level module.
        if (name in COMPANIONS or name.endswith("__mypyc")) and "setuptools" in sys.modules:
            return PathFinder.find_spec(name, COMPANION_PATH)
        _note_miss(name)
        return None


def _note_miss(name: str) -> None:
    frame: Any = sys._getframe(2)
    while frame and frame.f_code.co_filename.startswith("<frozen "):
        frame = frame.f_back
    file = frame.f_code.co_filename if frame else ""
    if "/lib/python3" not in file and not file.startswith(PACKAGE):
        _process.missed.append(name)


def _refuse_hidden(name: str) -> NoReturn:
    _process.missed.append(name)
    raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _is_importing() -> bool:
    caller = sys._getframe(2).f_back
    return caller is not None and caller.f_code.co_name == "_find_and_load_unlocked"


def _install_excepthook() -> None:
    print_traceback = sys.excepthook

    def excepthook(kind: type, error: BaseException, traceback: object) -> None:
        from pyext._uncaught import report

        report(error, print_traceback)

    sys.excepthook = excepthook


def _adapt_os_system() -> None:
    run = os.system

    def system(command: Any) -> int:
        """Run `command` in a shell, and return its wait status."""
        from pyext.adapters.child_processes import run_shell_line

        return run_shell_line(run, command)

    os.system = system


def _adapt_start(name: str) -> None:
    """For a function of `os` that starts a program with the variables that it is given."""
    start = getattr(os, name)

    def adapted(path: Any, argv: Any, env: Any, **options: Any) -> Any:
        from pyext.adapters.child_processes import prepare

        # subprocess's have been seen already.
        if sys._getframe(1).f_globals.get("__name__") != "subprocess":
            env = prepare(argv, None, env)[1]
        return start(path, argv, env, **options)

    setattr(os, name, adapted)


def activate() -> None:
    """Install the hook in this process and in the Pythons that it starts. Safe to repeat."""
    if ShimFinder in sys.meta_path:
        return
    _process.variables_at_activation = dict(os.environ)
    _process.activation_time_ns = time.time_ns()
    # An installed setuptools may have got in first, through a .pth file.
    for name, module in list(sys.modules.items()):
        is_ours = (getattr(module, "__dict__", {}).get("__file__") or "").startswith(SHIM)
        if name.partition(".")[0] in REPLACED and not is_ours:
            del sys.modules[name]
    others = [f for f in sys.meta_path if type(f).__module__ != "_distutils_hack"]
    sys.meta_path[:] = [ShimFinder, *others, CompanionFinder]
    _install_excepthook()
    _adapt_os_system()
    for name in "execve", "posix_spawn", "posix_spawnp":
        _adapt_start(name)
    gc.set_threshold(max(gc.get_threshold()[0], ALLOCATIONS_BETWEEN_COLLECTIONS))
    from pyext import _lifetime

    _lifetime.plan_exit()
    if not (os.environ.get("PYEXT_REMOTE_CACHE") or "relay:").startswith(("relay:", "relay+s3:")):
        from pyext._engine import driver

        for name, value in driver.withhold_credentials().items():
            _process.set_own_variable(name, value)
    if os.environ.get("PYEXT_TRACE") or os.environ.get("PYEXT_COMPILE_COMMANDS"):
        # It writes them at exit, even if there was nothing to compile.
        from pyext._engine import jobs  # noqa: F401
    for name in ADAPTERS.keys() & sys.modules.keys():
        __import__(f"pyext.adapters.{ADAPTERS[name]}", fromlist=["adapt"]).adapt(sys.modules[name])
    os.environ["PYTHONPATH"] = _process.search_path_with_startup(os.environ.get("PYTHONPATH", ""))
    _process.keep_hook_for_children()
    if (folder := os.environ.get(_process.BUILD_VARIABLE)) is not None:
        from pyext import _attempt

        _attempt.join(folder)
    _lifetime.start_early()
