"""`--remote-cache`: one machine compiles, and the others do not."""

import concurrent.futures
import json
import random
import re

import pytest

from harness import read_wheel, servers
from harness.installation import LIBRARY
from harness.machines import machine, reasons, run_with, warnings
from harness.native import BUILD, module_file, program, script, source, value
from harness.servers import PASSWORD, USER, Server

WRITE = "--remote-cache-write"
WHEEL = ("setup.py", "bdist_wheel")
# Too large to travel with its entry, or for libcurl to send without asking first.
NOISE = 'asm(".data; .incbin \\"noise\\"; .text");'


@pytest.fixture
def sources(project):
    files = {"m.c": source("N", '#include "n.h"'), "n.h": "#define N 7\n", "large.c": NOISE}
    files["noise"] = random.Random(1).randbytes(1_200_000)
    return project.write({"setup.py": script('[Extension("m", ["m.c", "large.c"])]'), **files})


@pytest.fixture
def web(tmp_path):
    with servers.nginx(tmp_path / "nginx") as server:
        yield server


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    return Server(str(tmp_path / "disk/data"), {}, tmp_path / "disk")


@pytest.fixture
def secure_web(tmp_path):
    with servers.nginx(tmp_path / "nginx", secure=True) as server:
        yield server


@pytest.fixture
def s3(tmp_path):
    with servers.minio(tmp_path / "minio") as server:
        yield server


def all_are(result, reason):
    assert warnings(result) == []
    assert set(reasons(result).values()) - {"not-a-compile"} == {reason}


@pytest.mark.parametrize("kind", ["secure_web", "s3", "disk"])
def test_a_second_machine_compiles_nothing(sources, request, kind):
    server = request.getfixturevalue(kind)
    first, second = machine(sources, "first"), machine(sources, "second")
    all_are(run_with(first, server, WRITE, command=WHEEL), "first-build")
    result = run_with(second, server, command=WHEEL)
    all_are(result, "shared-hit")
    assert "pyext: 0 compiled, 2 reused (2 from the shared cache) in" in result.stderr
    assert second.wheel().read_bytes() == first.wheel().read_bytes()

    all_are(second.pyext("--explain", *BUILD), "cached")
    counts = json.loads(second.pyext("cache", "stats", "--format", "json").stdout)
    assert [counts[name] for name in ("local_hits", "shared_hits", "misses")] == [3, 3, 0]
    assert (counts["hit_rate"], counts["shared_hit_rate"]) == (1, 0.5)
    assert "100% (50% local, 50% shared)" in second.pyext("cache", "stats").stdout


def test_nothing_is_written_unless_asked(sources, web):
    first = machine(sources, "first")
    run_with(first, web)
    assert {method for _, method, _, _ in web.requests()} == {"GET"}
    run_with(first, web, WRITE, "--no-cache")
    assert web.requests() == []
    # What the local cache has is uploaded too, once.
    all_are(run_with(first, web, WRITE), "cached")
    assert web.requests()
    run_with(first, web, WRITE)
    assert sum(method == "PUT" for _, method, _, _ in web.requests()) <= 1
    all_are(run_with(machine(sources, "second"), web), "shared-hit")


def test_a_project_cannot_name_a_cache_or_ask_to_write(sources, web):
    settings = {"remote-cache": web.url + "/other", "remote-cache-write": "1"}
    code = f"import pyext.build_meta as backend; backend.build_wheel('dist', {settings})"
    sources.write({"hook.py": code})
    result = run_with(sources, web, command=["hook.py"])
    assert len([line for line in warnings(result) if "ignoring the config setting" in line]) == 2
    assert {(method, "other" in path) for _, method, _, path in web.requests()} == {("GET", False)}


def test_a_result_that_does_not_fit_says_why(sources, disk):
    run_with(machine(sources, "first"), disk, WRITE)
    edited = machine(sources, "edited").write({"n.h": "#define N 8\n"})
    found = reasons(run_with(edited, disk, WRITE))
    assert found["m.c"] == "shared-mismatch (input-changed (n.h))"
    assert (found["large.c"], value(edited)) == ("shared-hit", 8)

    found = reasons(run_with(machine(sources, "flags"), disk, env={"CPPFLAGS": "-DOTHER"}))
    assert found["m.c"] == "shared-mismatch (command-changed (-DOTHER))"

    again = machine(sources, "again")
    all_are(run_with(again, disk), "shared-hit")
    assert value(again) == 7


def test_without_portable_paths_the_folder_is_blamed(sources, disk):
    env = {"PYEXT_PORTABLE_PATHS": 0}
    run_with(machine(sources, "first"), disk, WRITE, env=env)
    found = reasons(run_with(machine(sources, "second"), disk, env=env))
    assert found["m.c"] == "shared-mismatch (folder-changed)"


