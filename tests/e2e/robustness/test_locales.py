"""Names and text in locales that are not UTF-8: the same result as setuptools."""

import os
import shutil
import subprocess
import tarfile

import pytest

from harness import read_wheel
from harness.requirements import machine_lacks

# The GBK bytes of the first character are valid UTF-8, and the others end in `[` and `\`.
LOCALES = {
    "de_DE.ISO-8859-1": "éÃ©",
    "zh_CN.GBK": "谢乕乗",
    "ja_JP.EUC-JP": "亜あ",
}
TEXT = "/谢 é л \N{SNOWMAN}"


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES:
        language, charset = name.split(".")
        command = f'localedef -i {language} -f {charset} "$0"'
        if subprocess.run(["sh", "-c", command, folder / name], capture_output=True).returncode:
            machine_lacks("localedef and the sources of locales (Debian: locales) are needed")
    return folder


@pytest.fixture(params=LOCALES)
def word(request, project, locales):
    """Puts the project in the locale, and gives a word that it can spell."""
    project.env |= {"LOCPATH": locales, "LC_ALL": request.param, "PYTHONUTF8": "0"}
    return LOCALES[request.param]


def write_named(project, files):
    charset = project.env["LC_ALL"].partition(".")[2]
    project.write({os.fsdecode(name.encode(charset)): text for name, text in files.items()})


def results(project, tool):
    """The wheel's members, the sdist's names and SOURCES.txt, from a fresh tree."""
    project.restore()
    tool("setup.py", "-q", "sdist", "bdist_wheel")
    members = read_wheel(project.wheel())
    with tarfile.open(project / "dist/demo-1.tar.gz") as sdist:
        names = sorted(sdist.getnames())
    shipped = {
        name: data for name, data in members.items() if not name.endswith(("WHEEL", "RECORD"))
    }
    return shipped, names, (project / "demo.egg-info/SOURCES.txt").read_text("utf-8")


def same_results(project):
    project.save()
    expected = results(project, project.setuptools)
    assert results(project, project.pyext) == expected
    return expected[0]


def test_a_script_and_its_manifest(project, word):
    script = f"""
        from setuptools import find_packages, setup
        setup(
            name="demo", version="1", author={word!r}, description={TEXT!r}, keywords={TEXT!r},
            packages=find_packages(exclude=[{TEXT!r}]), include_package_data=True,
            package_data={{"pkg": ["{"?" * len(word)}.dat", "\N{SNOWMAN}*"]}},
            exclude_package_data={{"pkg": ["{word}.skip"]}},
            entry_points={{"group": ["{TEXT} = pkg:main"]}},
        )
    """
    rules = (
        f"graft pkg/{word}\ninclude pkg/[{word[0]}\N{SNOWMAN}].one pkg/*.skip\nprune \N{SNOWMAN}"
    )
    names = [f"pkg/{word}{end}" for end in (".dat", ".skip", ".py", "/a.txt")]
    names += ["pkg/__init__.py", "pkg/other.dat", f"pkg/{word[0]}.one", f"pkg/{word[1]}.one"]
    names += [f"LICENSE-{letter}" for letter in word]
    write_named(project, dict.fromkeys(names, "") | {"setup.py": script, "MANIFEST.in": rules})
    members = same_results(project)
    assert {f"pkg/{word}.dat", f"pkg/{word}/a.txt", f"pkg/{word[0]}.one"} <= members.keys()
    assert f"Author: {word}\n".encode() in members["demo-1.dist-info/METADATA"]

    shutil.move(project / "dist", project.scratch / "first")
    project.pyext("build", "../first/demo-1.tar.gz")
    assert members.items() <= read_wheel(project.wheel()).items()


CONFIGS = {
    "setup.cfg": """
        [metadata]
        name = demo
        version = 1
        author = {text}
        long_description = file: {word}.md
        license_files = {word}.txt
        [options]
        packages = pkg
        package_dir = pkg = {word}
        [options.data_files]
        share/{word} = {word}.t*
    """,
    "pyproject.toml": """
        [project]
        name = "demo"
        version = "1"
        description = "{text}"
        readme = "{word}.md"
        license = {{file = "{word}.txt"}}
        [tool.setuptools]
        packages = ["pkg"]
        package-dir = {{pkg = "{word}"}}
        data-files = {{"share/{word}" = ["{word}.t*"]}}
    """,
}


@pytest.mark.parametrize("config", CONFIGS)
def test_paths_in_configuration(project, word, config):
    files = {f"{word}.md": TEXT, f"{word}.txt": TEXT, f"{word}/__init__.py": ""}
    files[config] = CONFIGS[config].format(word=word, text=TEXT)
    write_named(project, files | {"setup.py": "import setuptools; setuptools.setup()"})
    assert same_results(project)[f"demo-1.data/data/share/{word}/{word}.txt"] == TEXT.encode()


def test_arguments_reach_the_compiler_in_the_locales_encoding(project, word):
    script = f"""
        import os
        os.environ["CFLAGS"] = "-Ifirst{word} -O0"
        from setuptools import Extension, setup
        macros = [("WORD", '"{word[0]}"')]
        module = Extension("m", ["{word}.c"], define_macros=macros)
        setup(name="demo", version="1", ext_modules=[module])
    """
    source = '#include <found.h>\nconst char word[] = "<" WORD ">";'
    write_named(project, {"setup.py": script, f"{word}.c": source, f"first{word}/found.h": ""})
    (module,) = (data for name, data in same_results(project).items() if name.endswith(".so"))
    assert f"<{word[0]}>".encode(project.env["LC_ALL"].partition(".")[2]) in module


def test_the_c_locale_without_coercion(project):
    project.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    project.path = project.scratch / "é"
    keywords = f"author={TEXT!r}, packages=['pkg'], include_package_data=True"
    script = f"from setuptools import setup\nsetup(name='demo', version='1', {keywords})"
    files = {"pkg/__init__.py": "", "pkg/a.txt": "", "pkg/é.txt": ""}
    project.write(files | {"setup.py": script, "MANIFEST.in": "graft pkg\nexclude pkg/ü*"})
    assert [name for name in same_results(project) if name.endswith("a.txt")] == ["pkg/a.txt"]
    printed = project.write({"pkg/é.py": ""}).pyext("setup.py", "bdist_wheel", status=1).stderr
    assert "cannot be archived, because its name is not ASCII" in printed
