"""A script for the parts of `--isolated` that only pip or Python's own library can do.

    _fetch.py pip PYTHON KEYRING ARGS...   runs this Python's pip for the environment of PYTHON
    _fetch.py links NAME REQUEST           lists a package's files in the indexes
    _fetch.py get FOLDER REQUEST           downloads an archive
    _fetch.py list FILE REQUEST            downloads a requirements file
    _fetch.py digest FILE REQUEST          prints a file's hash
    _fetch.py fitting "" REQUEST           prints those wheels that this Python can install

The file REQUEST has names and values, separated by null bytes. The cause of a failure goes to
standard output. Unlike `pip download`, this runs nothing of what it fetches.
"""

import base64
import contextlib
import glob
import hashlib
import ipaddress
import json
import netrc
import os
import platform
import re
import runpy
import shutil
import ssl
import subprocess
import sys
import sysconfig
import tarfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from http.client import HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from importlib import import_module
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener, getproxies

ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html, text/html"
PASSING_FAULTS = 408, 429, 500, 502, 503, 504, 520, 527
HASH = re.compile(r"(?:^|&)(md5|sha\d+|sha3_\d+|blake2[bs]|blake2b_256)=([^&]*)")
SDIST = re.compile(r"(.+?)\.(zip|tar|tar\.(gz|bz2|xz|lz|lzma)|tgz|tbz|txz|tlz)", re.IGNORECASE)


class FetchError(Exception):
    def __init__(self, url: str, cause: object, status: int = 0) -> None:
        shown = urlsplit(without_login(url))._replace(query="", fragment="").geturl()
        super().__init__(f"{shown}: {cause}")
        self.status = status


class Link(NamedTuple):
    url: str
    requires_python: str = ""
    is_yanked: bool = False


def run_pip(python: str, keyring: str, *arguments: str) -> None:
    # A venv made by uv has no pip, but its base has the wheel from which ensurepip installs it.
    bundled = os.path.join(sysconfig.get_path("stdlib"), "ensurepip/_bundled")
    for folder in sysconfig.get_config_var("WHEEL_PKG_DIR"), bundled:
        sys.path += glob.glob(os.path.join(glob.escape(folder or bundled), "pip-*.whl"))
    if not find_spec("pip"):
        sys.exit(f"{sys.executable} has no pip; install it, or use uv with PYEXT_INSTALLER=uv")
    pip = import_module("pip")
    if keyring:  # With --no-input, pip uses a keyring only if it is told which.
        os.environ["PIP_KEYRING_PROVIDER"] = "subprocess"
    if [*map(int, re.findall(r"\d+", pip.__version__))] < [22, 3]:
        # It has no --python. Started by its folder, it also sees the packages beside it.
        os.environ["PIP_IGNORE_INSTALLED"] = "1"
        os.execv(python, [python, pip.__path__[0], *arguments])
    sys.argv[1:] = "--python", python, *arguments
    runpy.run_module("pip", run_name="__main__", alter_sys=True)


def without_login(url: str) -> str:
    return re.sub(r"^([^/]*//)[^/?#]*@", r"\1", url)


def as_url(place: str) -> str:
    file, mark, digest = place.rpartition("#") if "#sha256=" in place else (place, "", "")
    return Path(file).as_uri() + mark + digest if place.startswith("/") else place


def file_name(url: str) -> str:
    return os.path.basename(unquote(urlsplit(url).path))


class Proxies(ProxyHandler):
    """pip and uv also take ranges of addresses in `no_proxy`."""

    def proxy_open(self, req: Request, proxy: str, type: str) -> object:
        for entry in getproxies().get("no", "").split(","):
            with contextlib.suppress(ValueError):
                address = ipaddress.ip_address(urlsplit(req.full_url).hostname or "")
                if address in ipaddress.ip_network(entry.strip(), strict=False):
                    return None
        return super().proxy_open(req, proxy, type)


