"""Small helpers that scripts and commands share."""

from __future__ import annotations

import os
import sys
from _frozen_importlib_external import cache_from_source

from distutils._log import log
from distutils._modified import newer
from distutils.errors import DistutilsByteCompileError, DistutilsOptionError
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

MACOSX_VERSION_VAR = "MACOSX_DEPLOYMENT_TARGET"

_TRUTH = {
    **dict.fromkeys(("1", "on", "t", "true", "y", "yes"), True),
    **dict.fromkeys(("0", "off", "f", "false", "n", "no"), False),
}


def _is_dry_run(dry_run: Any) -> bool:
    """Honour the `dry_run` argument that setuptools has dropped; None means it was not given."""
    if dry_run is not None:
        from pyext import _legacy

        _legacy.warn("dry_run")
    return bool(dry_run)


def get_host_platform() -> str:
    # Importing sysconfig costs start-up time, but one that is loaded may have been patched.
    if "sysconfig" in sys.modules:
        return str(sys.modules["sysconfig"].get_platform())
    return os.environ.get("_PYTHON_HOST_PLATFORM", f"linux-{os.uname().machine}")


def get_platform() -> str:
    return get_host_platform()


def is_mingw() -> bool:
    return False


def is_freethreaded() -> bool:
    return "t" in sys.abiflags


def get_macosx_target_ver_from_syscfg() -> str:
    import sysconfig

    return sysconfig.get_config_var(MACOSX_VERSION_VAR) or ""


def get_macosx_target_ver() -> str:
    return os.environ.get(MACOSX_VERSION_VAR) or get_macosx_target_ver_from_syscfg()


def split_version(s: str) -> list[int]:
    return list(map(int, s.split(".")))


def convert_path(pathname: Any) -> Any:
    """The path as a string without empty or `.` parts. None stays None."""
    return None if pathname is None else files.convert_path(os.fspath(pathname))


def change_root(new_root: Any, pathname: Any) -> str:
    """Where `pathname` lands if `new_root` stands for the root folder."""
    return str(os.path.join(new_root, os.fspath(pathname).removeprefix("/")))


def check_environ() -> None:
    """Set HOME and PLAT, which install paths may refer to, if they are unset."""
    if "HOME" not in os.environ and (home := os.path.expanduser("~")) != "~":
        os.environ["HOME"] = home
    os.environ.setdefault("PLAT", get_platform())


def subst_vars(s: str, local_vars: Mapping[str, object]) -> str:
    """Fill in `{name}` and `$name` from `local_vars`, or else from the environment."""
    from pyext._engine import installs

    check_environ()
    values = _Variables((key, str(value)) for key, value in local_vars.items())
    try:
        return installs.with_braced_variables(s).format_map(values)
    except KeyError as unknown:
        raise ValueError(f"{s!r} uses the variable {unknown}, which is not set") from None


class _Variables(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return os.environ[name]


def grok_environment_error(exc: object, prefix: str = "error: ") -> str:
    return f"{prefix}{exc}"


def split_quoted(s: str) -> list[str]:
    """Split into words at white space, honouring quotes and backslashes."""
    from pyext._engine import toolchain

    return toolchain.split_quoted(s)


def execute(
    func: Callable[..., object],
    args: Any,
    msg: object = None,
    verbose: Any = False,
    dry_run: Any = None,
) -> None:
    """Log `msg` and call `func(*args)`."""
    log.info(f"{func.__name__}({', '.join(map(repr, args))})" if msg is None else msg)
    if not _is_dry_run(dry_run):
        func(*args)


def strtobool(val: str) -> bool:
    if val.lower() not in _TRUTH:
        raise ValueError(f"{val!r} is neither true nor false; use one of {', '.join(_TRUTH)}")
    return _TRUTH[val.lower()]


def _bytecode_path(file: str, optimize: int) -> str:
    return cache_from_source(file, optimization=None if optimize < 0 else optimize or "")


def _bytecode_levels(command: Any) -> list[int]:
    """The levels that the `compile` and `optimize` options of `command` ask for."""
    return [0] * bool(command.compile) + [command.optimize] * (command.optimize > 0)


def _levels_to_compile(command: Any) -> list[int]:
    """The same, or none and a warning if this Python may not write bytecode."""
    if (levels := _bytecode_levels(command)) and sys.dont_write_bytecode:
        command.warn("writing no .pyc files, since this Python was told not to")
        return []
    return levels


def _optimize_level(given: Any) -> int:
    if not isinstance(given, int) and str(given).strip() not in ("0", "1", "2"):
        raise DistutilsOptionError(f"--optimize must be 0, 1 or 2, not {given!r}")
    return int(given)


def byte_compile(
    py_files: Iterable[str],
    optimize: int = 0,
    force: Any = False,
    prefix: str | None = None,
    base_dir: str | None = None,
    verbose: Any = True,
    direct: Any = None,
    dry_run: Any = None,
) -> None:
    """Compile the .py files. The name recorded in each has `prefix` replaced by `base_dir`.

    As in setuptools, `optimize` only names the output: the level is the running interpreter's.
    """
    import py_compile

    if sys.dont_write_bytecode:
        raise DistutilsByteCompileError("this Python was told not to write bytecode")
    for file in () if _is_dry_run(dry_run) else py_files:
        if not file.endswith(".py"):
            continue
        if not file.startswith(prefix or ""):
            raise ValueError(f"{file!r} does not start with the prefix {prefix!r}")
        output = _bytecode_path(file, optimize)
        if force or newer(file, output):
            recorded = os.path.join(base_dir or "", file.removeprefix(prefix or ""))
            py_compile.compile(file, output, recorded)


def rfc822_escape(header: str) -> str:
    """Indent whatever follows each line break, so that the value stays in one header."""
    from pyext._engine import older_formats

    return older_formats.indent_continuation_lines(header)
