"""Scripts that reach past the public API, or whose own names could collide with pyext's."""

import pytest

from harness import compare, read_wheel
from harness.printed import same_stdout

FILES = {"pkg/__init__.py": "", "pkg/data/a.txt": "", "pkg/data/b.txt": ""}
SETUP = "setup(name='My.Pkg', version='1', packages=['pkg'], include_package_data=True, **more)"


def script(body):
    return f"from setuptools import setup\nmore = {{}}\n{body}\n{SETUP}"


def test_helpers_cannot_collide_with_those_of_a_subclass(project):
    listing = """
        import setuptools.namespaces
        from setuptools import Distribution, Extension
        from distutils.unixccompiler import UnixCCompiler
        dist = Distribution()
        classes = [Distribution, type(dist.metadata), Extension, UnixCCompiler]
        names = '''build build_py build_ext build_clib build_scripts clean config check install
            install_lib install_data install_headers install_scripts install_egg_info egg_info
            sdist bdist bdist_dumb bdist_egg bdist_wheel dist_info editable_wheel develop'''
        # develop has these as it did before setuptools 80.
        classes.append(type("develop", (setuptools.namespaces.DevelopInstaller,), {}))
        for cls in [*classes, *map(dist.get_command_class, names.split())]:
            print(*(f"{cls.__name__}.{n}" for n in dir(cls) if n[0] == "_" and n[1:2] != "_"))
        """
    project.write({"list.py": listing})
    theirs, ours = (
        set(run("list.py").stdout.split()) for run in (project.setuptools, project.pyext)
    )
    assert ours & theirs
    assert [name for name in ours - theirs if "._pyext_" not in name] == []


PATCHES = {
    "spelling and tag": """
import setuptools.command.bdist_wheel as module
module.safer_name = lambda name: name
module.safer_version = lambda version: version + ".0"
module.get_abi_tag = lambda: "none"
class Platform(module.bdist_wheel):
    def finalize_options(self):
        super().finalize_options()
        self.root_is_pure = False
more = {"cmdclass": {"bdist_wheel": Platform}}
""",
    "findall": """
import distutils.filelist
usual = distutils.filelist.findall
distutils.filelist.findall = lambda dir=".": [f for f in usual(dir) if not f.endswith("b.txt")]
""",
    "a program given as a string": """
from distutils.spawn import spawn
spawn("true")
""",
    "another command's run": """
from distutils.command.build import build
from setuptools.command.build_py import build_py
class Both(build_py):
    def run(self):
        build.run(self)
        build_py.run(self)
more = {"cmdclass": {"build_py": Both}}
""",
}


@pytest.mark.parametrize("patch", PATCHES)
def test_patches_and_borrowed_methods_have_their_effect(project, patch):
    project.write({**FILES, "MANIFEST.in": "graft pkg", "setup.py": script(PATCHES[patch])})
    compare(project)


def test_an_extension_decides_what_becomes_of_its_pyx_sources(project):
    project.write({"e.pyx": "", "e.c": "int x;"})
    same_stdout(
        project,
        """
        from setuptools import Extension, setup
        class Own(Extension):
            def _convert_pyx_sources_to_lang(self):
                print(">", self.sources)
                self.sources = ["e.c"]
        setup(name="p", version="1", ext_modules=[Own("e", ["e.pyx"])])
        """,
        "build_ext",
    )


STRATEGIES = """
from pathlib import Path
from setuptools.command.editable_wheel import (
    _LinkTree, _StaticPth, _TopLevelFinder, _empty_dir, _encode_pth, editable_wheel)

class Finder(_TopLevelFinder):
    def get_implementation(self):
        yield from super().get_implementation()
        yield "start.pth", "import os"

class Wrapped:
    def __init__(self, inner):
        self.inner = inner
    def __enter__(self):
        self.inner.__enter__()
    def __exit__(self, *error):
        self.inner.__exit__(*error)
    def __call__(self, wheel, files, mapping):
        self.inner(wheel, files, mapping)
        wheel.writestr("start.pth", _encode_pth(f"# {type(self.inner).__name__} {len(files)}"))

class Editable(editable_wheel):
    def _select_strategy(self, name, tag, build_lib):
        dist = self.distribution
        return CHOICE

more = {"cmdclass": {"editable_wheel": Editable}}
"""


@pytest.mark.parametrize(
    "choice",
    [
        "Finder(dist, name)",
        "Wrapped(super()._select_strategy(name, tag, build_lib))",
        "Wrapped(_StaticPth(dist, name, [Path('.')]))",
        "Wrapped(_LinkTree(dist, name, _empty_dir(Path('links')), build_lib))",
    ],
)
def test_a_script_chooses_the_editable_strategy(project, choice):
    project.write({**FILES, "setup.py": script(STRATEGIES.replace("CHOICE", choice))})
    project.setuptools("setup.py", "editable_wheel", "-d", "theirs")
    project.pyext("setup.py", "editable_wheel")
    assert (
        read_wheel(project.wheel())["start.pth"] == read_wheel(project.wheel("theirs"))["start.pth"]
    )
    found = project.run_from_wheel(
        "import site; site.addsitedir('.'); import pkg; print(os.path.realpath(pkg.__file__))"
    )
    assert found == str((project / "pkg/__init__.py").resolve())
