"""What a release that passes writes."""

import re
import shutil
import uuid

import pytest

from harness import DEV_HOME, Project, releases
from harness.environment import base_pythons, version_of
from harness.releases import NATIVE, VERSION, expecting, module, readelf, release, script, unpacked

TAG = "cp" + VERSION.replace(".", "")
VERSIONS = sorted(set(map(version_of, base_pythons())))
ABI3 = "define_macros=[('Py_LIMITED_API', '0x030A0000')], py_limited_api=True"
ABI3_WHEEL = "options={'bdist_wheel': {'py_limited_api': 'cp310'}}"


@pytest.fixture
def two_pythons(project):
    if len(VERSIONS) < 2:
        pytest.skip("it needs a second engine; run scripts/setup --all")
    project.executable = releases.pyext_with_all_engines()
    return VERSIONS[-2:]


def test_an_sdist_and_a_manylinux_wheel(project):
    result = release(project, *expecting(42), python=f"3.8,{VERSION}")
    wheel = project.wheel()
    assert {file.name for file in (project / "dist").iterdir()} == {"demo-1.0.tar.gz", wheel.name}
    assert re.search(
        rf"(?m)^demo-1.0-{TAG}-{TAG}-manylinux\S+\.whl +manylinux_2_5_{NATIVE} +[\d.]+ kB +"
        rf"passed on {VERSION}$".replace("_2_5_", r"_2_(5|17)_"),
        result.stdout,
    )
    assert "does not serve them: Python 3.8\n" in result.stdout
    assert "conda-forge gcc 14.3.0" in readelf(project, "--string-dump=.comment")
    assert "PATH" not in readelf(project, "--dynamic")
    assert ".debug_info" not in readelf(project, "--sections")
    assert {file.name for file in project.path.iterdir()} == {"setup.py", "demo.c", "dist"}


