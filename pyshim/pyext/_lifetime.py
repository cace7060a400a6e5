"""Shortens the start and the end of a build, during which the script is all that runs."""

from __future__ import annotations

import _io
import atexit
import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMPILING_COMMANDS = {"build", "build_ext", "bdist_wheel", "editable_wheel", "install", "develop"}

# Python empties the modules that are still in use at its exit, with no help from the collector.
_kept_modules: list[object] = []


def plan_exit() -> None:
    """Call it before any other exit handler is registered, so that this one runs last."""
    atexit.register(_spare_the_collector)


def start_early() -> None:
    if not COMPILING_COMMANDS.isdisjoint(getattr(sys, "argv", ())):
        from pyext._engine import lifetime

        lifetime.start_early(sys.argv)


def _spare_the_collector() -> None:
    """Python ends by freeing every cycle, which takes a tenth of a small or a cached build.

    Only a finalizer could tell the difference, so it is left out unless one has something to do.
    """
    if "pyext._engine" not in sys.modules:
        return
    from pyext._engine import lifetime

    try:
        streams: list[Any] = [sys.__stdout__, sys.__stderr__]
        for stream in (sys.stdout, sys.stderr, *streams):
            stream.flush()
        for layer in ("buffer", "raw"):
            streams += [getattr(stream, layer, None) for stream in streams]
        flushed = set(map(id, streams))
        others = [o for o in lifetime.with_finalizers(gc.get_objects()) if id(o) not in flushed]
        if all(map(_is_spent, others)):
            _kept_modules.append(sys.modules.get("__main__"))
            gc.freeze()
    except Exception:  # A stream is broken, which Python is about to find out for itself.
        return


def _is_spent(item: Any) -> bool:
    """Whether the finalizer of `item` is known to change nothing outside the process."""
    kind = type(item)
    if kind in (_io.StringIO, _io.BytesIO, _io.BufferedReader):
        return True
    if kind in (_io.TextIOWrapper, _io.BufferedWriter, _io.FileIO):
        try:
            return not item.writable()
        except ValueError:  # It is closed or detached.
            return True
    if (kind.__module__, kind.__name__) == ("builtins", "generator"):
        return item.gi_frame is None
    return (kind.__module__, kind.__name__) == ("subprocess", "Popen")
