"""Writing a wheel through the `wheel` library, for scripts that have patched it."""

from __future__ import annotations

import os
import stat
import time
from zipfile import ZipInfo

from pyext._engine import archive, temporary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _make_reproducible(wheel: Any) -> None:
    write_member, moment = wheel.writestr, time.gmtime(archive.time())[:6]

    def writestr(member: Any, *args: Any, **options: Any) -> None:
        if isinstance(member, str):
            member = ZipInfo(member)
            member.compress_type = wheel.compression
        mode = member.external_attr >> 16
        member.external_attr = ((stat.S_IFMT(mode) or stat.S_IFREG) | archive.mode(mode)) << 16
        member.date_time = moment
        write_member(member, *args, **options)

    wheel.writestr = writestr


def write(wheel_file: Any, path: str, staging: str, compression: int) -> None:
    folder, name = os.path.split(path)
    with temporary.Folder(folder or os.curdir) as pending:
        with wheel_file(os.path.join(pending, name), "w", compression) as wheel:
            _make_reproducible(wheel)
            wheel.write_files(staging)
        os.replace(os.path.join(pending, name), path)
