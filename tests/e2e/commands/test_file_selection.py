"""Globs, discovery, file lists and the file utilities, against setuptools on the same tree."""

import json
import random
import textwrap

import pytest

NAMES = ["a", "b", "ab", "a-b", ".h", "é", "[x]", "docs", "a.py", "b.txt", "__init__.py", "x.a.txt"]
PIECES = [*NAMES, "*", "*", "**", "*.py", "*.txt", "?", "a*", "[ab]", "[!a]*", "[a-c]*", ".", ".*"]


def plant_tree(project, rng):
    for _ in range(150):
        folders = rng.choices(NAMES[:8], k=rng.randrange(4))
        project.write({"/".join(["tree", *folders, rng.choice(NAMES[8:])]): ""})
    project.write({"tree/a/.h.txt": ""})
    (project / "tree/a/gone.txt").symlink_to("nowhere")


def pattern(rng, longest=3):
    return "/".join(rng.choices(PIECES, k=rng.randint(1, longest)))


def assert_same_answers(project, script, cases=((),)):
    """`script` defines `answer(*case)`. A failure shows the first case that differs."""
    ending = """
import json, os, sys, setuptools
from distutils import log
log.set_threshold(log.FATAL)
cases = json.load(open("cases.json"))
os.makedirs("tree", exist_ok=True)
os.chdir("tree")
print(json.dumps([answer(*case) for case in cases]))
"""
    project.write({"ask.py": textwrap.dedent(script) + ending, "cases.json": json.dumps(cases)})
    project.save()
    project.restore()
    expected = json.loads(project.setuptools("ask.py").stdout)
    project.restore()
    actual = json.loads(project.pyext("ask.py").stdout)
    for case, ours, theirs in zip(cases, actual, expected, strict=True):
        assert ours == theirs, case
    assert any(expected)


def test_random_globs(project):
    rng = random.Random(1)
    plant_tree(project, rng)
    cases = [(pattern(rng) + rng.choice(["", "", "/"]), rng.random() < 0.7) for _ in range(400)]
    script = """
        import glob as standard, sys
        from setuptools.glob import glob
        def answer(pattern, recursive):
            plain = sys.modules["pyext._engine"].files if "pyext" in sys.modules else standard
            found = glob(pattern, recursive), plain.glob(pattern, recursive=recursive)
            # Python's own globs name a folder `x/**` that is missing or is a file.
            return [[p for p in paths if p and os.path.lexists(p)] for paths in found]
    """
    assert_same_answers(project, script, cases)


@pytest.mark.parametrize("module", ["setuptools.command.egg_info", "distutils.filelist"])
def test_random_templates(project, module):
    rng = random.Random(2)
    plant_tree(project, rng)

    def line():
        verb = rng.choice(["include", "include", "exclude"])
        return rng.choice([
            f"{verb} {pattern(rng)} {pattern(rng)}",
            f"global-{verb} {pattern(rng, 2)}",
            f"recursive-{verb} {pattern(rng, 1)} {pattern(rng, 1)}",
            f"{'graft' if verb == 'include' else 'prune'} {pattern(rng, 2)}",
        ])  # fmt: skip

    script = f"""
        from {module} import FileList
        from distutils.command.sdist import sdist
        class Watched(FileList):
            def process_template_line(self, line):
                FileList.process_template_line(self, line)
        def listed(kind):
            command = sdist(setuptools.Distribution())
            command.template, command.filelist = "../template", kind()
            command.read_template()
            command.filelist.sort()
            command.filelist.remove_duplicates()
            return command.filelist.files
        def answer(*lines):
            with open("../template", "w", encoding="utf-8") as template:
                template.write("\\n".join(lines))
            return listed(FileList), listed(Watched)
    """
    assert_same_answers(project, script, [[line() for _ in range(5)] for _ in range(80)])


def test_random_package_searches(project):
    rng = random.Random(3)
    plant_tree(project, rng)
    filters = ["*", "a", "a*", "a.*", "*.b", "*.docs.*", "?", "[!a]*", "docs"]
    cases = [
        (
            rng.choice([".", "a", "./b/", "absent"]),
            rng.sample(filters[1:], 2),
            rng.sample(filters, 3),
        )
        for _ in range(60)
    ]
    script = """
        from setuptools import discovery as d
        def answer(where, exclude, include):
            finders = d.PackageFinder, d.PEP420PackageFinder, d.FlatLayoutPackageFinder
            finders += (d.ModuleFinder,)
            found = [f.find(where, exclude, include) + f.find(where) for f in finders]
            return found, d.construct_package_dir(sorted(found[1]), where)
    """
    assert_same_answers(project, script, cases)


