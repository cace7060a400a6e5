"""`pyext release`, beside what cibuildwheel runs: `uv build` and auditwheel for each Python.

It needs a pyext that serves every Python, so pass --portable. PYEXT_RELEASE_PYTHON narrows the
Pythons. Every tool is fetched before the clock starts, and the peer gets pyext's compiler, Pythons
and libraries.
"""

import dataclasses
import functools
import json
import os
import shlex
import shutil
import statistics
import subprocess
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
from builds import tables
from builds.measure import WORK, Figure, case, slowdown, speedup
from harness import TOOLS, Project, layer
from harness.releases import FOREIGN, NATIVE, run_on_glibc_2_28

PYTHONS = os.environ.get("PYEXT_RELEASE_PYTHON", "3.10,3.11,3.12,3.13,3.14,3.15").split(",")
CROSS_PYTHON = "3.13" if "3.13" in PYTHONS else PYTHONS[-1]
CACHE = WORK / "release-cache"
#: What the Pythons of the manylinux images give to setuptools. Conda's have -O2 and no -g. The loop
#: has its -g in CC, since pybind11 would take one in CFLAGS for the user's wish, and keep it.
MANYLINUX_FLAGS = "-pthread -fno-strict-overflow -Wsign-compare -DNDEBUG -O3 -Wall"
PRIVATE_RUNTIME = "-static-libstdc++ -Wl,--exclude-libs,libstdc++.a"
TOOLCHAIN_VARIABLES = (
    *("CC", "CXX", "AR", "LDSHARED", "LDCXXSHARED", "LDFLAGS", "PYEXT_RELEASE_PREFIX"),
    *("C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"),
)
REPORTER = """
import json, os, shutil, sys
from setuptools import setup
seen = {"python": sys._base_executable, "programs": os.path.dirname(shutil.which("gcc"))}
with open(os.path.join(os.environ["REPORTS"], "%d.%d" % sys.version_info[:2]), "w") as file:
    json.dump(seen | {"variables": dict(os.environ)}, file)
setup(name="reporter", version="1", ext_modules=[__import__("setuptools").Extension("m", ["m.c"])])
"""


@dataclasses.dataclass(frozen=True)
class Package:
    name: str
    version: str
    module: str
    test: str
    needs: tuple[str, ...] = ("pytest",)
    files: tuple[str, ...] = ("tests",)
    libraries: tuple[str, ...] = ()
    has_cxx: bool = False
    layers: tuple[str, ...] = ()

    def project(self) -> Project:
        project = corpus.Row("release", self.name, self.version).unpack(
            WORK / "release" / self.name
        )
        project.cache = CACHE
        project.env = {"PYEXT_PYTHON": None, "UV_CACHE_DIR": WORK / "release-uv-cache"}
        return project

    @property
    def options(self) -> list[str]:
        return [f"--libraries={name}" for name in self.libraries]


PACKAGES = {
    package.name: package
    for package in (
        Package(
            "Brotli",
            "1.1.0",
            "_brotli",
            "cd python && python -m unittest tests.compress_test tests.decompress_test",
            needs=(),
            files=("python/tests", "tests"),
        ),
        Package("msgpack", "1.2.4", "msgpack._cmsgpack", "pytest -q test", files=("test",)),
        Package(
            "psutil",
            "6.1.1",
            "psutil._psutil_linux",
            "pytest -q --pyargs psutil.tests.test_contracts psutil.tests.test_posix"
            " -k 'not users and not nic_names and not cmdline and not name'",
            files=(),
        ),
        Package("PyYAML", "6.0.5", "yaml._yaml", "pytest -q tests", libraries=("yaml",)),
        Package("ujson", "5.10.0", "ujson", "pytest -q tests", has_cxx=True),
        Package(
            "contourpy",
            "1.0.7",
            "contourpy._contourpy",
            "pytest -q tests/test_constructor.py tests/test_enum.py tests/test_static.py",
            has_cxx=True,
            layers=("numpy==2.6.0",),
        ),
    )
}


def timed(work: Callable[[], object]) -> float:
    os.sync()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def forget_compiles() -> None:
    for name in "entries", "outputs", "runs", "compiles", "pieces":
        shutil.rmtree(CACHE / "results-v1" / name, ignore_errors=True)


def release(project: Project, *args: str, pythons: list[str] = PYTHONS) -> str:
    shutil.rmtree(project / "dist", ignore_errors=True)
    printed = str(project.pyext("release", "--python", ",".join(pythons), *args).stdout)
    if "Left out" in printed:
        raise SystemExit(printed)
    return printed


def cold_release(project: Project, *args: str, pythons: list[str] = PYTHONS) -> float:
    """After a run that fetches the tools and installs the build requirements."""
    prepared = CACHE / "-".join(["prepared", project.scratch.name, *args, *pythons])
    if not prepared.exists():
        project.env |= {"CFLAGS": "-O0", "CXXFLAGS": "-O0"}
        release(project, *args, pythons=pythons)
        del project.env["CFLAGS"], project.env["CXXFLAGS"]
        prepared.touch()
    forget_compiles()
    return timed(lambda: release(project, *args, pythons=pythons))


