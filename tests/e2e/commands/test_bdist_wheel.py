"""bdist_wheel: its options, its hooks, and archives that are reproducible and whole."""

import os
import random
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import PYEXT, compare, read_wheel

PLAIN = {
    "setup.py": "from setuptools import setup; setup(name='p', version='1')",
    "p/__init__.py": "",
}


def script(body, arguments=""):
    """A project with the package `p`, whose script runs `body` before setup()."""
    call = f"\nsetup(name='p', version='1', packages=['p'], {arguments})\n"
    lines = [line.removeprefix(" " * 8) for line in body.splitlines()]
    return PLAIN | {
        "setup.py": "\n".join(["import os", "from setuptools import setup", *lines, call])
    }


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--universal --build-number 7b --plat-name Some-os.1 --compression stored --keep-temp",
        "--python-tag py38.py39 --bdist-dir elsewhere install_lib -O1",
    ],
)
def test_every_kind_of_file_matches(project, options):
    compare(project.use_fixture("everything"), "setup.py", "bdist_wheel", *options.split())


def test_abi3_tag_matches(project):
    built = compare(
        project.use_fixture("hello"), "setup.py", "bdist_wheel", "--py-limited-api=cp38"
    )
    assert "-cp38-abi3-linux_" in built.wheel_name


def test_tags_agree_with_packaging(project):
    checker = Path(__file__).parent / "scripts/tags_against_packaging.py"
    accepted, refused = map(int, project.pyext(checker).stdout.split())
    assert accepted > 100
    assert refused > 100


def test_namespace_packages_and_extra_path_match(project):
    declaration = "__import__('pkg_resources').declare_namespace(__name__)"
    arguments = "packages=['a', 'a.b', 'a.b.c'], namespace_packages=['a', 'a.b'], extra_path='x,y'"
    project.write(dict.fromkeys(["a/__init__.py", "a/b/__init__.py"], declaration))
    project.write({"a/b/c/__init__.py": ""})
    project.write({"setup.py": f"import setuptools; setuptools.setup(name='n', {arguments})"})
    assert any(name.endswith("-nspkg.pth") for name in compare(project).members)


def test_a_subclass_steers_tag_metadata_and_purity(project):
    project.layers = ["runtime"]
    body = """
        from wheel.bdist_wheel import bdist_wheel

        class Wheel(bdist_wheel):
            def finalize_options(self):
                super().finalize_options()
                self.root_is_pure = False

            def run(self):
                os.makedirs(self.bdist_dir)
                open(os.path.join(self.bdist_dir, "early.txt"), "w").close()
                super().run()

            def get_tag(self):
                return "py3", "none", super().get_tag()[2]

            def egg2dist(self, egg_info, dist_info):
                super().egg2dist(egg_info, dist_info)
                with open(os.path.join(dist_info, "seen"), "w") as seen:
                    print(sorted(folder for folder, _, _ in os.walk(self.bdist_dir)), file=seen)

            def write_wheelfile(self, base, generator="custom"):
                super().write_wheelfile(base, generator)
    """
    members = compare(project.write(script(body, "cmdclass={'bdist_wheel': Wheel}"))).members
    assert b"purelib/p" in members["p-1.dist-info/seen"]
    assert b"Generator: custom" in members["p-1.dist-info/WHEEL"]


@pytest.mark.parametrize(
    ("owner", "method"),
    [
        ("bdist_wheel.bdist_wheel", "get_tag"),
        ("install.install", "run"),
        ("install_lib.install_lib", "install"),
        ("install_egg_info.install_egg_info", "run"),
        ("egg_info.egg_info", "run"),
    ],
)
def test_a_patched_step_finds_the_modules_staged(project, owner, method):
    body = f"""
        import glob, setuptools.command.{owner.partition(".")[0]}
        owner = setuptools.command.{owner}
        original = owner.{method}

        def patched(self):
            result = original(self)
            for file in glob.glob("build/bdist.*/wheel/p/__init__.py"):
                open(file, "w").write("edited")
            return result

        owner.{method} = patched
    """
    project.write(script(body)).pyext("setup.py", "bdist_wheel")
    assert read_wheel(project.wheel())["p/__init__.py"] == b"edited"
    assert (project / "build/lib/p/__init__.py").read_text() == ""


def is_staged(project, *options):
    return "running install" in project.pyext("setup.py", "-v", "bdist_wheel", *options).stderr


def test_an_unobserved_build_is_archived_in_place_with_the_same_bytes(project):
    project.use_fixture("everything").write({"real/x.txt": "", "build/lib/.nfs01": ""})
    (project / "build/lib/linked").symlink_to("../../real")
    compare(project)
    assert not is_staged(project)
    assert is_staged(project, "-k", "-d", "kept")
    assert project.wheel("kept").read_bytes() == project.wheel().read_bytes()


