"""Libraries that a wheel links to: which are copied in, and under which licences."""

import io
import json
import re
import tarfile

from harness import releases
from harness.releases import expecting, module, readelf, refusal, release, script, unpacked

YAML = module("#include <yaml.h>", "return PyUnicode_FromString(yaml_get_version_string());")


def shared_library(project, source, *options):
    file = project.scratch / "library.c"
    file.write_text(source)
    project.run("gcc", "-shared", "-fPIC", *options, file, "-o", file.with_suffix(".so"))
    return file.with_suffix(".so").read_bytes()


def channel_with(project, library, placeholder):
    """A conda channel whose package `place` has that library."""
    index = {"name": "place", "version": "1", "build": "0", "build_number": 0, "license": "Zlib"}
    path = {"_path": "lib/libplace.so", "path_type": "hardlink", "file_mode": "binary"}
    paths = {"paths_version": 1, "paths": [path | {"prefix_placeholder": placeholder}]}
    files = {
        "info/index.json": json.dumps(index).encode(),
        "info/paths.json": json.dumps(paths).encode(),
        "lib/libplace.so": library,
    }
    folder = project.scratch / "channel/noarch"
    folder.mkdir(parents=True)
    with tarfile.open(folder / "place-1-0.tar.bz2", "w:bz2") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    (folder / "repodata.json").write_text(json.dumps({"packages": {"place-1-0.tar.bz2": index}}))
    return folder.parent.as_uri()


def test_a_library_from_conda_forge_is_copied_in_with_its_licence(project):
    """An RPATH leads to this machine's library of that name, which is not the one to copy."""
    (project.scratch / "libyaml-0.so.2").write_bytes(shared_library(project, ""))
    setup = script(f"libraries=['yaml'], runtime_library_dirs=[{str(project.scratch)!r}]")
    table = "[tool.pyext.release]\nlibraries = ['yaml 0.2.5']\n"
    project.write({"demo.c": YAML, "setup.py": setup, "pyproject.toml": table})
    result = release(project, *expecting("0.2.5"))
    assert re.findall("Bundled: (.*)", result.stdout) == ["yaml 0.2.5 (MIT)"]
    assert len(list(unpacked(project).glob("demo.libs/libyaml-*"))) == 1
    (licence,) = unpacked(project).glob("*.dist-info/licenses/bundled/*/*")
    assert licence.parent.name == "yaml" and "Permission is hereby" in licence.read_text()
    assert re.findall(r"PATH\).*\[(.*)\]", readelf(project, "--dynamic")) == ["$ORIGIN/demo.libs"]


def test_a_static_library_has_its_licence_too(project):
    project.write({"demo.c": YAML, "setup.py": script("libraries=[':libyaml.a']")})
    result = release(project, "--libraries=yaml 0.2.5", *expecting("0.2.5"))
    assert "Bundled: yaml 0.2.5 (MIT), only its headers or static libraries\n" in result.stdout
    assert not list(unpacked(project).glob("demo.libs"))


def test_the_compilers_own_library_is_named(project):
    source = module("#include <omp.h>", "return PyLong_FromLong(omp_in_parallel());")
    project.write({"demo.c": source, "setup.py": script("extra_link_args=['-fopenmp']")})
    assert re.search(r"Bundled: libgomp \S+ \(GPL", release(project, *expecting(0)).stdout)


def test_a_copied_library_does_not_name_the_cache(local):
    placeholder = "/" + "placeholder" * 23
    library = shared_library(local, f'const char* place(void) {{ return "{placeholder}/etc"; }}')
    source = module("const char* place(void);", "return PyUnicode_FromString(place());")
    local.write({"demo.c": source, "setup.py": script("libraries=['place']")})
    channel = "--conda-channel=" + channel_with(local, library, placeholder)
    result = release(local, "--libraries=place", channel, *expecting("/nonexistent/etc"))
    assert "Bundled: place 1 (Zlib; add its licence text yourself)" in result.stdout


def test_a_library_of_a_build_requirement_must_come_with_a_dependency(local):
    library = shared_library(local, "long one(void) { return 1; }", "-Wl,-soname,libone-2.so")
    files = {"supplier/__init__.py": "", "supplier/libone.so": library}
    releases.publish(local, "supplier", files | {"supplier/libone-2.so": library})
    link = "libraries=['one'], library_dirs=supplier.__path__, "
    link += "runtime_library_dirs=['$ORIGIN/supplier']"
    source = module("long one(void);", "return PyLong_FromLong(one());")
    local.write({"demo.c": source} | releases.requiring("supplier"))
    output = refusal(local.write({"setup.py": script(link, before="import supplier")}))
    assert "needs libone-2.so from supplier, which it does not depend on" in output
    local.write({"setup.py": script(link, "install_requires=['Supplier']", "import supplier")})
    release(local, *expecting(1))
    assert not list(unpacked(local).glob("demo.libs"))