def test_another_folder_gives_the_same_bytes(project):
    source = module("#include <stdio.h>", "return PyUnicode_FromString(__FILE__ __DATE__);")
    rpath = "runtime_library_dirs=[__import__('os').getcwd()]"
    project.write({"demo.c": source, "setup.py": script(rpath)})
    other = releases.prepare(Project(project.scratch / "somewhere else"))
    shutil.copytree(project.path, other.path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    release(project)
    release(other, "--no-cache", "-j1")
    for file in (project / "dist").iterdir():
        assert file.read_bytes() == (other / "dist" / file.name).read_bytes(), file.name


def test_only_an_rpath_inside_the_wheel_stays(local):
    folders = "runtime_library_dirs=['/opt/mine', '$ORIGIN/libs', '$ORIGIN/../..']"
    release(local.write({"setup.py": script(folders)}))
    assert re.findall(r"PATH\).*\[(.*)\]", readelf(local, "--dynamic")) == ["$ORIGIN/libs"]


def test_a_source_without_python_is_compiled_once(project, two_pythons):
    files = {"plain.c": f"int plain_{uuid.uuid4().hex}(void) {{ return 1; }}\n"}
    project.write(files | {"setup.py": script(sources="'demo.c', 'plain.c'")})
    result = release(project, "--explain", python=",".join(two_pythons))
    assert re.findall(r"explain: (\w+) plain.c", result.stderr) == ["compiled", "reused"]
    assert len(list((project / "dist").glob("*.whl"))) == 2


def test_requires_python_chooses_the_pythons(local):
    keywords = f"python_requires='=={VERSION}.*'"
    result = release(local.write({"setup.py": script(keywords=keywords)}), python=None)
    assert f"-{TAG}-{TAG}-" in local.wheel().name
    assert "Left out" not in result.stdout


def test_an_abi3_wheel_is_built_once_and_tested_on_each(project, two_pythons):
    project.write({"setup.py": script(ABI3, ABI3_WHEEL)})
    log = project.scratch / "tested"
    test = f"python -c 'import demo, sys; print(*sys.version_info[:2], sep=\".\")' >>{log}"
    result = release(project, "--test", test, python=",".join(two_pythons))
    assert "-cp310-abi3-" in project.wheel().name
    assert result.stderr.count("pyext: building for") == 1
    assert sorted(log.read_text().split()) == two_pythons
    assert "passed on " + ", ".join(two_pythons) in result.stdout


def test_a_free_threaded_python_gets_its_own_wheel(project):
    flags = "-c", "import sys; print(sys.abiflags)"
    threaded = [python for python in base_pythons() if "t" in project.run(python, *flags).stdout]
    if not threaded:
        pytest.skip("the build tree has no engine for a free-threaded Python")
    version = version_of(threaded[0]) + "t"
    project.executable = releases.pyext_with_all_engines()
    body = "return PyLong_FromLong(Py_GIL_DISABLED);"
    release(project.write({"demo.c": module(body=body)}), *expecting(1), python=version)
    assert f"-cp{version.replace('.', '')}-manylinux" in project.wheel().name


def test_a_pure_project(local):
    setup = "from setuptools import setup; setup(name='demo', version='1', py_modules=['demo'])"
    release(local.write({"setup.py": setup, "demo.py": "answer = lambda: 1"}), *expecting(1))
    assert local.wheel().name == "demo-1-py3-none-any.whl"


def test_no_folder_of_this_machine_is_in_a_wheel(project):
    release(project.write({"setup.py": script("extra_compile_args=['-g']")}))
    (file,) = unpacked(project).glob("demo*.so")
    names = re.findall(rb"(?<=\0)/[\w.]+/", file.read_bytes())
    assert b"/toolchain/" in names and set(names) <= {b"/toolchain/", b"/python/"}


def test_other_archives_stay_and_are_named(local):
    result = release(local.write({"dist/demo-0.9.tar.gz": "earlier", "dist/notes": "mine"}))
    assert "Also in dist, and not of this release: demo-0.9.tar.gz\n" in result.stdout
    assert (local / "dist/demo-0.9.tar.gz").read_text() == "earlier"
    assert (local / "dist/notes").read_text() == "mine"


def test_a_test_requirement_may_require_the_project(local):
    releases.publish(local, "demo", {"demo/__init__.py": "answer = lambda: 0"})
    releases.publish(local, "plugin", {"plugin.py": ""}, requires=["demo"])
    for _ in "new environment", "kept one":
        release(local, "--test-requires=plugin", *expecting(42))


def test_the_test_has_the_dependencies_whose_markers_hold(local):
    releases.publish(local, "wanted", {"wanted.py": ""})
    keywords = """install_requires=['wanted; "extra ==" not in os_name', 'absent; os_name=="nt"'],
        extras_require={'more': ['absent']}"""
    release(local.write({"setup.py": script("", keywords)}), "--test", "python -c 'import wanted'")


def test_the_libraries_beside_a_shared_python_are_not_linked(project):
    """As pyenv's and conda's have their own libgcc_s, libstdc++ and libz."""
    beside = project.scratch / "lib"
    beside.mkdir()
    for name in "libgcc_s.so", "libstdc++.so":
        project.run("gcc", "-shared", "-o", beside / name, "-xc", "/dev/null")
    shared = f"""
from distutils import sysconfig
sysconfig.get_config_vars().update(Py_ENABLE_SHARED=1, LIBDIR={str(beside)!r})
"""
    body = "try { throw 42L; } catch (long thrown) { return PyLong_FromLong(thrown); }"
    setup = script(before=shared, sources="'demo.cpp'")
    release(project.write({"demo.cpp": module(body=body), "setup.py": setup}), *expecting(42))
    needs = readelf(project, "--dynamic")
    assert "[libstdc++.so.6]" in needs and "PATH" not in needs


def test_the_users_compiler_earns_its_own_tag(local):
    body = "return PyLong_FromLong(arc4random_uniform(1));"
    result = release(local.write({"demo.c": module("#include <stdlib.h>", body)}), *expecting(0))
    assert local.wheel().name.endswith(f"-manylinux_2_36_{NATIVE}.whl")
    assert "fetching" not in result.stderr
    shutil.rmtree(local / "dist")
    assert "earns manylinux_2_36" in releases.refusal(local, "--manylinux", "2_28")


def test_a_manylinux_image_has_its_own_compiler(project):
    release(project, env={"AUDITWHEEL_PLAT": f"manylinux_2_28_{NATIVE}"})
    assert "conda-forge" not in readelf(project, "--string-dump=.comment")


def test_debug_files_are_apart(local):
    release(local, "--debug-files", "debug")
    (debug,) = local.path.glob("debug/demo-1.0-*/demo.*.so.debug")
    assert ".debug_info" in local.run("readelf", "--sections", debug).stdout
    sections = readelf(local, "--sections")
    assert ".debug_info" not in sections and ".gnu_debuglink" in sections


def test_the_test_has_its_files_and_requirements_but_not_the_checkout(local):
    check = """
        import importlib.util, os, sys, numpy
        assert not importlib.util.find_spec("setuptools") and not os.path.exists("setup.py")
        assert os.path.exists(os.path.join(sys.argv[1], "setup.py"))
    """
    table = """
        [tool.pyext.release]
        test = "python tests/check.py {project} && demo-answer 2>&1 | grep forty-two"
        test-requires = ["numpy"]
        out-dir = "wheels"
    """
    keywords = "entry_points={'console_scripts': ['demo-answer = demo:answer']}"
    local.write(
        {"tests/check.py": check, "pyproject.toml": table, "setup.py": script("", keywords)}
    )
    release(local.write({"demo.c": module(body='return PyUnicode_FromString("forty-two");')}))
    assert local.wheel("wheels")


@pytest.mark.slow
def test_glibc_2_17(project):
    body = "struct timespec now; return PyLong_FromLong(clock_gettime(0, &now) + __GLIBC_MINOR__);"
    release(project.write({"demo.c": module(body=body)}), "--manylinux=2_17", *expecting(17))
    assert f"manylinux_2_17_{NATIVE}" in project.wheel().name


def test_the_wheel_loads_on_a_real_glibc_2_28(project):
    python = DEV_HOME / "conda/bin/python"
    if not python.exists():
        pytest.skip("it needs a Python for that glibc; run scripts/setup --all with micromamba")
    body = "return PyUnicode_FromString(gnu_get_libc_version());"
    source = module("#include <gnu/libc-version.h>", body)
    release(project.write({"demo.c": source, "setup.py": script(ABI3, ABI3_WHEEL)}))
    code = "import demo; print(demo.answer())"
    assert releases.run_on_glibc_2_28(project.wheel(), python, code) == "2.28\n"


def test_cython_translates_once(project, two_pythons):
    (project / "demo.c").unlink()
    source = f"from libc.math cimport sqrt\ndef answer(): return sqrt(4)  # {uuid.uuid4()}\n"
    requires = "[build-system]\nrequires = ['setuptools', 'cython']\n"
    files = {"demo.pyx": source, "pyproject.toml": requires}
    project.write(files | {"setup.py": script(sources="'demo.pyx'")})
    project.env |= {"CFLAGS": "-O0", "PIP_FIND_LINKS": releases.wheelhouse_with_cython(two_pythons)}
    result = release(project, "--explain", *expecting(2), python=",".join(two_pythons))
    assert re.findall(r"explain: (\w+) demo.pyx", result.stderr) == ["translated", "reused"]
