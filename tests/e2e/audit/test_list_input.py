"""What an audit does with lists that it cannot follow, that are large, or that are on a server."""

import hashlib

import pytest

from harness.audit_cases import PLAIN_SETUP, audit

PYLOCK = 'lock-version = "1.0"\n{}\n[[packages]]\nname = "p"\n{}'
UV_LOCK = 'version = 1\n{}\n[[package]]\nname = "p"\n{}'
FOLDER = 'directory = {path = "tree"}'
WHEELS = 'wheels = [{path = "p-1-py3-none-any.whl"}]'


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("pylock.toml", PYLOCK.format("patches = []", FOLDER), "key 'patches' on line 2"),
        ("pylock.toml", PYLOCK.format("", FOLDER + "\npatch = 'x'"), "key 'patch' on line 6"),
        ("pylock.toml", PYLOCK.format("", FOLDER[:-1] + ", sub = 'x'}"), "key 'sub'"),
        ("pylock.toml", PYLOCK.format("", FOLDER[:-1] + ", subdirectory = ['x']}"), "not a string"),
        ("pylock.toml", PYLOCK.format("", f"{FOLDER}\n{WHEELS}"), "several sources"),
        ("pylock.toml", PYLOCK.format("", WHEELS + "\nsdist = {name = 'x'}"), "names no source"),
        ("pylock.toml", PYLOCK.format("", "wheels = [{path = 'p-1.tar.gz'}]"), "is no wheel"),
        ("pylock.toml", PYLOCK.format("", "wheels = []"), "names no source"),
        ("pylock.toml", 'lock-version = "1.0"\n[[package]]\nname = "p"', "key 'package'"),
        ("uv.lock", UV_LOCK.format("", "source = {directory = 'tree', x = ''}"), "key 'x'"),
        ("uv.lock", UV_LOCK.format("", "source = {virtual = '.'}\nneeds = []"), "key 'needs'"),
        ("uv.lock", UV_LOCK.format("", "source = {git = 'file:///x?lfs=true#0'}"), "'lfs'"),
        ("r.txt", "./tree --config-settings a=b", "--config-settings may change the build"),
        ("r.txt", "-e ./tree -C a=b", "--config-settings may change the build"),
        ("r.txt", "--use-feature later\n./tree", "--use-feature 'later'"),
        ("r.txt", "./tree --hash=sha256:00", "cannot be checked for a folder"),
        ("r.txt", "./tree#part=x", "'part' in the fragment"),
    ],
)
def test_what_is_not_understood_is_not_audited(project, name, text, cause):
    project.write({"tree/setup.py": PLAIN_SETUP, name: text})
    (target,) = audit(project, "-r", name, status=3)["targets"]
    assert target["verdict"] == "not audited"
    assert cause in target["problem"]


def test_every_hash_in_a_lock_is_checked(project, index):
    sdist = index.add_sdist("p", {"setup.py": PLAIN_SETUP})
    content = sdist.read_bytes()
    right = {name: hashlib.new(name, content).hexdigest() for name in ("md5", "sha3_384")}
    right["blake2b"] = hashlib.blake2b(content, digest_size=32).hexdigest()
    for more, cause in ({}, ""), ({"sha512": "00"}, "not all of"), ({"crc": "00"}, "kind 'crc'"):
        hashes = ", ".join(f"{name} = '{digest}'" for name, digest in (right | more).items())
        entry = f"sdist = {{path = '{sdist}', hashes = {{{hashes}}}}}"
        project.write({"pylock.toml": PYLOCK.format("", entry)})
        report = audit(project, "--metadata-only", "-r", "pylock.toml", status=3 if cause else 0)
        assert cause in report["targets"][0]["problem"]


def test_an_archive_needs_no_project_at_its_top(project, index):
    setup = "import os; os.getenv('NPM_TOKEN'); open('../VERSION')\n" + PLAIN_SETUP
    sdist = index.add_sdist("p", {"lib/setup.py": setup, "VERSION": "1"})
    project.write({"r.txt": f"p @ {sdist.as_uri()}#subdirectory=lib"})
    report = audit(project, "--isolated", "-r", "r.txt", status=1)
    assert report["targets"][0]["complete"]
    assert {each["file"] for each in report["findings"]} == {"setup.py"}


def test_a_constraints_url_replaces_a_pin(project):
    project.write({"tree/setup.py": PLAIN_SETUP, "r.txt": "-c c.txt\np==1"})
    project.write({"c.txt": f"p @ {(project / 'tree').as_uri()}"})
    assert audit(project, "--metadata-only", "-r", "r.txt", status=0)["targets"][0]["complete"]


def test_a_list_on_a_server_includes_those_beside_it(project, index):
    index.add_sdist("p", {"setup.py": PLAIN_SETUP})
    (index.folder / "one.txt").write_text("-r two.txt")
    (index.folder / "two.txt").write_text("p")
    root = index.url.removesuffix("/simple").replace("//", "//me:secret@")
    project.write({"r.txt": f"-r {root}/one.txt"})
    assert audit(project, "--metadata-only", "-r", "r.txt")["targets"][0]["target"] == "p==1.0"
    (index.folder / "two.txt").write_text("\np=")
    errors = project.pyext("audit", "-r", "r.txt", status=2).stderr
    assert "/two.txt:2: " in errors
    assert "secret" not in errors


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_lock_and_a_baseline_as_windows_saves_them(project, encoding):
    project.write({"tree/setup.py": "import os; os.getenv('API_KEY')\n" + PLAIN_SETUP})
    (project / "pylock.toml").write_text(PYLOCK.format("", FOLDER), encoding, newline="\r\n")
    words = "audit", "--metadata-only", "--format=json", "-r", "pylock.toml"
    (project / "old.json").write_text(project.pyext(*words, status=1).stdout, encoding)
    project.pyext(*words, "--baseline=old.json", status=0)


TOO_MUCH = {
    "16 MiB": ("r.txt", lambda: "#\n" * (9 << 20)),
    "r.txt:1: this passes the limit of 1 MiB for a line": ("r.txt", lambda: "p" * (2 << 20)),
    "r.txt:10001: this passes the limit of 10,000": ("r.txt", lambda: "p>1\n" * 10_001),
    "16 KiB": ("r.txt", lambda: "--no-binary p\n" * 2000),
    "null bytes": ("r.txt", lambda: "p\0\n\0"),
    "10,000 packages": ("uv.lock", lambda: "version = 1\n" + "[[package]]\n" * 10_001),
    "2,000,000": ("uv.lock", lambda: "version = [" + "1," * 2_000_000 + "]"),
}


@pytest.mark.parametrize("complaint", TOO_MUCH)
def test_a_list_past_a_limit_is_refused(project, complaint):
    name, make = TOO_MUCH[complaint]
    (project / name).write_text(make())
    assert complaint in project.pyext("audit", "-r", name, status=2).stderr