@pytest.mark.parametrize("seed", range(6))
def test_the_shortcut_and_real_staging_give_the_same_wheel(project, seed):
    keywords = [
        "py_modules=['m']",
        "package_data={'p': ['*.txt', 'd/*']}",
        "scripts=['bin/tool']",
        "headers=['inc/a.h']",
        "data_files=['top.cfg', ('share/x', ['p/a b.txt', 'bin/tool'])]",
        "license_files=['LICENSE', 'inc/NOTICE']",
        "entry_points={'console_scripts': ['t = p:main']}",
        "ext_modules=[__import__('setuptools').Extension('p.e', ['e.c'])]",
    ]
    chosen = keywords if seed == 0 else random.Random(seed).sample(keywords, 4)
    names = "m.py", "p/a b.txt", "p/d/é", "inc/a.h", "top.cfg", "LICENSE", "inc/NOTICE", "e.c"
    files = {name: f"/* {name} */" for name in names} | {"bin/tool": "#!/usr/bin/python\n"}
    project.write(script("", ", ".join(chosen)) | files)
    (project / "p/d/é").chmod(0o755)
    assert not is_staged(project)
    assert is_staged(project, "-k", "-d", "kept")
    assert project.wheel("kept").read_bytes() == project.wheel().read_bytes()


@pytest.mark.parametrize(
    ("data_files", "files"),
    [
        ([("/p", ["a/f"]), ("../..", ["b/f"])], {}),
        ([("d", ["a/f", "b/f"])], {}),
        ([], {"build/lib/p-1.dist-info/stale": ""}),
        ([], {"setup.cfg": "[install]\ninstall_lib = moved"}),
    ],
)
def test_what_is_more_than_a_plain_copy_is_staged(project, data_files, files):
    project.write(script("", f"data_files={data_files}") | files | {"a/f": "a", "b/f": "b"})
    compare(project)
    assert is_staged(project)


def test_a_patched_wheel_library_writes_the_archive(project):
    project.layers = ["runtime"]
    body = """
        from wheel.wheelfile import WheelFile
        original = WheelFile.write_files

        def write_files(self, folder):
            self.writestr("added.txt", "by the patch")
            original(self, folder)

        WheelFile.write_files = write_files
    """
    assert "added.txt" in compare(project.write(script(body))).members
    with zipfile.ZipFile(project.wheel()) as wheel:
        stamps = {(info.date_time[0], info.external_attr >> 16) for info in wheel.infolist()}
    assert stamps == {(1980, 0o100644)}


def test_the_old_import_works_without_the_wheel_library(project):
    body = """
        from pyext import _finder
        del _finder.COMPANION_PATH[:-1]
        import wheel.bdist_wheel
        print(wheel.__file__)
    """
    project.write(script(body, "cmdclass={'bdist_wheel': wheel.bdist_wheel.bdist_wheel}"))
    assert "_fallback" in project.pyext("setup.py", "bdist_wheel").stdout
    assert "p/__init__.py" in read_wheel(project.wheel())


def test_bytes_do_not_depend_on_umask_zone_locale_times_or_jobs(project):
    project.use_fixture("everything").save()
    wheels = set()
    for umask, zone, locale, jobs in [("022", "UTC", "C", 1), ("077", "NZST-12", "C.UTF-8", 2)]:
        project.restore()
        os.utime(project / "src/single.py", (jobs * 1e9, jobs * 1e9))
        (project / "src/kit/notes.txt").chmod(0o777 & ~int(umask, 8))
        build = f'umask {umask}; exec "$0" -j{jobs} setup.py bdist_wheel'
        project.run("sh", "-c", build, PYEXT, env={"TZ": zone, "LC_ALL": locale})
        wheels.add(project.wheel().read_bytes())
    assert len(wheels) == 1
    with zipfile.ZipFile(project.wheel()) as wheel:
        assert wheel.getinfo("kit/notes.txt").external_attr >> 16 == 0o100755
        assert wheel.getinfo("single.py").external_attr >> 16 == 0o100644


@pytest.mark.parametrize(
    ("epoch", "moment"), [("1700000000", (2023, 11, 14, 22, 13, 20)), ("0", (1980, 1, 1, 0, 0, 0))]
)
def test_source_date_epoch_sets_every_time(project, epoch, moment):
    project.write(PLAIN).pyext(
        "setup.py", "bdist_wheel", env={"SOURCE_DATE_EPOCH": epoch, "TZ": "EST5"}
    )
    with zipfile.ZipFile(project.wheel()) as wheel:
        assert {info.date_time for info in wheel.infolist()} == {moment}


def test_compression_levels(project):
    project.write(PLAIN | {"p/text.py": Path(os.__file__).read_bytes()})
    sizes = []
    for level in ("stored", "1", "12"):
        project.pyext(f"--compression-level={level}", "setup.py", "bdist_wheel")
        assert read_wheel(project.wheel())["p/text.py"] == Path(os.__file__).read_bytes()
        sizes.append(project.wheel().stat().st_size)
    assert sizes[0] > sizes[1] > sizes[2]


