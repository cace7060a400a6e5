"""A shared cache that fails costs one warning, and never the build."""

import asyncio
import ctypes.util
import os
import random

import pytest

from harness import DEV_HOME, servers
from harness.environment import base_pythons
from harness.machines import machine, reasons, run_with, warnings
from harness.native import script, source, value
from harness.servers import PASSWORD, Server

WRITE = "--remote-cache-write"


@pytest.fixture
def sources(project):
    files = {f"{name}.c": source(ord(name)) for name in "abc"}
    files["a.c"] += 'asm(".data; .incbin \\"noise\\"; .text");'
    files["noise"] = random.Random(1).randbytes(200_000)
    setup = script('[Extension(n, [n + ".c"]) for n in "abc"]')
    return project.write({"setup.py": setup, **files})


def builds_with_one_warning(project, server, expected, *options):
    result = run_with(project, server, *options)
    (warning,) = warnings(result)
    assert expected in warning
    assert PASSWORD not in result.output
    assert [value(project, name) for name in "abc"] == [97, 98, 99]
    return result


def at(url):
    return Server(url, {"no_proxy": "127.0.0.1"}, None)


def answering(head, piece=b"", pause=0.0):
    """Answers each request with `head`, and then with `piece` for ever."""

    async def handle(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(head)
        while piece:
            writer.write(piece)
            await writer.drain()
            await asyncio.sleep(pause)

    return handle


async def never_answering(reader, writer):
    await asyncio.Event().wait()


OK = b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"
FAULTS = {
    "silent": (never_answering, "is too slow"),
    "trickling": (answering(OK + b"pyext shared 1\n", b"x", 0.05), "is too slow"),
    "endless": (answering(OK + b"pyext shared 1\n", bytes(1 << 18)), "the shared cache at"),
    "a web page": (answering(OK + b"<html>Sign in</html>"), "damaged, or no entry"),
    "no HTTP": (answering(b"\x1b[2J\0nonsense\r\n\r\n"), "cannot be read"),
    "hanging up": (answering(b""), "cannot be read"),
    "failing": (answering(b"HTTP/1.1 503 No\r\n\r\n"), "cannot be read (HTTP 503)"),
    "busy": (answering(b"HTTP/1.1 429 No\r\n\r\n"), "cannot be read (HTTP 429)"),
    "redirecting": (answering(b"HTTP/1.1 302 Go\r\nLocation: /\r\n\r\n"), "(HTTP 302)"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_server(sources, fault):
    handle, expected = FAULTS[fault]
    with servers.listener(handle) as url:
        builds_with_one_warning(sources, at(url), expected, WRITE)


def test_a_server_that_is_down(sources):
    url = f"http://user:{PASSWORD}@127.0.0.1:{servers.free_port()}/cache"
    builds_with_one_warning(sources, at(url), "cannot be read", WRITE)


def test_a_full_server_is_still_read(sources, tmp_path):
    with servers.nginx(tmp_path / "nginx") as server:
        run_with(machine(sources, "first"), server, WRITE)
    full = "if ($request_method = PUT) { return 507; }"
    with servers.nginx(tmp_path / "nginx", more=full) as server:
        second = machine(sources, "second").write({"b.c": source("97 + 1")})
        result = builds_with_one_warning(second, server, "refuses uploads (HTTP 507)", WRITE)
    assert reasons(result)["c.c"] == "shared-hit"


def test_a_wrong_password_and_an_unknown_certificate(sources, tmp_path):
    with servers.nginx(tmp_path / "nginx", secure=True) as server:
        wrong = Server(server.url.replace("@", "x@"), server.env, None)
        builds_with_one_warning(machine(sources, "first"), wrong, "HTTP 401", WRITE)
        builds_with_one_warning(machine(sources, "second"), at(server.url), "certificate", WRITE)
        assert server.objects() == []


def test_a_wrong_key_or_bucket(sources, tmp_path):
    with servers.minio(tmp_path / "minio") as server:
        wrong = Server(server.url, server.env | {"AWS_SECRET_ACCESS_KEY": "wrong"}, None)
        builds_with_one_warning(machine(sources, "first"), wrong, "SignatureDoesNotMatch")
        wrong = Server("s3://nobody", server.env, None)
        builds_with_one_warning(machine(sources, "second"), wrong, "NoSuchBucket")
        wrong = Server(server.url, server.env | {"AWS_ACCESS_KEY_ID": None}, None)
        refused = "refused every request (HTTP 403 AccessDenied)"
        builds_with_one_warning(machine(sources, "third"), wrong, refused)


def test_a_bucket_that_answers_403_for_a_missing_object(sources, tmp_path):
    unlisted = "error_page 404 = @hidden; location @hidden { return 403; }"
    with servers.nginx(tmp_path / "nginx", secure=True, more=unlisted) as server:
        builds_with_one_warning(machine(sources, "early"), server, "refused every request")
        assert warnings(run_with(machine(sources, "first"), server, WRITE)) == []
        result = run_with(machine(sources, "second").write({"a.c": source(97)}), server)
        assert "403" in {status for _, _, status, _ in server.requests()}
    assert (warnings(result), reasons(result)["c.c"]) == ([], "shared-hit")


@pytest.mark.parametrize("status", [429, 504])
def test_a_passing_failure_is_tried_again(sources, status):
    asked = []

    async def handle(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        answer = status if len(asked) == 2 else 404
        writer.write(b"HTTP/1.1 %d No\r\nConnection: close\r\n\r\n" % answer)

    with servers.listener(handle) as url:
        assert warnings(run_with(sources, at(url))) == []
    assert asked.count(asked[1]) == 2


def test_the_signature_covers_the_port_and_the_session_token(sources):
    heads = []

    async def handle(reader, writer):
        heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 404 No\r\nConnection: close\r\n\r\n")

    keys = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key", "AWS_SESSION_TOKEN": "t"}
    with servers.listener(handle) as url:
        env = at(url).env | keys | {"AWS_ENDPOINT_URL_S3": url}
        run_with(sources, Server("s3://team", env, None))
    assert f"host: {url.split('/')[2]}\r\n" in heads[0].lower()
    assert "x-amz-security-token: t\r\n" in heads[0]
    assert "SignedHeaders=host;x-amz-content-sha256;x-amz-date;x-amz-security-token," in heads[0]


def test_a_profiles_services_section_names_the_server(sources, tmp_path):
    with servers.minio(tmp_path / "minio") as server:
        config = (
            f"[default]\n services = own\n endpoint_url = http://127.0.0.1:{servers.free_port()}\n"
            f"[services own]\n s3 =\n  endpoint_url = {server.env['AWS_ENDPOINT_URL']}\n"
            f" sqs =\n  endpoint_url = http://127.0.0.1:{servers.free_port()}\n"
        )
        server.env |= {"AWS_ENDPOINT_URL": None, "AWS_CONFIG_FILE": sources / "aws"}
        assert warnings(run_with(sources.write({"aws": config}), server, WRITE)) == []
        assert server.objects()
    sources.write({"aws": config.replace("[services own]", "[services other]")})
    builds_with_one_warning(sources, server, "names [services own], which is missing")


def test_a_disk_that_is_not_mounted(sources, tmp_path):
    builds_with_one_warning(sources, at(tmp_path / "share/cache"), "No such file", WRITE)
    assert not (tmp_path / "share").exists()


def test_without_libcurl(sources, tmp_path):
    (tmp_path / ctypes.util.find_library("curl")).write_text("no library")
    server = Server(f"http://127.0.0.1:{servers.free_port()}", {"LD_LIBRARY_PATH": tmp_path}, None)
    builds_with_one_warning(sources, server, "libcurl.so.4")


def flip_a_bit(files):
    for file in files:
        content = bytearray(file.read_bytes())
        content[len(content) // 2] ^= 1
        file.write_bytes(content)


def rotate(files):
    contents = [file.read_bytes() for file in files]
    for file, content in zip(files, contents[1:] + contents[:1], strict=True):
        file.write_bytes(content)


def damage_the_outputs(files):
    flip_a_bit([file for file in files if file.stat().st_size > 100_000])


def make_pipes(files):
    for file in files:
        file.unlink()
        os.mkfifo(file)


@pytest.mark.parametrize("damage", [flip_a_bit, rotate, damage_the_outputs, make_pipes])
def test_damaged_objects_are_misses_that_a_writer_repairs(sources, tmp_path, damage):
    disk = Server(tmp_path / "data", {}, tmp_path)
    run_with(machine(sources, "first"), disk, WRITE)
    damage(disk.objects())
    result = builds_with_one_warning(machine(sources, "second"), disk, "damaged", WRITE)
    assert reasons(result)["a.c"] == "shared-damaged"
    assert set(reasons(run_with(machine(sources, "third"), disk)).values()) == {"shared-hit"}


def test_condas_own_openssl_still_loads(sources, tmp_path):
    python = DEV_HOME / "conda/bin/python"
    if not any(each.resolve() == python.resolve() for each in base_pythons()):
        pytest.skip("conda's Python has no engine; scripts/setup --all builds one")
    sources.use_python(python)
    version = "import ssl, hashlib; print(ssl.OPENSSL_VERSION, hashlib.md5().hexdigest())\n"
    sources.write({"setup.py": (sources / "setup.py").read_text() + version})
    with servers.nginx(tmp_path / "nginx", secure=True) as server:
        result = run_with(sources, server, WRITE)
        assert (warnings(result), bool(server.objects())) == ([], True)
    assert sources.run(python, "-c", version).stdout in result.stdout
