"""Servers for a shared cache, on loopback. Each is a context manager that stops what it started."""

import asyncio
import contextlib
import dataclasses
import os
import shutil
import signal
import socket
import subprocess
import threading
from pathlib import Path

from harness.environment import DEV_HOME
from harness.native import wait_until
from harness.requirements import machine_lacks

USER, PASSWORD = "builder", "pa55-w0rd-of-the-test"

NGINX_CONFIGURATION = """
daemon off;
master_process off;
pid {folder}/pid;
events {{ worker_connections 2048; }}
http {{
    log_format requests '$connection $request_method $status $uri';
    access_log {folder}/requests requests;
    client_body_temp_path {folder}/incoming;
    proxy_temp_path {folder}/unused;
    fastcgi_temp_path {folder}/unused;
    uwsgi_temp_path {folder}/unused;
    scgi_temp_path {folder}/unused;
    server {{
        listen 127.0.0.1:{port} {tls};
        root {folder}/data;
        dav_methods PUT;
        create_full_put_path on;
        client_max_body_size 512m;
        {more}
    }}
}}
"""
NGINX_SECURITY = """
ssl_certificate {folder}/certificate.pem;
ssl_certificate_key {folder}/key.pem;
auth_basic cache;
auth_basic_user_file {folder}/passwords;
"""


@dataclasses.dataclass
class Server:
    url: str
    env: dict[str, object]
    folder: Path
    port: int = 0
    process: subprocess.Popen | None = None

    def objects(self):
        return sorted(file for file in (self.folder / "data").rglob("*") if file.is_file())

    def requests(self):
        """nginx's since the last call, as (connection, method, status, path)."""
        log = self.folder / "requests"
        lines = log.read_text().splitlines()
        log.write_text("")
        return [tuple(line.split()) for line in lines]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def _running(argv, folder, port, env=None):
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env={"PATH": "/usr/bin:/bin", "HOME": str(folder)} | (env or {}),
            start_new_session=True,
        )
    try:
        wait_until(lambda: process.poll() is not None or _is_listening(port))
        assert process.poll() is None, (folder / "log").read_text()
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:{DEV_HOME}/minio/bin")
    return found or machine_lacks(f"{name} is not installed; scripts/setup --all installs it")


@contextlib.contextmanager
def nginx(folder, *, secure=False, more=""):
    """With WebDAV; if `secure`, also with TLS and a password."""
    (folder / "data").mkdir(parents=True, exist_ok=True)
    port, env = free_port(), {"no_proxy": "127.0.0.1"}
    if secure:
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t"
        names = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
        subprocess.run(f"{request} {names}".split(), cwd=folder, check=True, capture_output=True)
        (folder / "passwords").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n")
        more += NGINX_SECURITY.format(folder=folder)
        env["SSL_CERT_FILE"] = env["CURL_CA_BUNDLE"] = folder / "certificate.pem"
    tls = "ssl" if secure else ""
    text = NGINX_CONFIGURATION.format(folder=folder, port=port, tls=tls, more=more)
    (folder / "nginx.conf").write_text(text)
    argv = [_program("nginx"), "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with _running(argv, folder, port) as process:
        start = f"https://{USER}:{PASSWORD}@" if secure else "http://"
        yield Server(f"{start}127.0.0.1:{port}/cache", env, folder, port, process)


@contextlib.contextmanager
def minio(folder):
    """An S3 server with the bucket `team`. It has no console and asks for no updates."""
    (folder / "data/team").mkdir(parents=True)
    port = free_port()
    own = {"MINIO_ROOT_USER": USER, "MINIO_ROOT_PASSWORD": PASSWORD, "MINIO_CI_CD": "1"}
    own |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
    argv = [_program("minio"), "server", f"--address=127.0.0.1:{port}", folder / "data"]
    with _running(argv, folder, port, own) as process:
        wait_until(lambda: "API:" in (folder / "log").read_text())
        env = {"AWS_ACCESS_KEY_ID": USER, "AWS_SECRET_ACCESS_KEY": PASSWORD}
        env |= {"AWS_SESSION_TOKEN": None, "AWS_PROFILE": None, "AWS_ENDPOINT_URL_S3": None}
        env |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "no_proxy": "127.0.0.1"}
        yield Server("s3://team/a prefix", env, folder, port, process)


@contextlib.contextmanager
def distccd(folder, slots):
    """Its `url` is an entry for DISTCC_HOSTS."""
    folder.mkdir(parents=True)
    port = free_port()
    argv = [_program("distccd"), "--daemon", "--no-detach", "--listen=127.0.0.1", f"--port={port}"]
    argv += ["--allow=127.0.0.1", f"--jobs={slots}", "--enable-tcp-insecure"]
    with _running([*argv, "--log-stderr", "--verbose"], folder, port) as process:
        yield Server(f"127.0.0.1:{port}/{slots}", {}, folder, port, process)


@contextlib.contextmanager
def listener(handle):
    """Gives the URL at which `handle(reader, writer)` is awaited for each connection."""

    async def guarded(reader, writer):
        with contextlib.suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            await handle(reader, writer)
        writer.close()

    async def serve():
        nonlocal stop
        stopped, loop = asyncio.Event(), asyncio.get_running_loop()
        server = await asyncio.start_server(guarded, sock=bound, backlog=1024)
        stop = lambda: loop.call_soon_threadsafe(stopped.set)  # noqa: E731
        await stopped.wait()
        server.close()

    stop = None
    with socket.create_server(("127.0.0.1", 0)) as bound:
        thread = threading.Thread(target=asyncio.run, args=(serve(),))
        thread.start()
        wait_until(lambda: stop)
        try:
            yield f"http://127.0.0.1:{bound.getsockname()[1]}/cache"
        finally:
            stop()
            thread.join()


def delayed(server, seconds):
    """A listener in front of `server` that holds each request back."""

    async def forward(reader, writer, delay):
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 20):
                if delay and data.startswith((b"GET /", b"PUT /")):
                    await asyncio.sleep(delay)
                writer.write(data)
                await writer.drain()
        writer.close()

    async def handle(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(forward(reader, requests, seconds), forward(answers, writer, 0))

    return listener(handle)