class Client(HTTPSHandler):
    """Reaches servers as the installers' settings say. It also sees each step of a redirect."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self.given: dict[str, list[str]] = defaultdict(list)
        fields = os.fsdecode(Path(file).read_bytes()).split("\0")
        for name, value in zip(fields[::2], fields[1::2], strict=True):
            self.given[name].append(value)
        self.logins = [
            url for name in ("url", "index", "links", "login") for url in self.given[name]
        ]
        proxies = getproxies()
        for scheme in "http", "https":
            if proxy := self.first(f"{scheme}-proxy", proxies.get(scheme, proxies.get("all", ""))):
                proxies[scheme] = proxy
        self.opener = build_opener(Proxies(proxies), self)

    def first(self, name: str, default: str = "") -> str:
        return next(iter(self.given[name]), default)

    def is_trusted(self, url: str) -> bool:
        address = urlsplit(without_login(url))
        hosts = {each.rpartition("//")[2].rstrip("/") for each in self.given["trusted-host"]}
        return address.netloc in hosts or address.hostname in hosts

    def login(self, url: str) -> tuple[str, str]:
        """From the nearest of the known URLs on the same server, or else from .netrc."""
        address = urlsplit(url)
        known = [
            each
            for each in map(urlsplit, self.logins)
            if (each.username or each.password)
            and (each.scheme, each.netloc.rpartition("@")[2]) == (address.scheme, address.netloc)
        ]
        if known:
            best = max(known, key=lambda each: (address.path.startswith(each.path), len(each.path)))
            return unquote(best.username or ""), unquote(best.password or "")
        with contextlib.suppress(OSError, netrc.NetrcParseError):
            file = os.environ.get("NETRC") or os.path.expanduser("~/.netrc")
            if entry := netrc.netrc(file).authenticators(address.hostname or ""):
                return entry[0], entry[2] or ""
        return "", ""

    def ask_keyring(self, url: str) -> bool:
        """Whether it has a password for the user name in the settings."""
        address, (user, password) = urlsplit(url), self.login(url)
        if password or not user or self.first("keyring") == "disabled":
            return False
        for service in (url, address.netloc) if shutil.which("keyring") else ():
            argv = "keyring", "get", service, user
            answer = subprocess.run(argv, input=b"", capture_output=True, check=False)
            if answer.returncode == 0 and (secret := answer.stdout.rstrip(b"\r\n")):
                login = f"{quote(user, safe='')}:{quote(secret, safe='')}@{address.netloc}"
                self.logins.insert(0, address._replace(netloc=login).geturl())
                return True
        return False

    def http_request(self, request: Request) -> Request:
        if any(login := self.login(request.full_url)):
            token = base64.b64encode(":".join(login).encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {token}")
        return self.do_request_(request)

    https_request = http_request

    def https_open(self, req: Request) -> HTTPResponse:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
        for place in set(filter(os.path.exists, self.given["cert"])):
            context.load_verify_locations(*((None, place) if os.path.isdir(place) else (place,)))
        if own := self.first("client-cert"):
            context.load_cert_chain(own)
        if self.is_trusted(req.full_url):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return self.do_open(HTTPSConnection, req, context=context)

    def read_once(self, url: str, output: BinaryIO, accept: str) -> HTTPResponse:
        output.seek(0)
        output.truncate()
        asked = Request(url, headers={"Accept": accept, "User-Agent": "pyext"})
        with self.opener.open(asked, timeout=float(self.first("timeout", "30"))) as response:
            limit = int(self.first("limit", "0"))
            while block := response.read(1 << 16):
                output.write(block)
                if limit and output.tell() > limit << 20:
                    raise FetchError(url, f"it is larger than the limit of {limit} MiB")
            if getattr(response, "length", 0):
                raise IncompleteRead(b"")
            return response

    def read(self, url: str, output: BinaryIO, accept: str = "*/*") -> HTTPResponse:
        """Writes the whole body to `output`, and tries again after a fault that may pass."""
        self.logins.insert(0, url)
        url = quote(without_login(url).partition("#")[0], safe="%/:=&?~+!$,;'@()*[]")
        if self.given["offline"] and not url.startswith("file:"):
            raise FetchError(url, "uv is set to work offline")
        attempt, retries = 0, int(self.first("retries", "3"))
        while True:
            try:
                return self.read_once(url, output, accept)
            except HTTPError as error:
                if error.code == 401 and self.ask_keyring(url):
                    continue
                cause = f"the server answered {error.code} {error.reason}"
                if error.code == 401:
                    has_login = any(self.login(url))
                    cause += "; the password is wrong" if has_login else "; it needs a password"
                failure, may_pass = FetchError(url, cause, error.code), error.code in PASSING_FAULTS
            except IncompleteRead:
                failure, may_pass = FetchError(url, "the download was cut short"), True
            except (OSError, HTTPException, ValueError) as error:
                reason = getattr(error, "reason", error)
                failure = FetchError(url, reason, 404 * isinstance(reason, FileNotFoundError))
                may_pass = isinstance(reason, ConnectionError | TimeoutError)
            if not may_pass or attempt >= retries:
                raise failure
            time.sleep(min(0.1 * 2**attempt, 10))
            attempt += 1


class Page(HTMLParser):
    def __init__(self, url: str, content: str) -> None:
        super().__init__()
        self.base = url
        self.links: list[Link] = []
        self.feed(content)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        url = urljoin(self.base, given.get("href") or "")
        if tag == "base":
            self.base = url
        elif tag == "a":
            python = given.get("data-requires-python") or ""
            self.links.append(Link(url, python, "data-yanked" in given))


def links_at(client: Client, url: str) -> list[Link]:
    if url.startswith("file:") and (folder := Path(unquote(urlsplit(url).path))).is_dir():
        if not (url.endswith("/") and (folder / "index.html").exists()):
            files = [file.absolute().as_uri() for file in sorted(folder.iterdir())]
            pages = [file for file in files if file.endswith((".html", ".htm"))]
            return [*map(Link, files), *(link for it in pages for link in links_at(client, it))]
        url += "index.html"
    if file_name(url).endswith(".whl") or SDIST.fullmatch(file_name(url)):
        return [Link(url)]
    response = client.read(url, body := BytesIO(), ACCEPT)
    content = body.getvalue().decode(errors="replace")
    if not response.headers.get_content_type().endswith("json"):
        links = Page(response.url, content).links
    else:
        try:
            links = [
                Link(
                    urljoin(response.url, file["url"]).partition("#")[0]
                    + "#"
                    + "&".join(f"{name}={digest}" for name, digest in file["hashes"].items()),
                    file.get("requires-python") or "",
                    bool(file.get("yanked")),
                )
                for file in json.loads(content)["files"]
            ]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise FetchError(url, "the answer is not a list of files") from None
    # A server may not name this machine's files.
    schemes = "http", "https", urlsplit(url).scheme
    return [link for link in links if urlsplit(link.url).scheme in schemes]


def fits_here(pythons: str, abis: str, platforms: str) -> bool:
    """Whether a wheel with these tags is for this Python and machine."""
    minor, (libc, version) = sys.version_info.minor, platform.libc_ver()
    earlier = {f"3{each}" for each in range(minor + 1)}
    own = f"cp3{minor}"
    pairs = {(own, own + sys.abiflags), (own, "none"), ("py3", "none")}
    pairs |= {(f"py{each}", "none") for each in earlier}
    pairs |= {(f"cp{each}", "abi3") for each in earlier if "t" not in sys.abiflags}
    systems = ["linux", "musllinux_1_1", "musllinux_1_2"]
    if libc == "glibc":
        systems[1:] = (f"manylinux_2_{each}" for each in range(int(version.split(".")[1]) + 1))
        systems += "manylinux1", "manylinux2010", "manylinux2014"
    machines = {"any", *(f"{system}_{platform.machine()}" for system in systems)}
    tags = {(python, abi) for python in pythons.split(".") for abi in abis.split(".")}
    return bool(tags & pairs and machines.intersection(platforms.split(".")))


def rows(name: str, links: list[Link]) -> Iterator[str]:
    """For each of the package's files: version, kind, yanked, Requires-Python and URL."""
    for link in links:
        found = re.fullmatch(f"(?i){name.replace('-', '[-_.]+')}-(.+)", file_name(link.url))
        parts = found[1].removesuffix(".whl").split("-") if found else []
        if found and (sdist := SDIST.fullmatch(found[1])):
            version, kind = sdist[1], "sdist"
        elif found and found[1].endswith(".whl") and len(parts) >= 4:
            version, kind = parts[0], "wheel" if fits_here(*parts[-3:]) else "foreign"
        else:
            continue
        fields = version, kind, "yanked" * link.is_yanked, link.requires_python, link.url
        yield "\t".join(re.sub(r"\s", " ", field) for field in fields)


