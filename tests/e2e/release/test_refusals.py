"""What fails a release. None of it leaves a file in dist/."""

import os
import shutil
import signal
import socket
import subprocess
import time

import pytest

from harness.environment import TOOLS
from harness.frontends import new_venv
from harness.releases import VERSION, module, refusal, release, script, with_cmake

MESON = {
    "pyproject.toml": """
        [build-system]
        requires = ["meson-python", "ninja"]
        build-backend = "mesonpy"
        [project]
        name = "demo"
        version = "1.0"
    """,
    "meson.build": """
        project('demo', 'c')
        python = import('python').find_installation(pure: false)
        python.extension_module('demo', 'demo.c', install: true)
    """,
}


def test_a_header_of_this_machine(project):
    header = project.scratch / "elsewhere/host.h"
    header.parent.mkdir()
    header.write_text("")
    setup = script(f"include_dirs=[{str(header.parent)!r}]")
    project.write({"demo.c": module("#include <host.h>"), "setup.py": setup})
    for _ in "compiled", "reused":
        assert f"the build has read this machine's {header}, outside" in refusal(project)


def test_a_header_of_this_machine_that_has_just_changed(project):
    header = project.scratch / "gconv/host.h"
    header.parent.mkdir()
    setup = script(before=f"open({str(header)!r}, 'w').close()")
    project.write({"demo.c": module(f'#include "{header}"'), "setup.py": setup})
    assert f"this machine's {header}, outside" in refusal(project)


def test_the_builds_temporary_files_and_the_locale_are_no_fault(project):
    before = "import tempfile; top = tempfile.mkdtemp(); open(top + '/made.h', 'w').close()"
    source = module('#include <made.h>\n#warning "translated"\nconst char* made = __TIMESTAMP__;')
    project.write({"demo.c": source, "setup.py": script("include_dirs=[top]", before=before)})
    release(project, env={"LC_ALL": "C.UTF-8", "LANGUAGE": "de", "TZ": "Europe/Berlin"})


@pytest.mark.parametrize(
    "line", ["gcc -c a.c b.c", "gcc -xc -c - -o a.o <a.c", "gcc -S a.c -o a.s && as a.s -o a.o"]
)
def test_a_header_of_this_machine_in_an_unusual_command(project, line):
    header = project.scratch / "host.h"
    header.write_text("")
    setup = script("extra_objects=['a.o']", before=f"import os; assert not os.system({line!r})")
    files = {"setup.py": setup, "b.c": "", "MANIFEST.in": "include *.c"}
    assert f"machine's {header}, outside" in refusal(
        project.write(files | {"a.c": f'#include "{header}"'})
    )
    release(project.write({"a.c": "#include <stdio.h>"}))


def test_a_compile_that_cannot_be_watched(project):
    if not shutil.which("ccache"):
        pytest.skip("it needs ccache; run scripts/setup")
    setup = script(before="import os; os.environ['CC'] = 'ccache ' + os.environ['CC']")
    assert "cannot see which headers were read for demo.c" in refusal(
        project.write({"setup.py": setup})
    )
    release(project.write({"setup.py": script()}), "--launcher=ccache")


def test_a_function_of_a_newer_glibc(project):
    source = module("unsigned arc4random(void);", "return PyLong_FromLong(arc4random());")
    output = refusal(project.write({"demo.c": source}))
    assert "uses arc4random, which neither glibc 2.28 nor a linked library has" in output


def test_a_library_of_this_machine(project):
    library = project.scratch / "libhost.so"
    project.run("gcc", "-shared", "-o", library, "-xc", "/dev/null")
    setup = script(f"libraries=['host'], library_dirs=[{str(project.scratch)!r}]")
    assert f"this machine's {library}, outside" in refusal(project.write({"setup.py": setup}))


@pytest.mark.slow
def test_a_header_of_this_machine_with_another_backend(project):
    header = project.scratch / "host.h"
    header.write_text("")
    project.write(MESON | {"demo.c": module(f'#include "{header}"')})
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-mx"],
    ):
        project.run("git", *words)
    assert f"this machine's {header}, outside" in refusal(project)


def test_files_of_this_machine_below_cmake(project):
    """The project's launcher displaces pyext's, and a link has none. CMake's probes are fine."""
    header, library = project.scratch / "host.h", project.scratch / "libhost.so"
    header.write_text("")
    project.run("gcc", "-shared", "-o", library, "-xc", "/dev/null")
    more = f"""
    set_target_properties(demo PROPERTIES C_COMPILER_LAUNCHER env)
    target_link_libraries(demo PRIVATE {library})
    """
    project.env["PATH"] = f"{project.environment()['PATH']}:{TOOLS}"
    project.write(with_cmake(more) | {"demo.c": module(f'#include "{header}"')})
    assert f"this machine's {header}, {library}, outside" in refusal(project)


