"""The normal forms of names and versions. An invalid version raises ValueError."""

from pyext._engine import standards

best_effort_version = standards.best_effort_version
filename_component = standards.filename_component
safe_extra = standards.safe_extra
safe_identifier = standards.safe_identifier
safe_name = standards.safe_name
safer_name = standards.safer_name


def safe_version(version: str) -> str:
    try:
        return standards.safe_version(version)
    except ValueError as error:
        from packaging.version import InvalidVersion

        refusal = InvalidVersion(str(error))
        vars(refusal).update(vars(error))
        raise refusal from None


def filename_component_broken(value: str) -> str:
    """Return the dashed spelling, in which older pips look for some files."""
    return "-".join(value.split("_"))


def safer_best_effort_version(value: str) -> str:
    return filename_component(best_effort_version(value))
