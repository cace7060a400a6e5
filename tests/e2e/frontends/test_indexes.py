"""Which index pyext asks, what it keeps, and what it says when an index fails."""

import base64
import hashlib
import shutil
import subprocess
import zipfile

import pytest

from harness import TOOLS
from harness.frontends import build_system, new_venv, published_wheel, serving
from harness.servers import nginx

SETUP = "from setuptools import setup\nsetup(name='p', version='1.0', py_modules=[])\n"


def add_wheel(folder, origin, version="1.0", tag="py3-none-any"):
    file, info = folder / f"helper-{version}-{tag}.whl", f"helper-{version}.dist-info"
    with zipfile.ZipFile(file, "w") as wheel:
        wheel.writestr("helper.py", f"print({origin!r})")
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: helper\nVersion: {version}\n"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    return file


def fill(index, origin):
    add_wheel(index.folder, origin)
    index.add_sdist("p", {"setup.py": f"print({origin!r})\n{SETUP}"})


def answer(handler, status, body=b"", length=None, **headers):
    handler.send_response(status)
    for name, value in {"Content-Length": length or len(body), **headers}.items():
        handler.send_header(name.replace("_", "-"), value)
    handler.end_headers()
    handler.wfile.write(body)
    return True


@pytest.fixture
def private(project, index):
    """A second index. Neither installer has one set, and a proxy setting keeps them on loopback."""
    project.env |= {"PATH": f"{TOOLS}:/usr/bin:/bin", "PYEXT_PYTHON": project.python}
    project.env |= dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PIP_CONFIG_FILE"))
    project.env |= {"https_proxy": index.url.removesuffix("/simple"), "no_proxy": "127.0.0.1"}
    project.env |= {"PIP_RETRIES": 1}
    project.write({"setup.py": f"import helper\n{SETUP}", "pyproject.toml": build_system("helper")})
    with serving(project.scratch / "private") as served:
        fill(index, "other")
        fill(served, "private")
        yield served


def build(project, *words, status=0, **variables):
    return project.pyext("build", "-w", "--isolated", *words, env=variables, status=status)


def origin(project, *words, **variables):
    return build(project, *words, **variables).stdout.split()[0]


def configure(project, name, text):
    file = project.scratch / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.mark.parametrize(
    ("file", "text", "tool"),
    [
        ("config/pip/pip.conf", "[install]\nindex_url = {}", "pip"),
        ("venv/pip.conf", "[global]\nindex-url = {}", "pip"),
        ("config/uv/uv.toml", "[pip]\nindex-url = '{}'", "uv"),
    ],
)
def test_the_installer_that_has_an_index_is_used(project, private, file, text, tool):
    project.env["PYEXT_PYTHON"] = new_venv(project)
    configure(project, file, text.format(private.url))
    for words in [], ["p==1.0"]:
        result = build(project, *words)
        assert result.stdout.startswith("private")
        assert f"from {private.url} ({tool}'s settings)" in result.stderr


def test_settings_that_disagree_need_a_choice(project, index, private):
    project.env |= {"PIP_INDEX_URL": private.url.replace("//", "//me:secret@")}
    project.env |= {"UV_DEFAULT_INDEX": index.url}
    message = build(project, status=2).stderr
    assert "PYEXT_INSTALLER=pip" in message
    assert "secret" not in message
    assert index.requests == private.requests == []
    assert origin(project, "p==1.0", PYEXT_INSTALLER="pip") == "private"
    assert origin(project, "p==1.0", PYEXT_INSTALLER="uv") == "other"


def test_an_extra_index_does_not_bring_pypi_back(project, index, private):
    configure(project, "config/pip/pip.conf", f"[global]\nindex-url = {private.url}")
    assert "different indexes" in build(project, status=2, UV_INDEX=index.url).stderr


def test_links_for_pip_do_not_join_an_index_for_uv(project, index, private):
    """pip would ask PyPI beside its links, and uv would not see the links."""
    project.env |= {"PIP_FIND_LINKS": index.folder, "UV_DEFAULT_INDEX": private.url}
    assert "different indexes" in build(project, status=2).stderr
    assert "(pip's settings)" in build(project, PIP_INDEX_URL=private.url).stderr


def test_uv_goes_on_after_the_statuses_that_it_is_told_to_ignore(project, index, private):
    private.intercept = lambda it: answer(it, 403)
    project.env["UV_DEFAULT_INDEX"] = index.url
    table = f"[[index]]\nurl = '{private.url}'\n"
    configure(project, "config/uv/uv.toml", table)
    assert "403" in build(project, "p==1.0", status=1).stderr
    configure(project, "config/uv/uv.toml", table + "ignore-error-codes = [403]")
    assert origin(project, "p==1.0") == "other"


