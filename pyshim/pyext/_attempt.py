"""This process's part in one attempt at a build. The driver reads what it notes, and decides."""

from __future__ import annotations

import atexit
import os
import sys

from pyext import _engine, _process
from pyext._engine import attempt as engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_ONLY_METADATA = {"egg_info", "dist_info", "clean", "check"}
_exit = os._exit


class Current:
    record: engine.Record | None = None
    #: The distribution that an earlier hook has left behind.
    earlier: object = None


def join(folder: str) -> None:
    """As Python starts. Without a `folder`, this process is the whole build."""
    enter(folder or engine.make_own_folder(os.path.abspath(os.path.dirname(sys.argv[0]))))
    atexit.register(finish)


def enter(folder: str) -> None:
    record = Current.record = engine.enter(folder)
    Current.earlier = _distribution()
    _process.missed.clear()
    _process.hidden[:] = record.hidden_modules if record else ()
    _process.set_own_variable(_process.BUILD_VARIABLE, folder if record else None)
    if not record:
        return
    os._exit = _exit_at_once
    if record.copy_prefix:
        _hide_in_messages(record.copy_prefix)
    elif record.may_repair:
        from pyext._engine import originals

        originals.watch()
    if record.packages_before or record.packages_after:
        from pyext.repairs import requirements

        requirements.use_environments(record.packages_before, record.packages_after)
    if record.repairs:
        from pyext import repairs
        from pyext._engine import checks
        from pyext._engine import repairs as decided

        checks.keep_sdist_record()
        repairs.apply(decided.actions())


def _hide_in_messages(prefix: str) -> None:
    """Warnings and tracebacks are to name the user's files: the copy is gone when they are read."""
    try:
        write = sys.stderr.write
        sys.stderr.write = lambda text: write(text.replace(prefix, ""))  # type: ignore[method-assign]
    except AttributeError:  # It is closed, or a front end's own.
        pass


def _distribution() -> Any:
    return getattr(sys.modules.get("distutils.core"), "_setup_distribution", None)


def finish() -> None:
    if "jobs" in vars(_engine):
        vars(_engine)["jobs"].finish()
    if "pip" in _process.missed and Current.record and Current.record.may_repair:
        from pyext.repairs import pip

        pip.note_child()
    engine.set_missed(_process.missed)
    if (dist := _distribution()) not in (None, Current.earlier):
        name = f"{dist.metadata.name} {dist.metadata.version or ''}" if dist.metadata.name else ""
        has_built = not _ONLY_METADATA.issuperset(getattr(dist, "commands", ()))
        engine.note_package([name.strip(), "built" * has_built])


def _exit_at_once(status: int) -> NoReturn:
    """`os._exit`, which runs no exit handler."""
    try:
        if os.getpid() == _process.own_pid:
            if status and (error := sys.exc_info()[1]):
                note_exception(error)
            finish()
            engine.end_process(status)
    finally:
        _exit(status)


def note_exception(error: BaseException) -> None:
    # Running further code would make Python forget that it has to end by the signal.
    if Current.record and not isinstance(error, KeyboardInterrupt):
        from pyext.repairs import signs

        signs.note(error)


def is_isolated() -> bool:
    return Current.record is not None and Current.record.installed is not None


def require(requirements: list[str]) -> None:
    """Return if the isolated environment has them all. Else end, to get another."""
    from pyext._engine import installed

    present = Current.record and Current.record.installed
    own = [entry for entry in sys.path if present and str(entry).startswith(sys.prefix + "/")]
    unproven = installed.unproven(requirements, own)
    if missing := [each for each in unproven if each not in (present or ())]:
        engine.note_needed(missing)
        sys.stdout.flush()
        # A script may catch even SystemExit, and go on without the requirement.
        _exit(1)


def original(path: Any) -> str:
    """The user's file for `path`, which must be absolute, for what is to outlast a private copy."""
    record = Current.record
    prefix = record.copy_prefix if record and record.returns_outputs else ""
    return str(os.fspath(path).removeprefix(prefix))


def with_original_run_paths(link: list[str]) -> list[str]:
    """A module is to find its libraries in the user's tree, when the private copy is gone."""
    record = Current.record
    if not (record and record.returns_outputs):
        return link
    options = "-rpath", "-Wl,-R", "--enable-new-dtags,-R"
    return [
        word.replace(record.copy_prefix, "")
        if any(each in str(word) for each in options) or str(before).endswith("-rpath")
        else word
        for before, word in zip(["", *link], link, strict=False)
    ]


def is_output_passed_on() -> bool:
    """Whether archives go to a temporary folder, as for a hook or in the sandbox."""
    record = Current.record
    is_confined = record and record.copy_prefix and not record.returns_outputs
    return bool(record and (is_confined or not engine.is_for_script()))


def after_commands(dist: Any) -> None:
    if Current.record and Current.record.may_repair:
        from pyext import _checks

        _checks.after_commands(dist)
    if Current.record and Current.record.wants_inputs:
        from pyext import _checks

        _checks.note_declared(dist)
    if Current.record and Current.record.returns_outputs:
        from pyext._outputs import outputs_of

        engine.note_outputs(*outputs_of(dist))


def after_build(command: Any) -> None:
    """The `build` command has run, and nothing has shipped yet."""
    if Current.record:
        from pyext import _checks

        _checks.after_build(command, Current.record.may_repair)
