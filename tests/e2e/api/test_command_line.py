"""Queries, help, aliases, config files, and the small commands."""

import os

import pytest

DESCRIBED = """
    from setuptools import setup
    setup(name="My.Pkg", version="1.0", author="Zoë", maintainer_email="m@example.org",
          keywords="a, b", platforms=["linux"], classifiers=["A :: B", "C :: D"], py_modules=[],
          license="MIT", long_description="one\\ntwo")
"""
SHOWING = """
    from setuptools import Command, setup
    class show(Command):
        description = "print the options"
        user_options = [("first=", "1", "one value"), ("second=", None, ""), ("third=", None, ""),
                        ("flag", None, ""), ("no-flag", None, "")]
        boolean_options = ["flag"]
        negative_opt = {"no-flag": "flag"}
        help_options = [("help-more", None, "", lambda: print("more help"))]
        def initialize_options(self):
            self.first = self.second = self.third = self.flag = self.prefix = None
        def finalize_options(self):
            pass
        def run(self):
            print(self.first, self.second, self.third, self.flag, self.prefix)
    setup(name="x", py_modules=[], cmdclass={"show": show}, options={"show": {"first": "script"}})
"""


def test_queries_print_what_setuptools_prints_in_any_locale(project):
    project.write({"setup.py": DESCRIBED})
    project.env = {"PYTHONIOENCODING": "ascii"}
    queries = "-V --name --fullname --author --contact --contact-email --url --licence --keywords"
    args = ["setup.py", *queries.split(), "--platforms", "--classifiers", "--long-desc", "build"]
    assert project.pyext(*args).stdout == project.setuptools(*args).stdout
    assert not (project / "build").exists()


def test_help_lists_options_and_commands_without_running_any(project):
    project.write({"setup.py": SHOWING})
    assert "--fullname" in project.pyext("setup.py", "--help").stdout
    assert "--first (-1)  one value" in project.pyext("setup.py", "show", "-h").stdout
    assert "--build-base" in project.pyext("setup.py", "--help", "build").stdout
    assert project.pyext("setup.py", "show", "--help-more").stdout == "more help\n"

    def listed(result):
        return {line.split()[0] for line in result.stdout.splitlines() if line[:3] > "   "}

    ours, theirs = (
        run("setup.py", "--help-commands") for run in (project.pyext, project.setuptools)
    )
    assert listed(theirs) - listed(ours) == {"bdist_rpm", "easy_install"}


def test_later_sources_of_options_win(project):
    project.write(
        {
            "setup.py": SHOWING,
            "home/.pydistutils.cfg": "[show]\nfirst = user\nsecond = user\nthird = user\n",
            "setup.cfg": "[show]\nsecond = local\nthird = local\nflag = yes\nprefix = /ignored\n",
            "extra.cfg": "[show]\nthird = extra\n",
        }
    )
    project.env = {"HOME": project / "home", "DIST_EXTRA_CONFIG": "extra.cfg"}
    assert project.pyext("setup.py", "show").stdout == "user local extra True None\n"
    overridden = project.pyext("setup.py", "--no-user-cfg", "show", "--thi", "typed", "--no-flag")
    assert overridden.stdout == "script local typed 0 None\n"


def test_aliases_expand_once_each(project):
    aliases = "[aliases]\nboth = show --second 'a b' # note\nshow = show -1x\n"
    project.write({"setup.py": SHOWING, "setup.cfg": aliases})
    assert project.pyext("setup.py", "both", "--flag").stdout == "x a b None 1 None\n"


def test_progress_goes_to_stderr_unless_quiet(project):
    project.write({"setup.py": "from setuptools import setup; setup(name='p', version='1')"})
    assert project.pyext("setup.py", "bdist_wheel").stderr == "wrote dist/p-1-py3-none-any.whl\n"
    assert "running build\n" in project.pyext("setup.py", "-v", "bdist_wheel").stderr
    assert project.pyext("setup.py", "-q", "bdist_wheel").stderr == ""
    project.write({"setup.cfg": "[global]\nquiet = 1\n"})
    assert project.pyext("setup.py", "bdist_wheel").stderr == ""


