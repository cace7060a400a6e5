"""What setuptools never promised, and scripts rely on all the same."""

import pytest

from harness import compare
from harness.printed import same_stdout

PLAIN = "from setuptools import setup\nsetup(name='p', version='1', py_modules=['m'], {})"


@pytest.mark.parametrize("order", ["{}, setuptools", "setuptools, {}"])
def test_library_submodules_need_no_import(project, order):
    packages = "collections, email, http, importlib, urllib"
    same_stdout(
        project,
        f"""
        import {order.format(packages)}, packaging
        used = (importlib.util, importlib.machinery, importlib.metadata, collections.abc,
                email.utils, urllib.parse, urllib.request, http.client, packaging.version)
        print(">", [module.__name__ for module in used])
        print(">", hasattr(email, "mime"), hasattr(importlib, "absent"))
        print(">", type(importlib.__loader__).__name__)
        """,
    )


def test_library_packages_are_left_alone_without_setuptools(project):
    same_stdout(project, "import urllib\nprint('>', hasattr(urllib, 'request'))")


def test_star_imports_bring_what_a_module_imports_and_hide_nothing(project):
    same_stdout(
        project,
        """
        files = rows = jobs = toolchain = engine = "mine"
        from distutils.command.build_ext import *
        print(">", [x.__name__ for x in (new_compiler, newer_group, Command, CompileError, re)])
        from distutils.command.install import *
        from distutils.dir_util import *
        from distutils.spawn import *
        from distutils.sysconfig import *
        from distutils.util import *
        print(">", files, rows, jobs, toolchain, engine, write_file.__name__, subprocess.__name__)
        """,
    )


def test_every_starred_name_is_one_that_setuptools_exports(project):
    code = "from pyext._reexports import _STARRED; print(_STARRED)"
    table = project.write({"table.py": code}).pyext("table.py").stdout.strip()
    same_stdout(
        project,
        f"""
        for module, names in {table}.items():
            scope = {{}}
            exec(f"from {{module}} import *", scope)
            print(">", [scope[name] is not None for name in names.split()])
        """,
    )


def test_the_install_command_can_be_read_after_a_wheel_is_built(project):
    project.write({"m.py": ""})
    same_stdout(
        project,
        """
        import os, setuptools
        made = setuptools.setup(name="p", version="1", py_modules=["m"]).command_obj
        print(">", made["install"].install_lib, made["install_scripts"].install_dir)
        print(">", made["build_ext"].build_lib, os.path.exists(made["install"].root))
        try:
            made["develop"]
        except KeyError as error:
            print(">", error)
        """,
        "bdist_wheel",
    )


def test_extensions_work_with_dataclasses(project):
    same_stdout(
        project,
        """
        import dataclasses
        from setuptools import Extension

        @dataclasses.dataclass
        class Mine(Extension):
            folder: str = "."

        other = dataclasses.replace(Extension("a", ["a.c"], libraries=["m"]), name="b")
        print(">", dataclasses.asdict(other), dataclasses.asdict(Mine("c", [], folder="x")))
        """,
    )


def test_the_schemes_of_other_systems_can_be_edited(project):
    same_stdout(
        project,
        """
        from distutils.command.install import INSTALL_SCHEMES
        print(">", [INSTALL_SCHEMES[name] for name in ("nt", "nt_user", "pypy", "pypy_nt")])
        """,
    )


@pytest.mark.parametrize(
    ("keywords", "config"),
    [
        ("dry_run=True", ""),
        ("", "[global]\ndry_run = 0\n"),
        ("", "[metadata]\nrequires = six\n"),
        (r"""install_requires=[r"a; platform_version == 'x\\y\z'"]""", ""),
    ],
)
def test_odd_settings_give_the_same_wheel(project, keywords, config):
    script = PLAIN.format(keywords).encode()
    compare(project.write({"setup.py": script, "setup.cfg": config, "m.py": ""}))


def test_importing_build_ext_fills_the_config_variables(project):
    same_stdout(
        project,
        """
        import setuptools.command.build_ext, sysconfig
        from distutils.sysconfig import _config_vars, get_config_var
        sysconfig.get_config_vars()["EXT_SUFFIX"] = ".late"
        _config_vars["CC"] = "mine"
        print(">", get_config_var("CC"), get_config_var("EXT_SUFFIX"))
        """,
    )


def test_names_can_be_taken_from_a_module_that_imports_them(project):
    same_stdout(
        project,
        """
        from setuptools.command.bdist_wheel import tags
        from setuptools.command.build_clib import newer_pairwise_group
        from setuptools.command.egg_info import edit_config
        from distutils.cmd import sys
        print(">", tags.interpreter_name(), edit_config.__name__, sys.platform)
        """,
    )


def test_wrappers_around_sysconfig_reach_the_compiler(project):
    script = """
        import sysconfig
        import setuptools
        from distutils.ccompiler import new_compiler

        several, one = sysconfig.get_config_vars, sysconfig.get_config_var
        sysconfig.get_config_vars = lambda *names: (
            [f"{value} -DWRAPPED" for value in several(*names)] if names else several()
        )
        sysconfig.get_config_var = lambda name: "no" if name == "GNULD" else one(name)
        compiler = new_compiler()
        compiler.configure_system()
        print(">", compiler.compiler_so, compiler.runtime_library_dir_option("/lib"))
    """
    same_stdout(project, script)


def test_a_constant_is_read_from_the_file_that_an_import_hook_finds(project):
    script = """
        import sys
        from importlib.util import spec_from_file_location
        from setuptools.depends import get_module_constant

        class Hook:
            def find_spec(self, name, path=None, target=None):
                if name == "hooked":
                    return spec_from_file_location(name, "other.py", loader=self)

        sys.meta_path.insert(0, Hook())
        print(">", get_module_constant("hooked", "NAME"), get_module_constant("gone.too", "NAME"))
    """
    same_stdout(project.write({"other.py": "NAME = 'seven'"}), script)


def test_makefile_variables_with_other_dollars(project):
    lines = [
        "AA = a$$",
        "BB = -o $@",
        "CC = $(BB) x",
        "DD = $(AA) $$y",
        "EE = $$y $(AA)",
        "FF = ${AA} $(AA)",
    ]
    script = """
        import setuptools
        from distutils.sysconfig import expand_makefile_vars, parse_makefile

        print(">", sorted(parse_makefile("rules.mk").items()))
        print(">", expand_makefile_vars("$$ $(A)", {"A": "${B}", "B": "b"}))
    """
    same_stdout(project.write({"rules.mk": "\n".join(lines)}), script)
