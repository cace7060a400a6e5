"""Keeps the executor told of the commands that a running build_ext or build_clib has yet to issue.

Everything here is a guess: it decides what runs in idle slots, and never what a script sees.
"""

from __future__ import annotations

import _thread
import sys

from pyext._engine import extensions, jobs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Commands = list[list[str]]

# Innermost last: cffi runs a whole build from inside another.
_running: list[Plan] = []

# Per thread, because some scripts call build_extension from threads of their own.
_thread_state = _thread._local()


class Plan:
    """The span of one command. `describe` gives a target as `extensions.forecast` takes it."""

    def __init__(self, command: Any, describe: Callable[[Any], dict[str, Any]]) -> None:
        self.command = command
        self.describe = describe
        self.pending: dict[int, Any] = {}
        self.moved: dict[int, dict[str, str]] = {}
        self.announced: dict[int, Commands] = {}
        self.ends_with_its_targets = False

    def __enter__(self) -> Plan:
        _running.append(self)
        self._configure_pool()
        return self

    def __exit__(self, *_: object) -> None:
        _running[:] = [plan for plan in _running if plan is not self]
        self.announced = {}
        jobs.forget()
        jobs.configure()
        if _running:
            _running[-1].announced = {}
            _running[-1]._configure_pool()

    def _configure_pool(self) -> None:
        # `force` itself will not do: torch sets it on every build, meaning "leave it to ninja".
        given = self.command.distribution.command_options
        asked = any("force" in given.get(name, ()) for name in ("build", "build_ext", "build_clib"))
        parallel = getattr(self.command, "parallel", None)
        limit = parallel if type(parallel) is int and parallel > 0 else None
        jobs.configure(parallel=limit, force=bool(asked and self.command.force))

    def set_targets(self, targets: Iterable[Any]) -> None:
        self.pending = {id(target): target for target in targets}
        described = [self.describe(target) for target in self.pending.values()]
        moved = extensions.private_objects(self.command.compiler, described)
        self.moved = dict(zip(self.pending, moved, strict=False))
        self.announced = {}

    def forecast(self, target: Any) -> Commands:
        moved = self.moved.get(id(target), {})
        return extensions.forecast(
            self.command.compiler, self.describe(target) | {"moved_objects": moved}
        )

    def announce(self, first: Commands | None = None) -> None:
        self.announced = {key: self.forecast(target) for key, target in list(self.pending.items())}
        jobs.expect([group for group in (first, *self.announced.values()) if group])

    def reach(self, sources: list[str], commands: Commands) -> None:
        """A compile of `sources` is starting, by what will probably be `commands`."""
        target = self._take_target_of(sources)
        if target is None:
            # Most likely a probe, after which the script may change every flag.
            if len(commands) > 1:
                jobs.expect([commands, *filter(None, self.announced.values())])
        elif self._is_outdated(target, sources):
            link = [command for command in self.forecast(target) if "-c" not in command]
            self.announce(commands + link)

    def _take_target_of(self, sources: list[str]) -> Any:
        current = getattr(_thread_state, "target", None)
        if current is not None:
            self.pending.pop(id(current), None)
            return current
        for key, target in list(self.pending.items()):
            if sources and sources[0] in (self.describe(target)["sources"] or ()):
                return self.pending.pop(key, None)
        return None

    def _is_outdated(self, target: Any, sources: list[str]) -> bool:
        # Flags that a script adds to each target as it gets there are not a reason: the executor
        # learns those from the real commands, and a new forecast would make it forget them.
        if len(self.announced.pop(id(target), ())) < len(sources):
            return True
        upcoming = next(iter(self.pending.values()), None)
        return upcoming is not None and self.forecast(upcoming) != self.announced.get(id(upcoming))


class Building:
    """The span in which this thread builds `target`, within the plan of `command` if it has one."""

    def __init__(self, command: Any, target: Any) -> None:
        self.plan = plan_of(command)
        self.target = target

    def __enter__(self) -> None:
        _thread_state.target = self.target
        _thread_state.moved = self.plan.moved.get(id(self.target)) if self.plan else None

    def __exit__(self, failure: object, *_: object) -> None:
        _thread_state.target = _thread_state.moved = None
        if plan := self.plan:
            plan.pending.pop(id(self.target), None)
            plan.announced.pop(id(self.target), None)
            if plan.ends_with_its_targets and (failure or not plan.pending):
                plan.__exit__()


def plan_of(command: Any) -> Plan | None:
    return next((plan for plan in reversed(_running) if plan.command is command), None)


def is_running() -> bool:
    return bool(_running)


def _start_translations(plan: Plan) -> None:
    if "Cython" in sys.modules:
        sources = (plan.describe(target)["sources"] or () for target in plan.pending.values())
        has_any = any(str(source).endswith((".pyx", ".py")) for some in sources for source in some)
        if has_any or "pyext.adapters.cython" in sys.modules:
            from pyext.adapters.cython import _guesses

            _guesses.start_for(plan.command)


def start(command: Any, targets: Iterable[Any]) -> None:
    """`command` is about to build `targets` in order."""
    if plan := plan_of(command):
        plan.set_targets(targets)
        _start_translations(plan)
        # A `compile` put on the instance may hand the sources to ninja, as torch's does. If it
        # only wraps ours, the plan is announced when the first source gets there.
        if "compile" not in getattr(command.compiler, "__dict__", ()):
            plan.announce()


def start_midway(plan: Plan, targets: list[Any], first: Any) -> None:
    """A script's own `run` has come to the target `first`, and will probably go on in order."""
    places = [place for place, target in enumerate(targets[:-1]) if target is first]
    if places:
        plan.__enter__().ends_with_its_targets = True
        start(plan.command, targets[places[0] :])


def targets_to_come() -> list[tuple[Any, dict[str, Any]]]:
    """The compiler and the description of each target after the one being built."""
    current = getattr(_thread_state, "target", None)
    return [
        (plan.command.compiler, plan.describe(target))
        for plan in _running[-1:]
        for target in list(plan.pending.values())
        if target is not current
    ]


def own_objects(objects: list[str]) -> list[str]:
    """`objects`, with those that an earlier target also needs moved out of its way."""
    moved = getattr(_thread_state, "moved", None)
    return [moved.get(path, path) for path in objects] if moved else objects


def compiling(sources: list[str], commands: Commands) -> None:
    if _running:
        _running[-1].reach(sources, commands)
    elif len(commands) > 1:
        jobs.expect([commands])


def compiled() -> None:
    if not _running:
        jobs.forget()