class Loop:
    """Each Python builds in a tree of its own, which is copied before the clock starts."""

    def __init__(self, package: Package, project: Project, *, with_ccache: bool = False) -> None:
        self.package, self.project, self.with_ccache = package, project, with_ccache
        self.folder = project.scratch / ("ccache-loop" if with_ccache else "loop")
        reporter = Project(project.scratch / "reporter")
        reporter.write({"setup.py": REPORTER, "m.c": "int m;\n"})
        reporter.executable, reporter.cache = project.executable, CACHE
        reporter.env = project.env | {"REPORTS": reporter.scratch}
        release(reporter, *package.options)
        self.reports = {each: json.loads((reporter.scratch / each).read_text()) for each in PYTHONS}

    def variables(self, version: str) -> dict[str, str]:
        report = self.reports[version]
        theirs = report["variables"]
        variables = {name: theirs[name] for name in TOOLCHAIN_VARIABLES if name in theirs}
        variables["CFLAGS"] = variables["CXXFLAGS"] = MANYLINUX_FLAGS
        variables["LDFLAGS"] += f" {PRIVATE_RUNTIME}" if self.package.has_cxx else ""
        tools = layer("auditwheel"), layer("patchelf==0.19.3.0")
        programs = report["programs"], tools[1] / "bin", self.project.environment()["PATH"]
        variables["PATH"] = ":".join(map(str, programs))
        variables["LD_LIBRARY_PATH"] = variables.get("LIBRARY_PATH", "")
        launcher = "ccache " * self.with_ccache
        variables |= {"CC": f"{launcher}gcc -g", "CXX": f"{launcher}g++ -g"}
        if self.with_ccache:
            variables["CCACHE_NOHASHDIR"] = "1"
            variables["CCACHE_DIR"] = str(self.folder / "ccache")
            variables["CCACHE_BASEDIR"] = str(self.folder / version)
        return variables

    def run_uv(self, kind: str, version: str) -> None:
        words = "build", kind, "--python", self.reports[version]["python"], self.folder / version
        self.project.run(TOOLS / "uv", *words, env=self.variables(version))

    def fill_uv_cache(self) -> None:
        self.copy_trees()
        for version in PYTHONS:
            self.run_uv("--sdist", version)

    def build(self, version: str) -> None:
        variables, tree = self.variables(version), self.folder / version
        self.run_uv("--wheel", version)
        repair = (
            "-m",
            "auditwheel",
            "repair",
            "-w",
            self.folder / "wheels",
            *tree.glob("dist/*.whl"),
        )
        variables["PYTHONPATH"] = str(layer("auditwheel"))
        self.project.run(TOOLS / "python", *repair, env=variables)

    def copy_trees(self) -> None:
        for name in *PYTHONS, "wheels":
            shutil.rmtree(self.folder / name, ignore_errors=True)
        for version in PYTHONS:
            ignored = shutil.ignore_patterns("dist")
            shutil.copytree(self.project.path, self.folder / version, symlinks=True, ignore=ignored)

    def seconds(self, width: int = 1) -> float:
        self.copy_trees()
        with ThreadPoolExecutor(width) as pool:
            return timed(lambda: list(pool.map(self.build, PYTHONS)))


def size_of(folder: Path) -> int:
    return sum(wheel.stat().st_size for wheel in folder.glob("*.whl"))


def check_on_old_glibc(package: Package, project: Project, loop: Loop) -> None:
    """Each wheel whose Python is conda-forge's, which can itself run there."""
    checked = []
    for version, report in loop.reports.items():
        python = Path(report["python"])
        if not (python.resolve().parents[1] / "conda-meta").exists():
            continue
        tagged = f"*-cp{version.replace('.', '')}-*.whl"
        (wheel,) = [*(project / "dist").glob(tagged)] or (project / "dist").glob("*-abi3-*.whl")
        folders = [str(layer(name, python)) for name in package.layers]
        code = f"import sys; sys.path += {folders}; import {package.module}"
        run_on_glibc_2_28(wheel, python, code, CACHE)
        checked.append(version)
    if not checked:
        raise SystemExit("none of the Pythons is conda-forge's")
    print(f"{package.module} imports on glibc 2.28 with Python {', '.join(checked)}")


