"""setuptools' install command."""

from __future__ import annotations

import distutils.command.install as orig
from distutils.errors import DistutilsArgError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_install = orig.install


class install(orig.install):
    """Also installs the egg-info folder and the scripts for entry points."""

    user_options = [
        *orig.install.user_options,
        ("old-and-unmanageable", None, "accepted for old callers; changes nothing"),
        ("single-version-externally-managed", None, "for packagers; needs --root or --record"),
    ]
    boolean_options = [
        *orig.install.boolean_options, "old-and-unmanageable", "single-version-externally-managed",
    ]  # fmt: skip
    new_commands = [(name, lambda self: True) for name in ("install_egg_info", "install_scripts")]
    _nc = dict(new_commands)
    sub_commands = [
        *(
            row
            for row in orig.install.sub_commands
            if row[0] not in ("install_egg_info", "install_scripts")
        ),
        *new_commands,
    ]

    def initialize_options(self) -> None:
        super().initialize_options()
        self.old_and_unmanageable = None
        self.single_version_externally_managed: Any = None

    def finalize_options(self) -> None:
        super().finalize_options()
        if self.single_version_externally_managed and not (self.root or self.record):
            raise DistutilsArgError("--single-version-externally-managed needs --root or --record")
        if self.root:
            self.single_version_externally_managed = True

    def handle_extra_path(self) -> None:
        self.path_file, self.extra_dirs = None, ""
        if self.root or self.single_version_externally_managed:
            orig.install.handle_extra_path(self)

    @staticmethod
    def _called_from_setup(run_frame: FrameType | None) -> bool:
        """Return whether the `run` in this frame was asked for by name, not by another command."""
        frame = run_frame and run_frame.f_back
        while frame and frame.f_code.co_name == "run_command":
            frame = frame.f_back
        return frame is None or frame.f_code.co_name == "run_commands"
