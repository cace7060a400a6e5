"""The build's log: the root logger once a script uses `logging`, plain stderr until then."""

from __future__ import annotations

import os
import sys

from pyext._engine import command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from logging import Logger
    from typing import Any

DEBUG, INFO, WARN, ERROR, FATAL = 10, 20, 30, 40, 50


class RootLog:
    """Stands in for `logging.root`, whose import costs as much as a small build.

    A level or handler asked for before `logging` is loaded is handed over at the first use after.
    """

    def __init__(self) -> None:
        self._level = WARN
        self._owes_level = False
        self._owes_handler = False

    def _root(self) -> Logger | None:
        logging = sys.modules.get("logging")
        if logging is None or not hasattr(logging, "basicConfig"):
            return None
        if self._owes_handler:
            logging.basicConfig(format="%(message)s")
            __import__("atexit").register(_drop_unwritten)
        if self._owes_level:
            logging.root.setLevel(self._level)
        self._owes_handler = self._owes_level = False
        root: Logger = logging.root
        return root

    def install_handler(self) -> None:
        """Show what scripts and plug-ins send to `logging`, unless they have set it up."""
        self._owes_handler = True
        self._root()

    @property
    def level(self) -> int:
        root = self._root()
        return root.level if root else self._level

    def setLevel(self, level: int) -> None:
        self._level, self._owes_level = level, True
        command_line.set_log_level(level)
        self._root()

    def isEnabledFor(self, level: int) -> bool:
        return level >= self.level

    def log(self, level: int, msg: object, *args: object, **options: Any) -> None:
        root = self._root()
        if root and root.handlers:
            root.log(level, msg, *args, **options)
        elif level >= (root.level if root else self._level):
            write_line(_interpolate(str(msg), args))

    def debug(self, msg: object, *args: object, **options: Any) -> None:
        self.log(DEBUG, msg, *args, **options)

    def info(self, msg: object, *args: object, **options: Any) -> None:
        self.log(INFO, msg, *args, **options)

    def warning(self, msg: object, *args: object, **options: Any) -> None:
        self.log(WARN, msg, *args, **options)

    def error(self, msg: object, *args: object, **options: Any) -> None:
        self.log(ERROR, msg, *args, **options)

    def fatal(self, msg: object, *args: object, **options: Any) -> None:
        self.log(FATAL, msg, *args, **options)

    warn = warning
    critical = fatal

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        __import__("logging")
        return getattr(self._root(), name)


def _interpolate(text: str, args: tuple[object, ...]) -> str:
    """Fill in `text`. As with `logging`, a bad format must not stop the build."""
    if not args:
        return text
    try:
        return text % (args[0] if len(args) == 1 and isinstance(args[0], dict) else args)
    except (TypeError, ValueError, KeyError):
        return f"{text} {args!r}"


def say_written(archive: Any) -> None:
    """Unless it is only on its way: whoever puts it in place then says so."""
    from pyext import _attempt

    if not _attempt.is_output_passed_on():
        log.info("wrote %s", archive)


def write_line(text: str) -> None:
    """Write to stderr; a closed or missing stream loses the line, not the build."""
    if "warning: " in text:
        from pyext._colour import for_stderr

        text = for_stderr(text)
    try:
        sys.stderr.write(text + "\n")
    except OSError:
        __import__("atexit").register(_drop_unwritten)
    except (ValueError, AttributeError):
        pass


def _drop_unwritten() -> None:
    """Python exits with status 120 if stderr still holds text that it cannot write."""
    try:
        sys.stderr.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    except (ValueError, AttributeError):
        pass


log = RootLog()
