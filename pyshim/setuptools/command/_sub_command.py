"""`setuptools.command.build.SubCommand`."""

from __future__ import annotations

from typing import Protocol


class SubCommand(Protocol):
    """What sdists and editable installs ask of a step in `build.sub_commands`."""

    build_lib: str
    #: True during an editable install, when generated files belong in the source tree.
    editable_mode: bool = False

    def get_source_files(self) -> list[str]:
        """Return the inputs that an sdist must carry."""

    def get_outputs(self) -> list[str]:
        """Return every file that `run` leaves under `build_lib`."""

    def get_output_mapping(self) -> dict[str, str]:
        """Return, for the outputs that have one, the file in the source tree."""

    def initialize_options(self) -> None: ...
    def finalize_options(self) -> None: ...
    def run(self) -> None: ...
