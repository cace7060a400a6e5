"""A script for the parts of `--isolated` that only pip or Python's own library can do.

    _fetch.py pip ARGS...               runs this Python's pip, or the one that comes with it
    _fetch.py find REQUIREMENT FOLDER   downloads an sdist by pip's settings
    _fetch.py get URL FOLDER            downloads a file

Unlike `pip download`, it runs nothing of what it fetches.
"""

import base64
import glob
import hashlib
import netrc
import os
import runpy
import sys
import sysconfig
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import Request, urlopen

STATUS_WITHOUT_SDIST = 3
BLOCK = 1 << 16


def make_pip_importable() -> None:
    """A venv made by uv has no pip, but its base has the wheel from which ensurepip installs it."""
    if find_spec("pip"):
        return
    bundled = os.path.join(sysconfig.get_path("stdlib"), "ensurepip/_bundled")
    for folder in sysconfig.get_config_var("WHEEL_PKG_DIR"), bundled:
        if wheels := glob.glob(os.path.join(glob.escape(folder or bundled), "pip-*.whl")):
            sys.path.append(wheels[0])
            return
    sys.exit(f"there is no uv on PATH, and {sys.executable} has no pip; install either")


def save(url: str, blocks: Iterable[bytes], folder: str) -> None:
    """Write the file under the URL's name, if it has the hash that the URL gives."""
    parts = urlsplit(url)
    algorithm, _, expected = parts.fragment.partition("&")[0].partition("=")
    is_given = algorithm in hashlib.algorithms_guaranteed
    digest = hashlib.new(algorithm if is_given else "sha256")
    file = Path(folder, os.path.basename(unquote(parts.path)))
    with file.open("wb") as output:
        for block in blocks:
            digest.update(block)
            output.write(block)
    if is_given and digest.hexdigest() != expected.lower():
        file.unlink()
        sys.exit(f"{file.name} has the {algorithm} {digest.hexdigest()}, not {expected}")


def find(requirement: str, folder: str) -> None:
    wanted = import_module("pip._vendor.packaging.requirements").Requirement(requirement)
    command = import_module("pip._internal.commands").create_command("download")
    options, _ = command.parse_args([])
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, ignore_requires_python=True)
        known = finder.find_all_candidates(wanted.name)
        versions = list(wanted.specifier.filter({each.version for each in known}))
        if not versions:
            sys.exit("the index has no such release")
        current = {each.version for each in known if not each.link.is_yanked}
        version = max(current.intersection(versions) or versions)
        links = [each.link for each in known if each.version == version and not each.link.is_wheel]
        if not links:
            sys.exit(STATUS_WITHOUT_SDIST)
        # Compression on the way would be undone, and change the archive's bytes.
        plain = {"Accept-Encoding": "identity"}
        response = session.get(links[0].url_without_fragment, headers=plain, stream=True)
        response.raise_for_status()
        save(links[0].url, iter(lambda: response.raw.read(BLOCK), b""), folder)


def credentials(address: SplitResult) -> str | None:
    """From the URL, from that of an index on the same server, or from .netrc."""
    indexes = (value for name, value in os.environ.items() if name.startswith("UV_"))
    urls = [word[word.find("http") :] for value in indexes for word in value.split()]
    for each in address, *map(urlsplit, filter(lambda url: url.startswith("http"), urls)):
        server = each.scheme, each.netloc.rpartition("@")[2]
        if each.username and server == (address.scheme, address.netloc.rpartition("@")[2]):
            return unquote(f"{each.username}:{each.password or ''}")
    try:
        entry = netrc.netrc(os.environ.get("NETRC")).authenticators(address.hostname or "")
    except FileNotFoundError:
        return None
    return entry and f"{entry[0]}:{entry[2]}"


def get(url: str, folder: str) -> None:
    if url.startswith("/"):
        file, mark, digest = url.rpartition("#") if "#sha256=" in url else (url, "", "")
        url = Path(file).as_uri() + mark + digest
    address = urlsplit(url)
    request = Request(address._replace(netloc=address.netloc.rpartition("@")[2]).geturl())
    if secret := address.hostname and credentials(address):
        token = base64.b64encode(secret.encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {token}")
    with urlopen(request, timeout=60) as response:
        save(url, iter(lambda: response.read(BLOCK), b""), folder)


def main(action: str, *arguments: str) -> None:
    if action != "get":
        make_pip_importable()
    if action == "pip":
        sys.argv[1:] = arguments
        runpy.run_module("pip", run_name="__main__", alter_sys=True)
        return
    try:
        (find if action == "find" else get)(*arguments)
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