def test_automatic_discovery(project):
    layouts = {
        "src": ["src/one/__init__.py", "src/one/deep/m.py", "src/single.py"],
        "flat": ["one/__init__.py", "one/sub/x.py", "tests/t.py", "docs/conf.py", "noxfile.py"],
        "module": ["only.py", "setup.py", "conftest.py", "_private.py", "not-a-module.py"],
        "namespace": ["ns/one/__init__.py", "ns/one/two/__init__.py", "ns-stubs/one/m.pyi"],
        "several": ["one/m.py", "two/m.py"],
        "modules": ["one.py", "two.py"],
    }
    project.write({f"tree/{name}/{file}": "" for name, files in layouts.items() for file in files})
    cases = [(name, {}) for name in layouts] + [
        ("several", {"package_dir": {"top": "one", "top.inner": "two"}}),
        ("namespace", {"package_dir": {"": "ns"}}),
        ("several", {"ext_modules": []}),
        ("several", {"packages": ["one"]}),
    ]
    script = """
        def answer(folder, keywords):
            dist = setuptools.Distribution({"src_root": folder, **keywords})
            try:
                dist.set_defaults()
            except setuptools.errors.PackageDiscoveryError:
                return "refused"
            return dist.metadata.name, dist.packages, dist.py_modules, dist.package_dir
    """
    assert_same_answers(project, script, cases)


def test_text_files(project):
    rng = random.Random(4)
    options = ["strip_comments", "lstrip_ws", "rstrip_ws", "join_lines", "collapse_join"]
    lines = ["a", "  b ", "", "c \\", "# note", "d # note", "e \\# f", "\t", " g\\"]
    cases = [
        ("\n".join(rng.choices(lines, k=6)) + "\nend\n", {o: rng.random() < 0.5 for o in options})
        for _ in range(150)
    ]
    script = """
        import io
        from distutils.text_file import TextFile
        def answer(text, options):
            return TextFile("name", io.StringIO(text), **options).readlines()
    """
    assert_same_answers(project, script, cases)


def test_utilities(project):
    project.write({"tree/a/x.txt": "x", "tree/a/b/y.txt": "y", "tree/a/.nfs1": ""})
    (project / "tree/a/link").symlink_to("x.txt")
    calls = """
        [util.convert_path(p) for p in ("a/./b/", "", "//a", "///a", "a/../b", None)]
        util.change_root("/r", "/a/b"), util.get_platform(), util.strtobool("On")
        util.subst_vars("$a/{a}", {"a": 1}), util.rfc822_escape("a\\nb\\r\\n")
        util.subst_vars("{absent}", {})
        filelist.glob_to_re("a?*.[ch]"), filelist.translate_pattern("*.c", prefix="a").pattern
        dir_util.copy_tree("a", "c", preserve_symlinks=True), os.path.islink("c/link")
        dir_util.copy_tree("absent", "d")
        dir_util.mkpath("a/x.txt/y")
        dir_util.create_tree("e", ["f/g/h"]), os.listdir("e/f")
        file_util.copy_file("a/x.txt", "e"), file_util.copy_file("a/x.txt", "e", update=True)
        file_util.copy_file("a/x.txt", "hard", link="hard"), os.stat("hard").st_nlink
        file_util.copy_file("a", "f")
        file_util.move_file("e/x.txt", "e/f"), os.path.exists("e/x.txt")
        file_util.move_file("e/f/x.txt", "hard")
        dir_util.remove_tree("c"), os.path.exists("c")
        dir_util.remove_tree("c")
        modified.newer_pairwise(["hard", "hard"], ["absent", "hard"])
        [modified.newer_group(["absent"], "hard", how) for how in ("ignore", "newer")]
        modified.newer_group(["absent"], "hard")
        [unpacked(format) for format in ("zip", "gztar", "xztar", "bztar", "tar")]
    """
    script = """
        from distutils import archive_util, dir_util, file_util, filelist, util
        from setuptools import modified
        from setuptools.archive_util import unpack_archive
        def unpacked(format):
            archive = archive_util.make_archive("out/" + format, format, base_dir="a")
            unpack_archive(archive, format, lambda name, to: None if "nfs" in name else to)
            return archive, sorted((f, open(f).read()) for f in filelist.findall(format))
        def answer(call):
            try:
                return eval(call)
            except Exception as error:
                return type(error).__name__
    """
    assert_same_answers(project, script, [[call.strip()] for call in calls.strip().splitlines()])