def test_an_index_for_a_missing_uv_is_not_dropped(project, private):
    result = build(project, status=2, PATH="/usr/bin:/bin", UV_DEFAULT_INDEX=private.url)
    assert "uv, which is not on PATH" in result.stderr


def test_a_projects_own_index(project, index, private):
    configure(project, "config/pip/pip.conf", f"[global]\nindex-url = {index.url}")
    table = f"[[tool.uv.index]]\nurl = '{private.url}'\ndefault = true\n"
    project.write({"pyproject.toml": build_system("helper", more=table)})
    assert "outside the sandbox" in build(project, "--sandbox", status=2).stderr
    assert private.requests == []
    assert origin(project, "--sandbox", PYEXT_INSTALLER="uv") == "private"
    assert origin(project) == origin(project, "p==1.0") == "private"
    assert index.requests == []
    project.write({"pyproject.toml": build_system("helper")})
    assert origin(project) == "other"


def test_a_confined_project_cannot_steer_the_installer(project, private):
    table = "[tool.uv]\nbuild-constraint-dependencies = ['helper<1']\n"
    project.write({"pyproject.toml": build_system("helper", more=table)})
    project.env["UV_DEFAULT_INDEX"] = private.url
    build(project, status=1)
    assert origin(project, "--sandbox") == "private"


def test_a_requirement_with_a_source_of_its_own_is_not_taken_from_the_index(
    project, index, private
):
    table = "[tool.uv.sources]\nHelper = { path = 'helper' }\n"
    project.write({"pyproject.toml": build_system("helper", more=table)})
    project.env["UV_DEFAULT_INDEX"] = index.url
    assert "tool.uv.sources" in build(project, status=2).stderr
    assert origin(project, UV_NO_SOURCES=1) == "other"


def test_each_installer_has_its_own_order(project, index, private):
    pip = {"PIP_INDEX_URL": index.url, "PIP_EXTRA_INDEX_URL": private.url}
    assert origin(project, "p==1.0", **pip) == "private"
    index.requests.clear()
    assert origin(project, "p==1.0", UV_DEFAULT_INDEX=index.url, UV_INDEX=private.url) == "private"
    assert index.requests == []


def test_a_range_gets_the_release_that_would_be_installed(project, private):
    for version in "2.0", "3.0", "4.0rc1":
        private.add_sdist("p", {}, version=version)
    page = """<a href="/p-1.0.tar.gz"></a><a href="/p-2.0.tar.gz" data-yanked></a>
        <a href="/p-3.0.tar.gz" data-requires-python="&lt;3"></a><a href="/p-4.0rc1.tar.gz"></a>
        <a href="/p-5.0-cp27-cp27m-win32.whl"></a>"""
    private.intercept = lambda it: it.path == "/simple/p/" and answer(it, 200, page.encode())
    project.write({"r.txt": "p"}).env["PIP_INDEX_URL"] = private.url
    project.pyext("audit", "--metadata-only", "-r", "r.txt")
    assert private.requests == ["/simple/p/", "/p-1.0.tar.gz"]


@pytest.mark.parametrize("variable", ["PIP_BUILD_CONSTRAINT", "UV_BUILD_CONSTRAINT"])
def test_build_constraints_count_by_their_content(project, private, variable):
    add_wheel(private.folder, "newer", "2.0")
    project.env |= {"UV_DEFAULT_INDEX": private.url}
    project.env[variable] = configure(project, "outer.txt", "-c pins.txt")
    for version, expected in ("1.0", "private"), ("2.0", "newer"):
        configure(project, "pins.txt", f"helper=={version}")
        assert origin(project) == expected


@pytest.mark.parametrize("is_named", [True, False])
def test_a_changed_local_wheel_is_installed_again(project, index, private, is_named):
    folder = project.scratch / "wheels"
    folder.mkdir()
    project.env |= {"UV_DEFAULT_INDEX": index.url, "UV_NO_CACHE": 1}
    project.env |= {"UV_FIND_LINKS": None if is_named else folder}
    for content in "first", "second":
        url = add_wheel(folder, content, "2.0").as_uri()
        project.write({"pyproject.toml": build_system(f"helper @ {url}" if is_named else "helper")})
        assert origin(project) == content


@pytest.mark.slow
def test_a_pip_without_the_python_option(project, private):
    python = new_venv(project)
    with zipfile.ZipFile(published_wheel("pip==22.0.2")) as wheel:
        wheel.extractall(next(python.parents[1].glob("lib/*/site-packages")))
    if subprocess.run([python, "-m", "pip", "list"], check=False).returncode != 0:
        pytest.skip("that pip does not run on this Python")
    assert origin(project, PYEXT_PYTHON=python, PIP_INDEX_URL=private.url) == "private"


