"""setup(), Distribution and Command, as scripts see them."""

import textwrap

import pytest

from harness.printed import same_stdout

IDENTITY = """
    import distutils.cmd, distutils.core, distutils.dist, distutils.extension
    from distutils.command.build import build
    from distutils.command.clean import clean
    from setuptools.command.build import build as new_build
    from setuptools.monkey import get_unpatched
    for cls in (distutils.core.Distribution, distutils.dist.Distribution, build, new_build, clean,
                distutils.core.Command, distutils.cmd.Command, distutils.core.Extension,
                get_unpatched(distutils.core.Distribution), distutils.cmd.Distribution):
        print(">", [f"{base.__module__}.{base.__name__}" for base in cls.__mro__])
    print(">", build.sub_commands is new_build.sub_commands)
"""


@pytest.mark.parametrize("first", ["import setuptools", "import distutils.errors"])
def test_classes_are_rebound_whichever_package_comes_first(project, first):
    same_stdout(project, first + textwrap.dedent(IDENTITY))


def test_submodules_are_attributes_after_a_bare_import(project):
    same_stdout(
        project,
        """
        import distutils
        print(">", distutils.errors.CompileError.__name__, distutils.log.WARN)
        import setuptools
        print(">", setuptools.distutils.core.setup.__name__, setuptools.dist.assert_bool.__name__)
        print(">", setuptools.__version__, setuptools.version.__version__)
        print(">", hasattr(setuptools, "nope"))
        """,
    )


def test_names_can_be_taken_from_modules_that_only_import_them(project):
    same_stdout(
        project,
        """
        from distutils.command.build import DistutilsOptionError, get_platform
        from distutils.command.clean import remove_tree
        from setuptools.dist import DistutilsSetupError, strtobool
        print(">", DistutilsOptionError, DistutilsSetupError, get_platform(), strtobool("y"))
        """,
    )


def test_keywords_land_where_setuptools_puts_them(project):
    same_stdout(
        project,
        """
        import copy
        from setuptools import Distribution
        dist = Distribution(dict(
            name="x", version="1.0.0-rc1", keywords="a b, c", platforms="any", licence="MIT",
            install_requires="a>=1", python_requires=">=3", project_urls={"a": "b"}, nonsense=1,
            has_ext_modules=lambda: "shadowed", options={"build": {"build_base": "b"}},
        ))
        dist = copy.deepcopy(dist)
        for owner in (dist, dist.metadata):
            for name in ("name", "version", "keywords", "platforms", "license", "install_requires",
                         "python_requires", "packages", "package_data", "setup_requires"):
                print(">", name, vars(owner).get(name, "absent"))
        print(">", dist.metadata.project_urls, hasattr(dist, "nonsense"), dist.has_ext_modules())
        print(">", dist.command_options, dist.get_fullname())
        """,
    )


def test_commands_run_once_in_order_and_again_after_reinitialising(project):
    same_stdout(
        project,
        """
        from setuptools import Command, Distribution, setup
        from setuptools.command.build import build

        class Step(Command):
            user_options = [("colour=", "c", ""), ("loud", "l", "")]
            boolean_options = ["loud"]
            def initialize_options(self):
                print("> initialize")
                self.colour = self.loud = self.base = None
            def finalize_options(self):
                self.set_undefined_options("build", ("build_temp", "base"))
                self.ensure_string_list("colour")
            def run(self):
                print("> step", self.colour, self.loud, self.base, self.force, self.verbose)

        class Build(build):
            sub_commands = [("step", None), ("never", lambda self: False)]
            def run(self):
                super().run()
                self.run_command("step")
                self.reinitialize_command("step", colour="blue")
                self.run_command("step")
                print(">", {k: v for k, v in sorted(vars(self).items()) if k != "distribution"})

        class Mine(Distribution):
            global_options = Distribution.global_options + [("with-gui", None, "")]
            with_gui = 0
            def run_command(self, command):
                print("> run", command, self.with_gui)
                super().run_command(command)

        dist = setup(name="x", distclass=Mine, cmdclass={"build": Build, "step": Step},
                     options={"step": {"colour": "red, green", "loud": "yes"}}, py_modules=[])
        print(">", dist.have_run, dist.get_cmdline_options())
        """,
        *("--with-g", "build", "-j3", "--build-b=out", "-f", "step"),
    )


def test_include_and_exclude(project):
    same_stdout(
        project,
        """
        from setuptools import Distribution, Extension
        extensions = [Extension("a.xmodule", [])]
        dist = Distribution(dict(packages=["a", "a.b", "ab"], ext_modules=extensions))
        dist.include(py_modules=["m", "a.n"], packages=["ab", "c"])
        print(">", list(dist.iter_distribution_names()), dist.has_contents_for("a"))
        dist.exclude(packages=["a"], py_modules=["m"])
        print(">", list(dist.iter_distribution_names()), dist.has_contents_for("a"))
        """,
    )


def test_run_setup_stops_after_each_stage(project):
    project.write(
        {
            "inner.py": "from distutils.core import setup\nsetup(name='inner', py_modules=[])",
            "setup.cfg": "[build]\nbuild_base = configured\n",
        }
    )
    same_stdout(
        project,
        """
        import sys
        from distutils.core import run_setup
        for stage in ("init", "config", "commandline", "run"):
            dist = run_setup("inner.py", ["build", "-g"], stage)
            print(">", dist.get_name(), dist.command_options.get("build"), dist.have_run, sys.argv)
        """,
    )


def test_a_bare_distribution_parses_a_command_line(project):
    same_stdout(
        project,
        """
        from distutils.core import Distribution
        from distutils.errors import DistutilsArgError
        for args in (["build", "-f"], ["--name"], [], ["nonsense"], ["build", "--nonsense"]):
            dist = Distribution()
            dist.script_name, dist.script_args = "setup.py", args
            try:
                print(">", dist.parse_command_line())
            except DistutilsArgError:
                print("> refused")
        """,
    )


def test_require_reads_versions_without_importing(project):
    project.write({"tool.py": "__version__ = '1.4'\nlate = str(2)\nraise SystemExit"})
    same_stdout(
        project,
        """
        from setuptools import Require
        for args in (("1.2", "tool"), ("2", "tool"), (None, "tool"), ("1", "tool", "", "late"),
                     ("1", "absent")):
            need = Require("t", *args)
            print(">", need.full_name(), need.get_version(), need.is_present(), need.is_current())
        """,
    )


def test_options_parse_as_in_distutils_on_random_lines(project):
    same_stdout(
        project,
        """
        import random
        from distutils.errors import DistutilsArgError
        from distutils.fancy_getopt import FancyGetopt
        table = [("force", "f", ""), ("format=", "F", ""), ("keep-temp", "k", ""),
                 ("no-keep", None, "")]
        words = "-f -F -k -fk -kFx -z --f --for --forc --format=a --form --keep --no --no=1 -- - x"
        rng = random.Random(1)
        for _ in range(1500):
            parser = FancyGetopt(table)
            parser.set_negative_aliases({"no-keep": "keep-temp"})
            try:
                rest, options = parser.getopt(rng.choices(words.split(), k=rng.randrange(5)))
                print(">", rest, vars(options), parser.get_option_order())
            except DistutilsArgError:
                print("> refused")
        """,
    )
