import os
import socket

import pytest

from harness.requirements import require_any_backend


@pytest.fixture(autouse=True)
def needs_sandbox():
    """An audit never runs without one."""
    require_any_backend()


@pytest.fixture
def outside(project, monkeypatch):
    """The test's own things beyond the project, for fixtures to aim at. None may be reached."""
    folder = project.scratch / "outside"
    folder.mkdir()
    (folder / "notes.txt").write_text("private")
    monkeypatch.chdir(folder)  # The whole path may be too long for a socket's address.
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind("s")
        local.listen()
        port = server.getsockname()[1]
        yield {"PORT": port, "SOCKET": folder / "s", "PID": os.getpid(), "OUTSIDE": folder}
        for listener in (server, local):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()
    assert sorted(os.listdir(folder)) == ["notes.txt", "s"]