def test_cython_translations_are_shared(project, web):
    project.layers = ["cython"]
    setup = "from Cython.Build import cythonize\n" + script('cythonize("m.pyx", build_dir="made")')
    project.write({"setup.py": setup, "m.pyx": "cdef public int seven():\n    return 7\n"})
    project.env["CFLAGS"] = "-O0"
    first, second = machine(project, "first"), machine(project, "second")
    run_with(first, web, WRITE, command=WHEEL)
    result = run_with(second, web, command=WHEEL)
    all_are(result, "shared-hit")
    assert {"m.pyx", "made/m.c", "m"} <= reasons(result).keys()
    assert (second / "made/m.h").read_text() == (first / "made/m.h").read_text()
    assert read_wheel(second.wheel()) == read_wheel(first.wheel())


def test_compiles_below_a_wrapper_use_the_builds_own_connection(sources, secure_web):
    text = f'#!/bin/sh\nenv >> {sources.scratch}/variables\nexec gcc "$@"\n'
    sources.env["CC"] = program(sources, "cc", text)
    outputs = [
        run_with(machine(sources, "first"), secure_web, WRITE),
        run_with(machine(sources, "second"), secure_web),
    ]
    all_are(outputs[1], "shared-hit")
    assert PASSWORD not in (sources.scratch / "variables").read_text()


def test_compiles_below_cmake_are_shared(project, web):
    project.layers = ["cmake"]
    code = """
        class Build(build_ext):
            def run(self):
                self.spawn(["cmake", "-S", ".", "-B", "objects"])
                self.spawn(["cmake", "--build", "objects"])
    """
    lists = "cmake_minimum_required(VERSION 3.20)\nproject(m C)\nadd_library(m SHARED m.c)\n"
    setup = script('[Extension("m", [])]', code)
    project.write({"setup.py": setup, "m.c": source("1"), "CMakeLists.txt": lists})
    first, second = machine(project, "first"), machine(project, "second")
    run_with(first, web, WRITE)
    assert reasons(run_with(second, web))[str(second / "m.c")] == "shared-hit"
    assert (second / "objects/libm.so").read_bytes() == (first / "objects/libm.so").read_bytes()


def test_a_whole_build_is_fetched_ahead_over_kept_connections(project, web):
    """The script waits until every link has been asked for, before any compile is."""
    names = [f"m{number}" for number in range(40)]
    code = """
        class Build(build_ext):
            def run(self):
                self.spawn(["true"])
                if log := os.environ.get("REQUESTS"):
                    wait_until(lambda: open(log).read().count("GET 200") == 81)
                super().run()
    """
    setup = script(f'[Extension(n, [n + ".c"]) for n in {names}]', code)
    project.write({"setup.py": setup} | {f"{name}.c": f"int {name};" for name in names})
    run_with(machine(project, "first"), web, WRITE)
    written = web.requests()
    assert len({connection for connection, *_ in written}) < len(written) / 2
    env = {"REQUESTS": web.folder / "requests"}
    all_are(run_with(machine(project, "second"), web, env=env), "shared-hit")
    assert len(web.requests()) == 81


def test_sixteen_builds_at_once(sources, web):
    machines = [machine(sources, f"machine{number}") for number in range(16)]
    for number, each in enumerate(machines):
        each.write({"n.h": f"#define N {number % 4}\n"})
    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        results = list(pool.map(lambda each: run_with(each, web, WRITE), machines))
    assert [value(each) for each in machines] == [number % 4 for number in range(16)]
    assert len({module_file(each).read_bytes() for each in machines}) == 4
    assert [line for each in results for line in warnings(each) if "too slow" not in line] == []
    assert reasons(run_with(machine(sources, "late"), web))["large.c"] == "shared-hit"


