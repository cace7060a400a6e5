"""The job pool, look-ahead and the cache. The folder and variables are those at each call."""

from collections.abc import Mapping, Sequence

_Argv = Sequence[str]
_Variables = Mapping[str, str] | None

def run(argv: _Argv, env: _Variables = None, directory: str | None = None) -> None:
    """Raises DistutilsExecError, with `command` and `returncode` (None if it could not start)."""

def run_all(
    commands: Sequence[_Argv], env: _Variables = None, directory: str | None = None
) -> None: ...
def expect(
    groups: Sequence[Sequence[_Argv]], env: _Variables = None, directory: str | None = None
) -> None:
    """Replaces the prediction. A missing source is looked for again at each `expect` and `run`."""

def forget() -> None: ...
def configure(parallel: int | None = None, force: bool = False) -> None: ...
def set_depends(depends: Sequence[str] | None, /) -> None:
    """This thread starts or ends a target, in which a command that is up to date is skipped."""

def slots() -> int: ...
def join_outer_build() -> bool:
    """Below a build tool: share the slots and the report of the build, as `launcher()` does."""

def record(
    kind: str, label: str, start: float, seconds: float, reason: str, not_kept: str = ""
) -> None:
    """Reports a step. `start` is by `time.monotonic()`; the reason "cached" means reused."""

def finish() -> None:
    """Stops what runs and prints the closing line. Called at exit."""