def test_a_chosen_level_applies_to_compiled_modules_too(project):
    content = Path(os.__file__).read_bytes() * 2 + Path(zipfile.__file__).read_bytes()
    script = "from setuptools import *; setup(name='p', packages=['p'], package_data={'p': ['*']})"
    project.write({"setup.py": script, "p/a.so": content, "p/a.bin": content})
    for options, are_alike in (((), False), (("--compression-level=5",), True)):
        project.pyext(*options, "setup.py", "bdist_wheel")
        with zipfile.ZipFile(project.wheel()) as wheel:
            module, data = (wheel.getinfo(name).compress_size for name in ("p/a.so", "p/a.bin"))
        assert (module == data) == are_alike


def test_a_shipped_safety_marker_keeps_its_bytes(project):
    script = "from setuptools import *; setup(name='p', version='1', py_modules=[], zip_safe=True)"
    project.write({"setup.py": script, "p.egg-info/zip-safe": b"\r\n"})
    project.pyext("setup.py", "bdist_wheel")
    assert read_wheel(project.wheel())["p-1.dist-info/zip-safe"] == b"\r\n"


@pytest.mark.parametrize(
    ("options", "env", "message"),
    [
        ("--build-number x1", {}, "build-number must start with a digit"),
        ("--py-limited-api abi3", {}, "py-limited-api must be a tag such as cp310"),
        ("--compression bzip2", {}, "must be stored or deflated"),
        ("", {"SOURCE_DATE_EPOCH": "today"}, "SOURCE_DATE_EPOCH must be a whole number"),
        ("", {"PYEXT_COMPRESSION_LEVEL": "13"}, "must be 'stored' or from 0 to 12"),
    ],
)
def test_bad_options_are_named(project, options, env, message):
    result = project.write(PLAIN).pyext(
        "setup.py", "bdist_wheel", *options.split(), env=env, status=None
    )
    assert result.status != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(project.path.glob("dist/*"))


def test_a_killed_build_leaves_nothing_in_the_next_wheel(project):
    body = """
        from setuptools.command.bdist_wheel import bdist_wheel

        class Wheel(bdist_wheel):
            def get_tag(self):
                if os.path.exists("p/old.py"):
                    os.kill(os.getpid(), 9)
                return super().get_tag()
    """
    project.write(script(body, "cmdclass={'bdist_wheel': Wheel}") | {"p/old.py": ""})
    project.pyext("setup.py", "bdist_wheel", status=-9)
    (project / "p/old.py").unlink()
    project.pyext("setup.py", "bdist_wheel")
    assert "p/old.py" not in read_wheel(project.wheel())


def test_the_earlier_wheel_survives_a_failed_write(project):
    project.write(PLAIN | {f"p/m{n}.py": os.urandom(20_000) for n in range(10)})
    project.pyext("setup.py", "bdist_wheel")
    earlier = project.wheel().read_bytes()
    limited = 'ulimit -f 100; exec "$0" setup.py bdist_wheel'
    assert "File too large" in project.run("sh", "-c", limited, PYEXT, status=1).stderr
    assert [file.read_bytes() for file in (project / "dist").iterdir()] == [earlier]


def test_six_builds_at_once_in_one_tree(project):
    project.write({f"p/m{n}.py": f"N = {n}" for n in range(50)} | PLAIN)

    def build(number):
        project.pyext(
            "setup.py", "egg_info", f"-b.post{number}", "bdist_wheel", "-d", f"dist/{number}"
        )
        return read_wheel(project.wheel(f"dist/{number}"))

    with ThreadPoolExecutor(6) as pool:
        for number, members in enumerate(pool.map(build, range(6))):
            assert len(members) == 55
            assert (
                f"Version: 1.post{number}\n"
                in members[f"p-1.post{number}.dist-info/METADATA"].decode()
            )


def test_a_build_started_by_a_build_does_not_wait_for_it(project):
    body = """
        import subprocess, sys
        from setuptools.command.build import build

        class Build(build):
            def run(self):
                subprocess.run([sys.executable, "setup.py", "build_py"], check=True)
    """
    project.write(script(body, "cmdclass={'build': Build}"))
    project.pyext("setup.py", "bdist_wheel", timeout=120)
    assert "p/__init__.py" in read_wheel(project.wheel())


@pytest.mark.exhaustive
@pytest.mark.parametrize("level", ["5", "stored"])
def test_a_five_gigabyte_member_needs_little_memory(project, level):
    """Stored, it also puts the members after it past 4 GiB."""
    project.write(PLAIN | {"build/lib/p/huge.bin": b"start"})
    os.truncate(project / "build/lib/p/huge.bin", 5 << 30)
    argv = PYEXT, f"--compression-level={level}", "setup.py", "bdist_wheel"
    with subprocess.Popen(argv, cwd=project.path, env=project.environment()) as build:
        _, status, usage = os.wait4(build.pid, 0)
    assert status == 0
    assert usage.ru_maxrss < 300_000
    with zipfile.ZipFile(project.wheel()) as wheel:
        assert wheel.getinfo("p/huge.bin").file_size == 5 << 30
        assert wheel.testzip() is None
    shutil.rmtree(project / "build")
    project.wheel().unlink()
