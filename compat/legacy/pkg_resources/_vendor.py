"""Another spelling of `pkg_resources.extern`."""

from __future__ import annotations

from pkg_resources import extern

__path__: list[str] = []
__getattr__ = extern.lazy_attributes(__name__)
extern.offer_libraries(__name__)