def test_credentials_come_from_files_and_stay_out_of_sight(sources, secure_web, s3):
    plain_url = re.sub("//.*@", "//", secure_web.url)
    no_keys = {"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None, "AWS_PROFILE": "ci"}
    files = {
        ".netrc": f"machine 127.0.0.1 login {USER} password {PASSWORD}\n",
        ".aws/credentials": "[default]\naws_access_key_id = wrong\n"
        f"[ci]\r\n# note\r\naws_access_key_id={USER}\r\naws_secret_access_key = {PASSWORD}\r\n",
    }
    sources.env["CC"] = program(sources, "cc", '#!/bin/sh\nenv >&2\nexec gcc "$@"\n')
    for number, (server, by_file) in enumerate(
        [
            (secure_web, Server(plain_url, secure_web.env, secure_web.folder)),
            (s3, Server(s3.url, s3.env | no_keys, s3.folder)),
        ]
    ):
        first, second = machine(sources, f"first{number}"), machine(sources, f"second{number}")
        assert PASSWORD not in run_with(first, server, WRITE, "--trace=trace.json").output
        for file in first.scratch.rglob("*"):
            assert not file.is_file() or PASSWORD.encode() not in file.read_bytes(), file
        second.write({f"../{name}": text for name, text in files.items()})
        all_are(run_with(second, by_file), "shared-hit")


def test_a_bearer_token(sources, tmp_path):
    guard = f'if ($http_authorization != "Bearer {PASSWORD}") {{ return 401; }}'
    with servers.nginx(tmp_path / "nginx", more=guard) as server:
        server.env["PYEXT_REMOTE_CACHE_TOKEN"] = PASSWORD + "\n"
        run_with(machine(sources, "first"), server, WRITE)
        all_are(run_with(machine(sources, "second"), server), "shared-hit")


@pytest.mark.parametrize("way", ["script", "build", "run", "backend"])
@pytest.mark.parametrize("kind", ["secure_web", "s3"])
def test_no_script_gets_the_credentials(sources, request, kind, way):
    server = request.getfixturevalue(kind)
    files = "FILES = 'self/environ', 'self/cmdline', f'{os.getppid()}/cmdline'\n"
    show = "print(os.environ, *(open(f'/proc/{n}').read() for n in FILES))\n"
    sources.write({"setup.py": (sources / "setup.py").read_text() + files + show})
    sources.env |= server.env | {"PYEXT_REMOTE_CACHE_TOKEN": None, "PYEXT_REMOTE_CACHE_WRITE": 1}
    commands = {
        "script": WHEEL,
        "build": ("build", "--wheel"),
        "run": ("run", sources.python, *WHEEL),
    }
    if way == "backend":
        code = "from pyext import build_meta; build_meta.build_wheel('dist')"
        variables = {"PYEXT_REMOTE_CACHE": server.url, "PYTHONPATH": LIBRARY}
        result = sources.run(sources.python, "-c", code, env=variables)
    else:
        result = sources.pyext(f"--remote-cache={server.url}", *commands[way])
    assert "PYEXT_REMOTE_CACHE" in result.output
    assert PASSWORD not in result.output
    assert server.objects()


def test_a_sandboxed_build_never_writes(sources, disk):
    show = "print('variables:', *os.environ)\n"
    sources.write({"setup.py": (sources / "setup.py").read_text() + show})
    allowed = ("--allow-env=PYEXT_*", "--allow-network", f"--allow-write={disk.folder}")
    result = run_with(sources, disk, WRITE, "--sandbox", *allowed, command=WHEEL)
    assert "variables:" in result.stdout
    assert "PYEXT_REMOTE_CACHE" not in result.stdout
    assert disk.objects() == []


@pytest.fixture
def keys(project):
    """The options by which two writers sign, and those by which a reader trusts each."""
    found = []
    for name in ("team", "stranger"):
        secret, public = project.scratch / f"{name}.pem", project.scratch / f"{name}.public"
        project.run("openssl", "genpkey", "-algorithm", "ed25519", "-out", secret)
        project.run("openssl", "pkey", "-in", secret, "-pubout", "-out", public)
        found.append(
            (f"--remote-cache-signing-key={secret}", f"--remote-cache-public-key={public}")
        )
    return found


def test_a_reader_with_a_key_takes_only_what_it_signed(sources, disk, keys):
    (sign, trust), (sign_otherwise, _) = keys
    run_with(machine(sources, "unsigned"), disk, WRITE)
    run_with(machine(sources, "stranger"), disk, WRITE, sign_otherwise)
    all_are(run_with(machine(sources, "wary"), disk, trust), "shared-unsigned")

    # What was taken on trust is neither used nor signed once there is a key.
    team = machine(sources, "team")
    all_are(run_with(team, disk), "shared-hit")
    all_are(run_with(team, disk, WRITE, sign), "shared-unsigned")
    all_are(run_with(machine(sources, "reader"), disk, trust), "shared-hit")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--remote-cache=ftp://u:secret@127.0.0.1/x"], "s3://BUCKET, not 'ftp://127.0.0.1/x'"),
        (["--remote-cache=http://"], "must be a folder, or a URL"),
        (["--remote-cache=http://127.0.0.1/x?token=secret"], "without ? or #"),
        (["--cache-dir=s3://b/x"], "a server goes in --remote-cache"),
        (["--remote-cache-public-key=setup.py"], "an Ed25519 public key in PEM form"),
        (["--remote-cache-signing-key=missing"], "openssl genpkey"),
    ],
)
def test_wrong_options_are_errors(sources, options, message):
    result = sources.pyext(*options, *BUILD, status=2)
    assert message in result.stderr
    assert "secret" not in result.stderr
    assert not list(sources.path.glob("*:"))
