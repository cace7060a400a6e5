"""Adding to and taking from a Distribution's lists of packages, modules and the like."""

from __future__ import annotations

from distutils.errors import DistutilsSetupError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_within(name: str, package: str) -> bool:
    return f"{name}.".startswith(f"{package}.")


def current_items(dist: Any, setting: str, change: Any) -> Any:
    """Return the present value of `setting`, having checked that `change` can be applied to it."""
    if not isinstance(change, (list, tuple)):
        raise DistutilsSetupError(f"'{setting}' takes a list or tuple, not {change!r}")
    items = getattr(dist, setting, False)
    if not (items is None or isinstance(items, (list, tuple))):
        raise DistutilsSetupError(
            f"'{setting}' is not a list that include() or exclude() can change"
        )
    return items
