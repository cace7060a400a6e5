"""Runs a command on a pseudo-terminal."""

import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor

END = b"<end of the command>"


def shown_on_terminal(command, streams=("stdout", "stderr"), **options):
    """The text that `command` writes to a terminal on `streams`; `options` are subprocess.run's."""
    screen, terminal = pty.openpty()

    # The kernel hands a terminal's output over in pieces, some of them after the writer has ended.
    def read_all():
        text = b""
        while END not in text:
            text += os.read(screen, 65536)
        return text.partition(END)[0].decode()

    with ThreadPoolExecutor(1) as reader:
        shown = reader.submit(read_all)
        try:
            subprocess.run(command, **dict.fromkeys(streams, terminal), **options)
        finally:
            os.write(terminal, END)
    os.close(screen)
    os.close(terminal)
    return shown.result()