def test_a_library_that_is_not_named(project):
    output = refusal(project.write({"demo.c": module("#include <zlib.h>")}))
    assert "zlib.h: No such file" in output and 'libraries = ["zlib"]' in output
    assert "Debian" not in output


def test_a_package_that_conda_forge_lacks(local):
    channel = local.scratch / "channel"
    (channel / "noarch").mkdir(parents=True)
    (channel / "noarch/repodata.json").write_text("{}")
    output = refusal(local, "--libraries=absent", f"--conda-channel={channel.as_uri()}")
    assert "cannot fetch absent for" in output


def test_an_optional_extension_that_fails(local):
    local.write({"setup.py": script("optional=True"), "demo.c": "#error no\n"})
    assert "an optional extension was left out: demo" in refusal(local)


def test_a_script_that_falls_back_on_pure_python(local):
    setup = """
        from setuptools import Extension, setup
        try:
            setup(name="demo", version="1", ext_modules=[Extension("demo", ["demo.c"])])
        except SystemExit:
            setup(name="demo", version="1")
    """
    output = refusal(local.write({"setup.py": setup, "demo.c": "#error no\n"}))
    assert "an optional extension was left out: demo" in output


def test_a_probe_may_fail(local):
    probe = (
        "from distutils import ccompiler; assert not ccompiler.new_compiler().has_function('no')"
    )
    release(local.write({"setup.py": script(before=probe)}))


def test_march_native(local):
    output = refusal(local.write({"setup.py": script("extra_compile_args=['-march=native']")}))
    assert "ties the wheel to this machine's processor: demo.c" in output


def test_no_version(local):
    output = refusal(local.write({"setup.py": script(version="0.0.0")}))
    assert "the project's version is '0.0.0'" in output


@pytest.mark.parametrize(
    "files",
    [
        {"demo.c": module('#include "more.h"')},
        {"demo.c": module('#if __has_include("more.h")\n#include "more.h"\n#endif')},
        {"setup.py": script(before="open('more.h').close()")},
    ],
    ids=["header", "optional-header", "script"],
)
def test_a_file_that_the_sdist_lacks(local, files):
    output = refusal(local.write(files | {"more.h": ""}))
    assert "the sdist lacks more.h" in output and "MANIFEST.in: include more.h" in output


def test_an_extension_that_only_the_checkout_has(local):
    setup = """
        import os, setuptools, sys
        extensions = [setuptools.Extension("demo", ["demo.c"])] * ({})
        setuptools.setup(name="demo", version="1", ext_modules=extensions, py_modules=[])
    """
    local.write({"setup.py": setup.format("os.path.exists('more.h')"), "more.h": ""})
    assert "the checkout builds demo, but the sdist does not" in refusal(local)
    # Scripts do this to get another platform's sources into the sdist.
    release(local.write({"setup.py": setup.format("'sdist' in sys.argv")}))


@pytest.mark.parametrize(
    "code", ["import helper", "import ctypes; ctypes.CDLL(__path__[0] + '/libhelper.so')"]
)
def test_an_import_of_what_the_wheel_should_have(local, code):
    files = {"package/__init__.py": code, "helper.py": ""}
    local.write(files | {"setup.py": script(keywords="packages=['package']")})
    assert "FAILED: package cannot be imported" in refusal(local)


def test_compiled_code_in_a_wheel_for_any_platform(local):
    setup = """
        import subprocess, setuptools
        subprocess.check_call(["gcc", "-shared", "plain.c", "-o", "demo/libplain.so"])
        setuptools.setup(name="demo", version="1", packages=["demo"], package_data={"": ["*.so"]})
    """
    files = {"demo/__init__.py": "", "plain.c": "int one;", "MANIFEST.in": "include plain.c"}
    assert "tagged for any platform" in refusal(local.write(files | {"setup.py": setup}))


def test_a_version_from_a_file_that_the_sdist_lacks(local):
    setup = script(before="import os").replace(b"'1.0'", b"'1.0' if os.path.exists('V') else '0.1'")
    output = refusal(local.write({"setup.py": setup, "V": ""}))
    assert "the wheel is 'demo 0.1', but the sdist is 'demo 1.0'" in output