@pytest.mark.parametrize(
    ("place", "reply", "message"),
    [
        ("/simple/", (401,), "401 Unauthorized; it needs a password"),
        ("/simple/", (500,), "the server answered 500"),
        ("/p-", (200, b"half", 8), "the download was cut short"),
        ("/p-", (200, b"<html>"), "not a whole archive"),
    ],
)
def test_a_failure_is_named_and_not_kept(project, private, place, reply, message):
    private.page = lambda name: "<a href='/p-1.0.tar.gz'></a>"
    private.intercept = lambda it: it.path.startswith(place) and answer(it, *reply)
    project.env["PIP_INDEX_URL"] = private.url
    assert message in build(project, "p==1.0", status=1).stderr
    private.intercept = lambda it: False
    assert origin(project, "p==1.0") == "private"


def test_pips_missing_package_is_traced_to_the_index(project, private):
    private.intercept = lambda it: answer(it, 401)
    assert "401" in build(project, status=1, PIP_INDEX_URL=private.url).stderr


def test_another_index_does_not_replace_one_that_fails(project, index, private):
    private.intercept = lambda it: answer(it, 401)
    project.env |= {"PIP_INDEX_URL": index.url, "PIP_EXTRA_INDEX_URL": private.url}
    for words in [], ["p==1.0"]:
        assert "401" in build(project, *words, status=1).stderr


def test_the_certificate_is_checked_by_pips_settings(project, private):
    with nginx(project.scratch / "nginx", secure=True, more="autoindex on;") as server:
        (server.folder / "data/cache/p").mkdir(parents=True)
        shutil.copy(private.folder / "p-1.0.tar.gz", server.folder / "data/cache/p")
        project.env |= {"PIP_INDEX_URL": server.url}
        assert "certificate verify failed" in build(project, "p==1.0", status=1).stderr
        assert origin(project, "p==1.0", PIP_CERT=server.env["SSL_CERT_FILE"]) == "private"
        assert origin(project, "p==1.0", PIP_TRUSTED_HOST="127.0.0.1") == "private"


@pytest.mark.parametrize("algorithm", ["md5", "sha512"])
def test_any_hash_in_the_fragment_is_checked(project, private, algorithm):
    digest = hashlib.new(algorithm).hexdigest()
    private.page = lambda name: f"<a href='/p-1.0.tar.gz#egg=p&amp;{algorithm}={digest}'></a>"
    result = build(project, "p==1.0", status=1, UV_DEFAULT_INDEX=private.url)
    assert f"not {digest}" in result.stderr


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_a_password_goes_only_to_its_server(project, index, private, tool):
    def guard(handler):
        if handler.headers["Authorization"] != "Basic " + base64.b64encode(b"me:p@ss").decode():
            return answer(handler, 401)
        status = 503 if len(private.requests) == 1 else 302
        return answer(handler, status, Location=index.url.replace("/simple", handler.path))

    seen = []
    private.intercept = guard
    index.intercept = lambda it: seen.append(it.headers["Authorization"])
    project.env |= {
        "pip": {"PIP_INDEX_URL": private.url.replace("//", "//me:p%40ss@")},
        "uv": {"UV_INDEX": f"my-own={private.url}", "UV_INDEX_MY_OWN_USERNAME": "me"},
    }[tool] | {"UV_INDEX_MY_OWN_PASSWORD": "p@ss"}
    project.write({"r.txt": private.url.replace("/simple", "/p-1.0.tar.gz")})
    project.pyext("audit", "--metadata-only", "-r", "r.txt")
    assert seen == [None]


@pytest.mark.parametrize("name", ["PIP_PREFIX", "PIP_ROOT", "PIP_TARGET"])
def test_pip_installs_nowhere_but_in_the_environment(project, private, name):
    elsewhere = project.scratch / "elsewhere"
    assert origin(project, PIP_INDEX_URL=private.url, **{name: elsewhere}) == "private"
    assert not elsewhere.exists()


def test_a_range_of_addresses_bypasses_the_proxy(project, index, private):
    proxy = {"http_proxy": index.url.removesuffix("/simple"), "no_proxy": "127.0.0.0/8"}
    assert origin(project, "p==1.0", PIP_INDEX_URL=private.url, **proxy) == "private"
    assert index.requests == []


def test_a_switch_that_pip_cannot_read_is_not_taken_for_off(project, private):
    text = f"[global]\nindex-url = {private.url}\nno-index = true  # offline"
    configure(project, "config/pip/pip.conf", text)
    assert "no-index must be true or false" in build(project, "p==1.0", status=2).stderr
    assert private.requests == []