@pytest.mark.parametrize(
    ("prelude", "expected"),
    [("", "plain\n"), ("logging.basicConfig(format='<%(message)s>')", "<plain>\n")],
)
def test_the_logging_module_shares_the_log(project, prelude, expected):
    script = f"""
        import logging
        from distutils import log
        from setuptools import setup
        {prelude}
        setup(name="x", py_modules=[])
        log.info("pl%s", "ain")
        logging.getLogger("plugin").info("plain")
        log.debug("hidden")
    """
    assert project.write({"setup.py": script}).pyext("setup.py", "--name").stderr == expected * 2


def test_a_plain_run_loads_no_costly_module(project):
    script = """
        import sys
        before = set(sys.modules)
        from setuptools import setup
        setup(name="x", version="1", py_modules=["m"], classifiers=["License :: Freeware"],
              tests_require=["pytest"], unheard_of=1)
        own = ("setuptools", "distutils", "pyext", "__future__")
        print([name for name in sys.modules.keys() - before if not name.startswith(own)])
    """
    project.write({"setup.py": script, "m.py": "", "setup.cfg": "[metadata]\nauthor = A\n"})
    assert project.pyext("setup.py", "build").stdout == "[]\n"


@pytest.mark.parametrize(
    "line",
    [
        "setopt -c build -o build-base -s out",
        "setopt -c old -o key --remove",
        "build -f --build-base b saveopts",
        "alias daily build -f sdist",
    ],
)
def test_config_edits_match(project, line):
    project.write({"setup.py": DESCRIBED, "setup.cfg": "# note\n[old]\nkey: a\n  b%%\n"}).save()
    project.setuptools("setup.py", *line.split())
    expected = (project / "setup.cfg").read_text()
    project.restore()
    project.pyext("setup.py", *line.split())
    assert (project / "setup.cfg").read_text() == expected


def test_alias_defines_lists_and_removes(project):
    project.write({"setup.py": SHOWING})
    project.pyext("setup.py", "alias", "mine", "show", "-1", "it's #1")
    assert project.pyext("setup.py", "mine").stdout.startswith("it's #1 None")
    assert project.pyext("setup.py", "alias").stdout.startswith("setup.py alias mine show -1 ")
    project.pyext("setup.py", "alias", "--remove", "mine")
    assert project.pyext("setup.py", "alias", "mine").stdout == "no alias 'mine'\n"


def test_clean_removes_staging_folders_only_with_all(project):
    project.write({"setup.py": DESCRIBED, "build/lib/m.py": "", "objects/m.o": ""})
    project.pyext("setup.py", "clean", "-t", "objects")
    assert (project / "build/lib/m.py").exists()
    assert not (project / "objects").exists()
    project.pyext("setup.py", "clean", "--all")
    assert not (project / "build").exists()


def test_rotate_keeps_the_newest(project):
    project.write({"setup.py": DESCRIBED})
    for age, name in enumerate(["My.Pkg-1.zip", "My.Pkg-3.zip", "My.Pkg-2.zip", "other-1.zip"]):
        project.write({f"dist/{name}": ""})
        os.utime(project / "dist" / name, (1000 - age, 1000 - age))
    project.pyext("setup.py", "rotate", "--match=.zip", "--keep=1")
    assert sorted(os.listdir(project / "dist")) == ["My.Pkg-1.zip", "other-1.zip"]


def test_check_finds_missing_fields_and_bad_markup(project):
    script = "from setuptools import setup\nsetup(name='x', long_description='fine\\n\\n`open')"
    project.write({"setup.py": script}).layers = ["docutils==0.21.2"]
    assert "the project has no version" in project.pyext("setup.py", "check").stderr
    strict = project.pyext("setup.py", "check", "-rs", status=1)
    assert "long_description, line 3: Inline interpreted text" in strict.stderr