def test_requirements_from_a_file_that_the_sdist_lacks(local):
    keywords = "install_requires=['numpy'] if os.path.exists('R') else []"
    output = refusal(local.write({"setup.py": script("", keywords, "import os"), "R": ""}))
    assert "the wheel lacks the sdist's requirements" in output


def restore_sigint():
    """A shell has it ignored in what it starts in the background."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_leaves_nothing(local):
    started, temporary = local.scratch / "started", local.scratch / "temporary"
    temporary.mkdir()
    argv = local.executable, "release", "--python", VERSION, "--test", f"touch {started}; sleep 600"
    variables = local.environment({"TMPDIR": temporary})
    with subprocess.Popen(
        argv, cwd=local.path, env=variables, start_new_session=True, preexec_fn=restore_sigint
    ) as child:
        while not started.exists() and child.poll() is None:
            time.sleep(0.05)
        os.killpg(child.pid, signal.SIGINT)
        assert child.wait(60) == 130
    assert not (local / "dist").exists() and list(temporary.iterdir()) == []


def test_ctrl_c_during_a_download_leaves_nothing_and_shows_no_secret(local):
    temporary = local.scratch / "temporary"
    temporary.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        channel = f"http://me:secret@127.0.0.1:{server.getsockname()[1]}/t/secret/forge"
        argv = local.executable, "release", "--libraries=any", f"--conda-channel={channel}"
        options = {"env": local.environment({"TMPDIR": temporary}), "stderr": subprocess.PIPE}
        server.settimeout(120)
        child = subprocess.Popen(
            argv, cwd=local.path, start_new_session=True, preexec_fn=restore_sigint, **options
        )
        with server.accept()[0]:
            os.killpg(child.pid, signal.SIGINT)
            said = child.communicate(timeout=60)[1].decode()
    assert child.returncode == 130 and list(temporary.iterdir()) == []
    assert "/forge" in said and "secret" not in said and "Traceback" not in said


def test_repairs_are_off(local):
    local.write({"setup.py": script(before="import sys\nif 'sdist' not in sys.argv: xrange(1)")})
    local.write({"pyproject.toml": "[tool.pyext]\nrepair = true\n"})
    assert "the build has failed" in refusal(local)


def test_a_module_that_cannot_be_imported(local):
    local.write({"demo.c": module("extern long absent;", "return PyLong_FromLong(absent);")})
    assert "FAILED: demo cannot be imported" in refusal(local)


def test_a_symbol_outside_the_stable_abi(local):
    source = module(body="return PyLong_FromLong(PyGILState_Check());")
    setup = script("py_limited_api=True", "options={'bdist_wheel': {'py_limited_api': 'cp310'}}")
    output = refusal(local.write({"demo.c": source, "setup.py": setup}))
    assert "FAILED: abi3audit refuses the wheel" in output and "PyGILState_Check" in output


def test_a_description_that_does_not_render(local):
    local.write({"setup.py": script(keywords="long_description='`broken <'")})
    assert "FAILED: twine check refuses the release" in refusal(local)


def test_the_test_cannot_be_another_environments(local):
    tools = new_venv(local).parent
    (tools / "checker").write_text("#!/bin/sh\n")
    (tools / "checker").chmod(0o755)
    local.env["PATH"] = f"{tools}:{local.environment()['PATH']}"
    output = release(local, "--test=checker", status=1).output
    assert "'checker' is not in the new environment" in output and "test-requires" in output
    local.write({"tests/run.sh": "checker"})
    assert "status 127" in release(local, "--test=sh tests/run.sh", status=1).stdout


def test_the_test_has_pytests_settings(local):
    local.write({"conftest.py": "", "tox.ini": ""})
    printed = release(local, "--test=test -f conftest.py -a -f tox.ini").stdout
    assert "only imported" not in printed


def test_the_summary_says_what_is_missing_for_an_upload(local):
    printed = release(local.write({"setup.py": script(version="1.0+g1")})).stdout
    assert "only imported" in printed and "PyPI refuses the version 1.0+g1" in printed


def test_a_failed_test_leaves_dist_as_it_was(local):
    local.write({"dist/demo-1.0.tar.gz": "earlier"})
    result = release(local, "--test", "echo why; exit 3", status=1)
    assert "FAILED: the test has failed with status 3" in result.stdout and "why" in result.stderr
    assert [file.read_text() for file in (local / "dist").iterdir()] == ["earlier"]
