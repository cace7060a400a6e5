"""Tells the engine which command is running and which target it has reached."""

from __future__ import annotations

import _thread
import sys

from pyext._engine import jobs, plans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Commands = list[list[str]]

# Innermost last: cffi runs a whole build from inside another.
_running: list[Plan] = []

_building: list[Building] = []

# Per thread, because some scripts call build_extension from threads of their own.
_thread_state = _thread._local()


class Plan:
    """The span of one command. `describe` gives a target as the engine takes it."""

    def __init__(self, command: Any, describe: Callable[[Any], dict[str, Any]]) -> None:
        self.command = command
        self.describe = describe
        self.ends_with_its_targets = False
        self.set_targets(())

    def __enter__(self) -> Plan:
        _running.append(self)
        self._configure_pool()
        return self

    def __exit__(self, *_: object) -> None:
        _running[:] = [plan for plan in _running if plan is not self]
        jobs.forget()
        jobs.configure()
        if _running:
            _running[-1].engine.forget_prediction()
            _running[-1]._configure_pool()

    def _configure_pool(self) -> None:
        # `force` itself will not do: torch sets it on every build, meaning "leave it to ninja".
        given = self.command.distribution.command_options
        asked = any("force" in given.get(name, ()) for name in ("build", "build_ext", "build_clib"))
        jobs.configure(parallel=job_count(self.command), force=bool(asked and self.command.force))

    def set_targets(self, targets: Iterable[Any]) -> None:
        self.targets = list({id(target): target for target in targets}.values())
        self.index_of = {id(target): index for index, target in enumerate(self.targets)}
        self.engine = plans.BuildPlan(self.command, self.targets, self.describe)

    @property
    def current(self) -> int | None:
        """The index of the target that this thread is building."""
        return self.index_of.get(id(getattr(_thread_state, "target", None)))


class Building:
    """The span in which this thread builds `target`, within the plan of `command` if it has one."""

    def __init__(self, command: Any, target: Any) -> None:
        self.plan = plan_of(command)
        self.command, self.target = command, target

    def __enter__(self) -> None:
        _thread_state.target, _thread_state.moved = self.target, None
        if self.plan and (index := self.plan.current) is not None:
            _thread_state.moved = self.plan.engine.moved_objects(index)
        _building.append(self)
        jobs.set_depends(_depends_of(self.target))

    def __exit__(self, failure: object, *_: object) -> None:
        jobs.set_depends(None)
        _building.remove(self)
        if failure:
            from pyext import _checks

            _checks.note_failure(self.command, self.target)
        # A later target may name an object by its usual path. Another thread's may be using it.
        if _thread_state.moved and not _building:
            plans.copy_to_usual_paths(_thread_state.moved)
        _thread_state.target = _thread_state.moved = None
        if plan := self.plan:
            index = plan.index_of.get(id(self.target))
            has_more = index is None or plan.engine.finish(index)
            if plan.ends_with_its_targets and (failure or not has_more):
                plan.__exit__()


def _depends_of(target: Any) -> list[str] | None:
    depends = getattr(target, "depends", None)
    return [str(file) for file in depends] if isinstance(depends, (list, tuple)) else None


def job_count(command: Any) -> int | None:
    """The command's own -j."""
    parallel = getattr(command, "parallel", None)
    return parallel if type(parallel) is int and parallel > 0 else None


def plan_of(command: Any) -> Plan | None:
    return next((plan for plan in reversed(_running) if plan.command is command), None)


def is_running() -> bool:
    return bool(_running)


def _start_translations(plan: Plan) -> None:
    if "Cython" in sys.modules:
        sources = (plan.describe(target)["sources"] or () for target in plan.targets)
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
        # only wraps ours, the prediction is made when the first source gets there.
        if "compile" not in getattr(command.compiler, "__dict__", ()):
            jobs.expect(plan.engine.predict())


def start_midway(plan: Plan, targets: list[Any], first: Any) -> None:
    """A script's own `run` has come to the target `first`, and will probably go on in order."""
    places = [place for place, target in enumerate(targets[:-1]) if target is first]
    if places:
        plan.__enter__().ends_with_its_targets = True
        start(plan.command, targets[places[0] :])


def own_objects(objects: list[str]) -> list[str]:
    """`objects`, with those that an earlier target also needs moved out of its way."""
    moved = getattr(_thread_state, "moved", None)
    return [moved.get(path, path) for path in objects] if moved else objects


def compiling(sources: list[str], commands: Commands) -> None:
    if not _running:
        groups = [commands] if len(commands) > 1 else None
    else:
        groups = _running[-1].engine.reach(sources, commands, _running[-1].current)
    if groups is not None:
        jobs.expect(groups)


def compiling_with_ninja(commands: Commands, directory: str) -> None:
    plan = _running[-1] if _running else None
    groups = plan.engine.predict_ninja(commands, plan.current) if plan else [commands]
    jobs.expect(groups, directory=directory)


def compiled() -> None:
    if not _running:
        jobs.forget()
