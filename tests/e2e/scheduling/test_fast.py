"""`--fast`: no debug information unless asked for, and long compiles in GCC's partitions."""

import shutil

import pytest

from harness.c_projects import SAVED_REGISTER, returning, values_in_wheel, write_script
from harness.compare import read_wheel


def long_source(name, start="", more="0"):
    """Enough statements to be split, and a static function that every partition calls."""
    steps = "".join(f"sink = sink * {n} + helper({n});" for n in range(60))
    functions = "".join(
        f"__attribute__((noinline)) static void part{n}(void) {{ {steps} sink += {n}; }}\n"
        for n in range(24)
    )
    calls = "".join(f"part{n}();" for n in range(24))
    return f"""
        static volatile unsigned sink;
        __attribute__((noinline)) static unsigned helper(unsigned n) {{ return sink ^ n; }}
        {start}
        {functions}
        #ifdef __cplusplus
        extern "C"
        #endif
        int {name}(void) {{ {calls} {";" * 4000} return sink % 1000 + {more}; }}
    """


def declare(project, sources, arguments=""):
    project.write(sources)
    module = f"Extension('m', {list(sources)}, {arguments})"
    write_script(project, f"setup(name='p', version='1', ext_modules=[{module}])")


def build(project, *options, command=("bdist_wheel",), **env):
    """The module's bytes, and what was printed."""
    for folder in ("build", "dist"):
        shutil.rmtree(project / folder, ignore_errors=True)
    printed = project.pyext("--explain", *options, "setup.py", *command, env=env).stderr
    (module,) = (data for name, data in read_wheel(project.wheel()).items() if ".so" in name)
    return module, printed


def is_split(module):
    return b".lto_priv." in module


def test_debug_information_is_there_only_when_asked_for(project):
    declare(project, {"a.c": returning(1)})
    assert b".debug_info" not in build(project, "--fast")[0]
    assert b".debug_info" in build(project, "--fast", CFLAGS="-g -O2")[0]
    assert b".debug_info" in build(project, "--fast", command=("build", "-g", "bdist_wheel"))[0]
    declare(project, {"a.c": returning(1)}, "extra_compile_args=['-g']")
    assert b".debug_info" in build(project, "--fast")[0]


@pytest.mark.usefixtures("each_gcc")
def test_long_sources_are_split_and_an_edit_costs_one_compile(project):
    sources = {"a.c": long_source("other"), "b.c": long_source("value"), "c.c": returning(1, "c")}
    declare(project, sources)
    build(project)
    expected = values_in_wheel(project, "m")
    module, printed = build(project, "--fast", "-j4")
    assert is_split(module) and "not kept" not in printed
    assert values_in_wheel(project, "m") == expected
    assert build(project, "--fast", "-j1", "--no-cache")[0] == module

    project.write({"c.c": returning(2, "c")})
    assert "1 compiled, 2 reused" in build(project, "--fast")[1]


@pytest.mark.usefixtures("each_gcc")
def test_cxx_is_split_only_as_an_extensions_one_source(project):
    declare(project, {"a.cpp": long_source("value", "#include <iostream>")})
    module, printed = build(project, "--fast", "-j4")
    assert is_split(module) and "not kept" not in printed and "warning" not in printed
    expected = values_in_wheel(project, "m")
    assert build(project, "--fast", "-j1", "--no-cache")[0] == module

    declare(project, {"a.cpp": long_source("value"), "b.c": returning(1, "b")})
    assert not is_split(build(project, "--fast")[0])
    assert values_in_wheel(project, "m") == expected


@pytest.mark.parametrize("suffix", [".c", ".cpp"])
def test_a_short_source_is_split_for_the_code_in_its_headers(project, suffix):
    declare(project, {"a" + suffix: '#ifndef SHORT\n#include "code.h"\n#endif\n'})
    project.write({"code.h": long_source("value")})
    module, printed = build(project, "--fast", "-j4")
    assert is_split(module) and "not kept" not in printed
    assert len(values_in_wheel(project, "m")) == 1
    assert build(project, "--fast", "-j1", "--no-cache")[0] == module
    assert not is_split(build(project, "--fast", CPPFLAGS="-DSHORT")[0])


