"""Real front ends, and an index on loopback for them to install from."""

import contextlib
import functools
import hashlib
import http.server
import re
import shutil
import subprocess
import tarfile
import textwrap
import threading
from pathlib import Path

from harness.environment import DEV_HOME, PYTHON, TOOLS, bare_python, locked

PINS = {
    "old-pip": "pip==23.2.1 setuptools==68.2.2 wheel==0.46.3",
    "tox": "tox==4.71.1",
    "nox": "nox==2026.12.24",
    "poetry": "poetry==2.5.3",
    "hatch": "hatch==1.18.2",
    "gpep517": "gpep517==23 setuptools==84.0.0",
    "pdm": "pdm==2.29.4 hishel==1.4.0",
}
#: What every index has.
WHEELS = ("setuptools==84.0.0", "setuptools==59.8.0", "wheel==0.46.3", "packaging==26.0")


@functools.cache
def frontend(name):
    """The `bin` folder of a venv that has it."""
    venv = DEV_HOME / "frontends" / re.sub(r"\W", "-", PINS[name])
    with locked(venv):
        if not (venv / "complete").exists():
            base = (TOOLS / "python").resolve()
            subprocess.run([base, "-m", "venv", "--clear", "--without-pip", venv], check=True)
            pip = TOOLS / "pip", "--python", venv / "bin/python", "install", "--quiet"
            subprocess.run([*pip, "--no-compile", *PINS[name].split()], check=True)
            (venv / "complete").touch()
    return venv / "bin"


@functools.cache
def published_wheel(requirement, python=PYTHON):
    folder = DEV_HOME / "wheels" / f"{requirement}-{bare_python(python).parents[1].name}"
    with locked(folder):
        if not any(folder.glob("*.whl")):
            pip = TOOLS / "pip", "--python", bare_python(python), "download", "--quiet"
            words = "--no-deps", "--only-binary=:all:", "--dest", folder, requirement
            subprocess.run([*pip, *words], check=True)
    return next(folder.glob("*.whl"))


def new_venv(project, name="venv", base=None):
    folder = project.scratch / name
    subprocess.run([base or project.python, "-m", "venv", "--without-pip", folder], check=True)
    return folder / "bin/python"


def generator_of(venv, package):
    """Which tool has built the package that is installed below `venv`."""
    (wheel,) = Path(venv).glob(f"**/site-packages/{package}-*.dist-info/WHEEL")
    return re.search(r"Generator: (\w+)", wheel.read_text())[1]


class Index:
    """A simple index of the files in `folder`."""

    def __init__(self, folder):
        self.folder, self.requests, self.url = folder, [], ""
        #: May answer a request in the index's place, and then returns true.
        self.intercept = lambda handler: False
        folder.mkdir()
        self.add_published(*WHEELS)

    def add_published(self, *requirements):
        for requirement in requirements:
            shutil.copy(published_wheel(requirement), self.folder)

    def add_sdist(self, name, files, version="1.0"):
        top = self.folder / "sources" / f"{name}-{version}"
        files = {"PKG-INFO": f"Metadata-Version: 1.1\nName: {name}\nVersion: {version}\n"} | files
        for member, content in files.items():
            (top / member).parent.mkdir(parents=True, exist_ok=True)
            (top / member).write_text(textwrap.dedent(content).lstrip("\n"))
        with tarfile.open(self.folder / f"{top.name}.tar.gz", "w:gz") as archive:
            archive.add(top, top.name)
        return self.folder / f"{top.name}.tar.gz"

    def page(self, name):
        links = [
            f'<a href="/{file.name}#sha256={hashlib.sha256(file.read_bytes()).hexdigest()}">'
            f"{file.name}</a>"
            for file in self.folder.glob("*-*")
            if file.name.partition("-")[0].lower().replace("_", "-") == name
        ]
        return f"<!DOCTYPE html><html><body>{''.join(links)}</body></html>" if links else None


@contextlib.contextmanager
def serving(folder):
    """A new Index on loopback."""
    index = Index(folder)

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            index.requests.append(self.path)
            if index.intercept(self):
                return None
            page = self.path.startswith("/simple/") and index.page(self.path.split("/")[2])
            if not page:
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.encode())
            return None

        def log_message(self, *message):
            pass

    handler = functools.partial(Handler, directory=index.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        index.url = f"http://127.0.0.1:{server.server_port}/simple"
        try:
            yield index
        finally:
            server.shutdown()


@contextlib.contextmanager
def served_index(project):
    """Points every front end of `project` at a new Index, and at nothing else."""
    with serving(project.scratch / "index") as index:
        project.env |= {
            **dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PDM_PYPI_URL"), index.url),
            **dict.fromkeys(("PIP_FIND_LINKS", "PIP_EXTRA_INDEX_URL", "PYEXT_PYTHON")),
            "PIP_CONFIG_FILE": "/dev/null",
            "PIP_NO_CACHE_DIR": 1,
            "PIP_DISABLE_PIP_VERSION_CHECK": 1,
            "UV_CACHE_DIR": project.scratch / "uv",
            "UV_PYTHON_DOWNLOADS": "never",
            "PDM_CHECK_UPDATE": "false",
            "XDG_CACHE_HOME": project.scratch / "caches",
            "XDG_CONFIG_HOME": project.scratch / "config",
            "XDG_DATA_HOME": project.scratch / "data",
            "VIRTUALENV_NO_PERIODIC_UPDATE": 1,
        }
        yield index


def build_system(*requirements, backend="setuptools.build_meta", more=""):
    return f'[build-system]\nrequires = {list(requirements)}\nbuild-backend = "{backend}"\n{more}'


def compiled_package(name, version="1.0"):
    """The files of a project with one extension that is quick to compile."""
    return {
        "setup.py": f"""
            from setuptools import Extension, setup
            setup(name="{name}", version="{version}", ext_modules=[Extension("{name}", ["m.c"])])
        """,
        "m.c": "int value(void) { return 7; }\n",
    }
