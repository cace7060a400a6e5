"""The check command."""

from __future__ import annotations

from distutils.core import Command
from distutils.errors import DistutilsSetupError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class check(Command):
    description = "look for faults in the project's metadata"

    user_options: ClassVar[list[Any]] = [
        ("metadata", "m", "require a name and a version (the default)"),
        ("restructuredtext", "r", "parse the long description with docutils"),
        ("strict", "s", "fail if anything is found"),
    ]
    boolean_options: ClassVar[list[str]] = [row[0] for row in user_options]

    def initialize_options(self) -> None:
        self.metadata = 1
        self.restructuredtext = self.strict = False
        self._warnings = 0

    def finalize_options(self) -> None:
        pass

    def warn(self, msg: object) -> None:
        super().warn(msg)
        self._warnings += 1

    def run(self) -> None:
        if self.metadata:
            self.check_metadata()
        if self.restructuredtext:
            self.check_restructuredtext()
        if self.strict and self._warnings:
            raise DistutilsSetupError(f"check --strict found {self._warnings} fault(s)")

    def check_metadata(self) -> None:
        for field in ("name", "version"):
            if not getattr(self.distribution.metadata, field, None):
                self.warn(f"the project has no {field}")

    def check_restructuredtext(self) -> None:
        for _, message, _, details in self._check_rst_data(
            self.distribution.get_long_description()
        ):
            line = details.get("line")
            self.warn(f"long_description{f', line {line}' if line else ''}: {message}")

    def _check_rst_data(self, data: str | None) -> list[tuple[int, str, Any, dict[str, Any]]]:
        """Return `(level, message, children, attributes)` for each complaint of docutils."""
        try:
            from docutils import frontend, utils
            from docutils.parsers.rst import Parser
        except ImportError:
            return [(2, "it cannot be checked until you `pip install docutils`", (), {})]
        settings = frontend.get_default_settings(Parser)
        settings.tab_width, settings.halt_level, settings.warning_stream = 4, 5, False
        document = utils.new_document(str(self.distribution.script_name or "setup.py"), settings)
        found: list[Any] = []
        document.reporter.attach_observer(found.append)
        Parser().parse(data or "", document)
        return [(note["level"], note[0].astext(), (), note.attributes) for note in found]
