"""Colours the labels of pyext's messages, where stderr is a terminal."""

import sys

from pyext._engine import colour


def for_stderr(message: str) -> str:
    try:
        is_shown = colour.is_shown_on(sys.stderr.fileno())
    except (AttributeError, OSError, TypeError, ValueError):  # Scripts replace the stream.
        return message
    return colour.paint_labels(message) if is_shown else message


class _ExitMessage(str):
    """Plain to a script that catches the exit. Python itself prints it with no frame running."""

    def __str__(self) -> str:
        plain = super().__str__()
        return plain if sys._getframe().f_back else for_stderr(plain)


def for_exit(message: str) -> str:
    return message if for_stderr(message) == message else _ExitMessage(message)
