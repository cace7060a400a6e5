"""A list of files, built up by the rules of MANIFEST.in."""

from __future__ import annotations

import os

import distutils
from distutils._hooks import stock
from distutils._log import log
from pyext._engine import file_lists, files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Pattern
    from typing import Any, ClassVar


class FileList:
    """`files` is the list. `allfiles` is what patterns choose from; None is the whole project."""

    _adds_by_globbing: ClassVar[bool] = False
    #: The methods that a template is applied through.
    _TEMPLATE_STEPS: ClassVar[tuple[str, ...]] = (
        "process_template_line", "_parse_template_line", "include_pattern", "exclude_pattern",
        "findall",
    )  # fmt: skip

    def __init__(self, warn: object = None, debug_print: object = None) -> None:
        self.files: list[str] = []
        self.allfiles: Any = None

    def set_allfiles(self, allfiles: Iterable[str]) -> None:
        self.allfiles = allfiles

    def findall(self, dir: Any = os.curdir) -> None:
        self.allfiles = findall(dir)

    def extend(self, items: Iterable[str]) -> None:
        self.files += items

    def append(self, item: str) -> None:
        self.files += [item]

    def debug_print(self, msg: object) -> None:
        if distutils.debug.DEBUG:
            print(msg, flush=True)

    def sort(self) -> None:
        self.files = file_lists.sort(self.files)

    def remove_duplicates(self) -> None:
        """Drop each name that repeats the one before it."""
        pairs = zip(self.files, [None, *self.files], strict=False)
        self.files[:] = [name for name, before in pairs if name != before]

    def _takes_whole_template(self) -> bool:
        return stock(self, *self._TEMPLATE_STEPS) and stock(distutils.filelist, "findall")

    def _parse_template_line(self, line: str) -> tuple[str, Any, Any, Any]:
        """Return the action, its patterns, its folder, and the pattern of a graft or prune."""
        actions, patterns, folders = zip(*file_lists.parse_line(line), strict=True)
        if actions[0] in ("graft", "prune"):
            return actions[0], None, None, patterns[0]
        return actions[0], list(patterns), folders[0] or None, None

    def process_template_line(self, line: str) -> None:
        action, patterns, folder, tree = self._parse_template_line(line)
        for pattern in patterns or [tree]:
            if not self._apply(action, pattern, folder):
                log.warning(
                    "warning: %s", file_lists.no_effect_message(action, pattern, folder or "")
                )

    def _apply(self, action: str, pattern: str, folder: str | None) -> Any:
        adds = action.endswith(("include", "graft"))
        method = self.include_pattern if adds else self.exclude_pattern
        if action in ("graft", "prune"):
            return method(None, prefix=pattern)
        if folder:
            return method(pattern, prefix=folder)
        return method(pattern, anchor=not action.startswith("global-"))

    def include_pattern(
        self, pattern: Any, anchor: Any = True, prefix: str | None = None, is_regex: Any = False
    ) -> bool:
        """Add the project's files that match, and say whether there were any.

        Without `anchor` a pattern need match only the end of a path. `prefix` is a pattern for the
        folder, anywhere below which the file may lie.
        """
        if self.allfiles is None:
            self.findall()
        found = _matching(self.allfiles, pattern, anchor, prefix, is_regex)
        self.files += found
        return bool(found)

    def exclude_pattern(
        self, pattern: Any, anchor: Any = True, prefix: str | None = None, is_regex: Any = False
    ) -> bool:
        """Remove the listed files that match, and say whether there were any."""
        found = set(_matching(self.files, pattern, anchor, prefix, is_regex))
        return self._keep([name for name in self.files if os.fspath(name) not in found])

    def _keep(self, remaining: list[str]) -> bool:
        removed = len(remaining) < len(self.files)
        self.files[:] = remaining
        return removed


def _matching(names: Any, pattern: Any, anchor: Any, prefix: Any, is_regex: Any) -> list[str]:
    if is_regex:
        return list(filter(translate_pattern(pattern, is_regex=True).search, names))
    return file_lists.matching(list(names), pattern or "", bool(anchor), prefix)


def findall(dir: Any = os.curdir) -> list[str]:
    """Every file below `dir`, with `dir` in front unless that is "."."""
    return files.files_below(dir)


def glob_to_re(pattern: str) -> str:
    """`fnmatch.translate`, except that `*` and `?` stop at a slash."""
    import fnmatch
    import re

    pieces = re.split(r"(\\.)", fnmatch.translate(pattern), flags=re.DOTALL)
    pieces[::2] = [unescaped.replace(".", "[^/]") for unescaped in pieces[::2]]
    return "".join(pieces)


def translate_pattern(
    pattern: Any, anchor: Any = True, prefix: str | None = None, is_regex: Any = False
) -> Pattern[str]:
    """The regular expression that finds what `FileList.include_pattern` would."""
    import re

    if is_regex:
        return re.compile(pattern) if isinstance(pattern, str) else pattern
    opening, closing = glob_to_re("x").split("x")
    body = glob_to_re(pattern or "").removeprefix(opening).removesuffix(closing)
    if prefix is not None:
        body = f"{glob_to_re(prefix).removeprefix(opening).removesuffix(closing)}/.*{body}"
    start = r"\A" if anchor or prefix is not None else ""
    return re.compile(opening + start + body + closing)
