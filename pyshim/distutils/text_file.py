"""Reading a text file as logical lines."""

from __future__ import annotations

from distutils._log import write_line
from pyext._engine import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class TextFile:
    """Lines without comments, blanks or outer white space, and joined at backslashes, as chosen.

    `current_line` is the number of the line last read, or `[first, last]` if it was joined.
    """

    default_options: ClassVar[dict[str, Any]] = {
        "collapse_join": 0, "errors": "strict", "join_lines": 0, "lstrip_ws": 0, "rstrip_ws": 1,
        "skip_blanks": 1, "strip_comments": 1,
    }  # fmt: skip
    errors: str

    def __init__(self, filename: Any = None, file: Any = None, **options: Any) -> None:
        if filename is None and file is None:
            raise RuntimeError("TextFile needs a filename or a file")
        if unknown := options.keys() - self.default_options.keys():
            raise KeyError(f"TextFile has no option {min(unknown)!r}")
        vars(self).update(self.default_options, **options)
        self.filename, self.file = filename, file
        self.current_line: Any = 0
        self.linebuf: list[str] = []
        if file is None:
            self.open(filename)

    def open(self, filename: Any) -> None:
        self.file = open(filename, encoding="utf-8-sig", errors=self.errors)  # noqa: SIM115
        self.filename, self.current_line = filename, 0

    def close(self) -> None:
        opened = self.file
        self.file = self.filename = self.current_line = None
        opened.close()

    def gen_error(self, msg: object, line: Any = None) -> str:
        line = self.current_line if line is None else line
        place = f"lines {line[0]}-{line[1]}" if isinstance(line, (list, tuple)) else f"line {line}"
        return f"{self.filename}, {place}: {msg}"

    def error(self, msg: object, line: Any = None) -> None:
        raise ValueError(f"error: {self.gen_error(msg, line)}")

    def warn(self, msg: object, line: Any = None) -> None:
        write_line(f"warning: {self.gen_error(msg, line)}")

    def readline(self) -> str | None:
        """The next logical line, or None at the end."""
        if self.linebuf:
            return self.linebuf.pop()
        before = self.current_line[1] if isinstance(self.current_line, list) else self.current_line
        line = files.read_logical_line(self.file.readline, self, before)
        if line is None:
            return None
        self.current_line = line.last if line.first == line.last else [line.first, line.last]
        if line.unfinished:
            self.warn("the file ends after a backslash")
        return str(line.text)

    def readlines(self) -> list[str]:
        return list(iter(self.readline, None))

    def unreadline(self, line: str) -> None:
        self.linebuf.append(line)