@pytest.mark.usefixtures("each_gcc")
@pytest.mark.parametrize(("suffix", "header"), [(".c", "stdio.h"), (".cpp", "iostream")])
def test_assembly_outside_functions_gets_a_plain_compile(project, suffix, header):
    start = f'#include <{header}>\n__asm__(".set seven, 7");'
    declare(project, {"a" + suffix: long_source("value", start)})
    assert not is_split(build(project, "--fast")[0])
    assert len(values_in_wheel(project, "m")) == 1


@pytest.mark.parametrize("suffix", [".c", ".cpp"])
def test_a_failure_of_the_partitions_falls_back_on_a_plain_compile(project, suffix):
    # The macro is defined in one function and used in all, which works only in one assembler run.
    source = long_source("value", more="0").replace(
        "return sink ^ n;", r'__asm__(".macro step\n.endm"); return sink ^ n;'
    )
    declare(project, {"a" + suffix: source.replace("sink +=", '__asm__("step"); sink +=')})
    module, printed = build(project, "--fast")
    assert not is_split(module) and "rror" not in printed
    assert len(values_in_wheel(project, "m")) == 1


def test_a_global_register_variable_gets_a_plain_compile(project):
    declare(project, {"a.c": long_source("value", '#include "vm.h"')})
    project.write({"vm.h": f'register long\n  kept __asm__ ("{SAVED_REGISTER}");'})
    assert not is_split(build(project, "--fast")[0])


def test_the_assemblers_error_is_a_compile_error_also_in_the_link(project):
    project.write({"a.cpp": 'void f() { __asm__("no_such_instruction"); }'})
    script = """
        from distutils.errors import CompileError
        class Build(build_ext):
            def build_extension(self, extension):
                try:
                    super().build_extension(extension)
                except CompileError:
                    print("caught")
        setup(name="p", ext_modules=[Extension("m", ["a.cpp"])], cmdclass={"build_ext": Build})
    """
    assert write_script(project, script).pyext("--fast", "setup.py", "build").stdout == "caught\n"


def test_linker_flags_among_a_compiles_have_no_effect(project):
    project.write({"seven.c": returning(7, "seven")})
    project.run("sh", "-c", "gcc -fPIC -c seven.c && ar cr libseven.a seven.o")
    source = long_source("value", "int seven(void);", "seven()")
    declare(project, {"a.c": source}, "extra_compile_args=['-L', '.', '-lseven', '-s', '-shared']")
    assert is_split(build(project, "--fast")[0])
    (module,) = project.path.glob("build/lib*/m.*")
    assert "U seven" in project.run("nm", module).stdout


def test_an_error_is_shown_once(project):
    declare(project, {"a.c": long_source("value", "#error no")})
    printed = project.pyext("--fast", "setup.py", "build_ext", status=1).stderr
    assert printed.count("error: #error no") == 1


def test_misleading_indentation_is_checked_only_on_request(project):
    sloppy = "void sloppy(int n) {\n    if (n)\n        sink = 1;\n        sink = 2;\n}"
    sources = {"a.c": long_source("value", sloppy)}
    declare(project, sources, "extra_compile_args=['-Wall']")
    assert "misleading" not in build(project, "--fast")[1]
    declare(project, sources, "extra_compile_args=['-Wall', '-Werror']")
    assert "misleading" in project.pyext("--fast", "setup.py", "build", status=1).stderr


def test_it_is_a_config_setting(project):
    declare(project, {"a.c": long_source("value")})
    code = "import setuptools.build_meta as b; b.build_wheel('dist', {'fast': '1'})"
    project.write({"front.py": code}).pyext("front.py")
    assert any(map(is_split, read_wheel(project.wheel()).values()))