@functools.cache
def one_package(name: str) -> tuple[float, list[Figure]]:
    package = PACKAGES[name]
    project = package.project()
    ours = cold_release(project, *package.options)
    loop, helped = Loop(package, project), Loop(package, project, with_ccache=True)
    loop.fill_uv_cache()
    theirs = loop.seconds()
    sizes = size_of(loop.folder / "wheels"), size_of(project / "dist")
    cells = *(f"{size / 1000:.0f} kB" for size in sizes), f"{sizes[1] / sizes[0]:.2f} of the size"
    is_half = sizes[1] * 2 <= sizes[0]
    times = [helped.seconds(2), ours]
    return theirs / ours, [
        speedup(tables.RELEASE, name, "the loop", [theirs, ours], 10 if name == "Brotli" else 2),
        speedup(tables.RELEASE_PEERS, name, "the loop, with ccache and two at a time", times),
        Figure(tables.RELEASE_SIZES, name, "the loop's wheels", *cells, "half", is_half),
    ]


for each in PACKAGES:
    case("release", f"{each}-release")(functools.partial(lambda name: one_package(name)[1], each))


@case("release")
def release_mean() -> list[Figure]:
    mean = statistics.geometric_mean(one_package(name)[0] for name in PACKAGES)
    cells = "", "", f"{mean:.2f}x as fast", "4x", mean >= 4
    return [Figure(tables.RELEASE, "The six, geometric mean", "the loop", *cells)]


@case("release")
def release_edited() -> list[Figure]:
    package = PACKAGES["Brotli"]
    project = package.project()
    loop = Loop(package, project, with_ccache=True)
    release(project)
    loop.seconds(2)
    sources = sorted((project / "c").rglob("*.c"), key=os.path.getsize)
    with open(sources[len(sources) // 2], "a") as source:
        source.write(f"int edit_{uuid.uuid4().hex};\n")
    times = [loop.seconds(), timed(lambda: release(project))]
    peer = "the loop, with a warm ccache"
    return [speedup(tables.RELEASE, "Brotli, its median source edited", peer, times, 5)]


def emulated_compiles(project: Project) -> float:
    """One after another, as setuptools runs them, with the target's own GCC under qemu."""
    prefix, platform = WORK / "release-foreign-gcc", f"linux-{FOREIGN.replace('x86_', '')}"
    if not (prefix / "libexec").exists():
        shutil.rmtree(prefix, ignore_errors=True)
        packages = (
            f"gcc_impl_{platform}>=14,<16",
            f"sysroot_{platform}=2.28",
            f"python={CROSS_PYTHON}",
        )
        create = "micromamba", "create", "-qy", "-c", "conda-forge", "--platform", platform
        variables = os.environ | {"CONDA_OVERRIDE_GLIBC": "2.28"}
        subprocess.run([*create, "-p", prefix, *packages], check=True, env=variables)
    triple = f"{FOREIGN}-conda-linux-gnu"
    qemu = [str(shutil.which(f"qemu-{FOREIGN}-static")), "-L", f"{prefix}/{triple}/sysroot"]
    gcc = [*qemu, f"{prefix}/bin/{triple}-gcc", "-wrapper", ",".join(qemu)]
    gcc.append(f"-I{prefix}/include/python{CROSS_PYTHON}")
    listing = project.scratch / "commands.json"
    flags = {"CFLAGS": "-O0", "PYEXT_PYTHON": project.python}
    project.pyext("--compile-commands", listing, "setup.py", "build_ext", env=flags)
    commands = [
        [word for word in each.get("arguments") or shlex.split(each["command"]) if word != "-O0"][
            1:
        ]
        for each in json.loads(listing.read_text())
    ]
    same = MANYLINUX_FLAGS.split()
    return timed(lambda: [project.run(*gcc, *same, *words) for words in commands])


@case("release")
def release_cross() -> list[Figure]:
    project, build = PACKAGES["Brotli"].project(), f"Brotli for {FOREIGN}, one Python"
    native, cross = (
        cold_release(project, f"--arch={name}", pythons=[CROSS_PYTHON])
        for name in (NATIVE, FOREIGN)
    )
    emulated = [emulated_compiles(project), cross]
    return [
        speedup(tables.RELEASE, build, "its compiles alone, emulated", emulated, 10),
        slowdown(tables.RELEASE_PEERS, build, f"pyext for {NATIVE}", [native, cross], 1.2),
    ]


def own_tests(name: str, architectures: tuple[str, ...]) -> list[Figure]:
    package = PACKAGES[name]
    project, figures = package.project(), []
    options = [f"--test={package.test}", *package.options]
    options += [f"--test-requires={each}" for each in package.needs]
    options += [f"--test-files={each}" for each in package.files]
    for architecture in architectures:
        pythons = PYTHONS if architecture == NATIVE else [CROSS_PYTHON]
        print(release(project, *options, f"--arch={architecture}", pythons=pythons), flush=True)
        if architecture == NATIVE:
            check_on_old_glibc(package, project, Loop(package, project))
        figures.append(Figure(None, f"{name}, {architecture}", "", "", "", "tests pass", "", True))
    return figures


for each in PACKAGES:
    both = (NATIVE, FOREIGN) if each in ("msgpack", "PyYAML", "ujson") else (NATIVE,)
    case("release-tests", f"{each}-release-tests")(functools.partial(own_tests, each, both))
