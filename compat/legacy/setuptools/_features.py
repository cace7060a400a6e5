"""`setuptools.Feature`: parts of a project that `--with-NAME` and `--without-NAME` switch."""

from __future__ import annotations

from typing import Any

from distutils.errors import DistutilsOptionError, DistutilsPlatformError, DistutilsSetupError


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple, set)) else [value]


class Feature:
    """`extras` are setup() keywords added when it is on; `remove` is what goes when it is off."""

    def __init__(
        self,
        description: str,
        standard: bool = False,
        available: bool = True,
        optional: bool = True,
        require_features: Any = (),
        remove: Any = (),
        **extras: Any,
    ) -> None:
        if not (extras or remove or require_features):
            raise DistutilsSetupError(f"the feature '{description}' adds and removes nothing")
        self.description, self.extras, self.remove = description, extras, _as_list(remove)
        self.standard, self.available, self.optional = standard, available, optional
        self.require_features = [
            name for name in _as_list(require_features) if isinstance(name, str)
        ]

    def include_by_default(self) -> bool:
        return bool(self.standard and self.available)

    def include_in(self, dist: Any) -> None:
        if not self.available:
            raise DistutilsPlatformError(f"the feature '{self.description}' is not available here")
        dist.include(**self.extras)
        for needed in self.require_features:
            dist.include_feature(needed)

    def exclude_from(self, dist: Any) -> None:
        dist.exclude(**self.extras)
        for package in self.remove:
            dist.exclude_package(package)

    def validate(self, dist: Any) -> None:
        if absent := [package for package in self.remove if not dist.has_contents_for(package)]:
            raise DistutilsSetupError(
                f"the feature '{self.description}' removes {absent[0]}, which the project lacks"
            )


class Switchboard:
    """Gives one Distribution the options and methods that its `features` need."""

    def __init__(self, dist: Any) -> None:
        self.dist = dist
        self.parse_rest = dist.parse_command_line

    def install(self) -> None:
        for name, feature in self.dist.features.items():
            self.switch(name, None)
            feature.validate(self.dist)
            if feature.optional:
                self.add_options(name, feature.description)
        for method in ("parse_command_line", "feature_is_included", "include_feature"):
            setattr(self.dist, method, getattr(self, method))

    def add_options(self, name: str, description: str) -> None:
        on, off = f"with-{name}", f"without-{name}"
        rows = [(on, None, f"add {description}"), (off, None, f"leave out {description}")]
        self.dist.global_options = rows + self.dist.global_options
        self.dist.negative_opt = {**self.dist.negative_opt, off: on}

    def switch(self, name: str, state: int | None) -> None:
        setattr(self.dist, f"with_{name}".replace("-", "_"), state)

    def feature_is_included(self, name: str) -> Any:
        """Return 1 or 0, or None while it is undecided."""
        return getattr(self.dist, f"with_{name}".replace("-", "_"))

    def include_feature(self, name: str) -> None:
        if self.feature_is_included(name) == 0:
            raise DistutilsOptionError(f"the feature '{name}' is needed, but was switched off")
        self.switch(name, 1)
        self.dist.features[name].include_in(self.dist)

    def parse_command_line(self) -> Any:
        outcome = self.parse_rest()
        features = self.dist.features.items()
        for name, feature in features:
            chosen = self.feature_is_included(name)
            if feature.include_by_default() if chosen is None else chosen:
                self.include_feature(name)
        # Only now is it known which undecided ones no other feature needs.
        for name, feature in features:
            if not self.feature_is_included(name):
                self.switch(name, 0)
                feature.exclude_from(self.dist)
        return outcome