def is_safe_for_pip(client: Client, url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with contextlib.suppress(ValueError):
        if host == "localhost" or ipaddress.ip_address(host).is_loopback:
            return True
    return not url.startswith("http:") or client.is_trusted(url)


def list_links(client: Client, name: str) -> None:
    """Prints Python's version, then the rows. Of equal files, the installer takes the first."""
    order = client.first("order")
    flat = [
        as_url(place.rstrip("/") if place[0] == "/" else place) for place in client.given["links"]
    ]
    pages = [f"{as_url(place).rstrip('/')}/{name}/" for place in client.given["index"]]
    found: list[str] = []
    refusal = None
    for url, place in zip(flat + pages, client.given["links"] + client.given["index"], strict=True):
        if order == "pip" and not is_safe_for_pip(client, url):
            raise FetchError(url, "pip asks a server without https only if it is a trusted-host")
        try:
            here = list(rows(name, links_at(client, url)))
        except FetchError as error:
            if str(error.status) in client.given[f"ignore {place}"]:
                continue
            # A bucket answers 403 for a package that it lacks, and pip goes on to the next index.
            if error.status != 404 and (error.status, order) != (403, "pip"):
                raise
            refusal = error if error.status == 403 else refusal
            continue
        found += here
        if here and order == "first" and url in pages:
            break
    if refusal and not found:
        raise refusal
    print(*sys.version_info[:3], sep=".")
    print(*(reversed(found) if order == "pip" else found), sep="\n")


def is_archive(file: Path, has_all_bytes: bool) -> bool:
    try:
        with tarfile.open(file) as archive:
            return has_all_bytes or bool(archive.getmembers())
    except Exception:  # Each kind of compression has errors of its own.
        return zipfile.is_zipfile(file)


def digest_of(file: Path, algorithm: str) -> str:
    digest = (
        hashlib.blake2b(digest_size=32) if algorithm == "blake2b_256" else hashlib.new(algorithm)
    )
    with file.open("rb") as content:
        while block := content.read(1 << 16):
            digest.update(block)
    return digest.hexdigest()


def print_digest(client: Client, file: str) -> None:
    print(digest_of(Path(file), client.first("algorithm")))


def print_fitting(client: Client, _: str) -> None:
    for name in client.first("wheels").split("/"):
        parts = name.removesuffix(".whl").split("-")
        if len(parts) >= 5 and fits_here(*parts[-3:]):
            print(name)


def download_list(client: Client, file: str) -> None:
    with open(file, "wb") as output:
        client.read(client.first("url"), output)


def download(client: Client, folder: str) -> None:
    """The caller discards `folder` after a failure."""
    url = as_url(client.first("url"))
    file = Path(folder, file_name(url).lstrip(".") or "archive")
    with file.open("wb") as output:
        response = client.read(url, output)
    hashes = HASH.findall(urlsplit(url).fragment)
    for algorithm, expected in hashes:
        if (digest := digest_of(file, algorithm)) != expected.lower():
            raise FetchError(url, f"it has the {algorithm} {digest}, not {expected}")
    if not hashes and not is_archive(file, "Content-Length" in response.headers):
        raise FetchError(url, "what the server sent is not a whole archive")


def main(action: str, *arguments: str) -> None:
    if action == "pip":
        run_pip(*arguments)
        return
    actions: dict[str, Callable[[Client, str], None]] = {
        "links": list_links,
        "get": download,
        "list": download_list,
        "digest": print_digest,
        "fitting": print_fitting,
    }
    try:
        actions[action](Client(arguments[1]), arguments[0])
    except (FetchError, OSError, ValueError) as error:
        print(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main(*sys.argv[1:])
