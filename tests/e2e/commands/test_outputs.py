"""What commands say of their outputs, and the rarer files that they write."""

import shutil

import pytest

from harness import compare
from harness.c_projects import write_script
from harness.printed import same_stdout


@pytest.mark.parametrize("editable", [False, True])
def test_build_py_and_build_ext_map_outputs_to_sources(project, editable):
    names = ["single.py", "p/__init__.py", "p/py.typed", "p/data/a.txt", "p/data/b.txt", "p/x.c"]
    project.write({f"src/{name}": "" for name in names} | {"other/q.py": ""})
    same_stdout(
        project,
        f"""
        from setuptools import Distribution, Extension
        dist = Distribution(dict(
            name="p", script_name="setup.py", packages=["p", "p.moved"], py_modules=["single"],
            package_dir={{"": "src", "p.moved": "other"}}, package_data={{"p": ["data/*"]}},
            exclude_package_data={{"": ["*/b.txt"]}}, options={{"build_py": {{"compile": 1}}}},
            ext_modules=[Extension("p.x", ["src/p/x.c"], py_limited_api=True)]))
        for name in ("build_py", "build_ext"):
            command = dist.get_command_obj(name)
            command.editable_mode = {editable}
            command.ensure_finalized()
            print(">", command.get_output_mapping(), command.get_outputs())
        """,
    )


def test_a_stub_loads_its_extension(project):
    write_script(
        project,
        """
        class stubbed(build_ext):
            def run(self):
                super().run()
                self.write_stub(self.build_lib, self.extensions[0])

            def get_ext_filename(self, name):
                return "hidden-" + super().get_ext_filename(name)

        setup(name="p", version="1", ext_modules=[Extension("a", ["a.c"])],
              cmdclass={"build_ext": stubbed})
        """,
    )
    (project / "a.c").write_text(
        '#include <Python.h>\nstatic PyModuleDef m = {PyModuleDef_HEAD_INIT, "a", "compiled"};\n'
        "PyMODINIT_FUNC PyInit_a(void) { return PyModuleDef_Init(&m); }\n"
    )
    project.pyext("setup.py", "bdist_wheel")
    shown = project.run_from_wheel("import a; print(a.__doc__, a.__file__.rpartition('/')[2])")
    assert shown.startswith("compiled hidden-a.")


@pytest.mark.skipif(not shutil.which("swig"), reason="SWIG is not installed")
def test_swig_wraps_a_c_function(project):
    interface = "%module twice\n%inline %{ int twice(int n) { return 2 * n; } %}\n"
    project.write({"twice.i": interface})
    write_script(
        project,
        """
        setup(name="p", version="1", py_modules=["twice"],
              ext_modules=[Extension("_twice", ["twice.i"], swig_opts=["-O"])])
        """,
    )
    # build_py comes first in a plain build, before SWIG has written the module.
    compare(project, "setup.py", "build_ext", "bdist_wheel", env={"CFLAGS": "-O0"})
    assert project.run_from_wheel("import twice; print(twice.twice(21))") == "42"


def test_a_wheel_is_unpacked_as_an_egg(project):
    names = ["ns/inner/__init__.py", "tool", "a.h", "a.txt"]
    project.write(dict.fromkeys(names, "# text\n") | {"ns/__init__.py": "# declare_namespace"})
    write_script(
        project,
        """
        setup(name="My.p", version="1", packages=["ns", "ns.inner"], namespace_packages=["ns"],
              scripts=["tool"], headers=["a.h"], data_files=[("ns/inner", ["a.txt"])],
              install_requires=["b>1", "c; os_name == 'nt'", "d; os_name == 'posix'"],
              extras_require={"x": ["e[f]", "g; os_name == 'nt'"]})
        """,
    )
    project.pyext("setup.py", "bdist_wheel", "--build-number=2", "--universal")
    same_stdout(
        project,
        """
        import glob, pathlib, tempfile
        from setuptools.wheel import Wheel
        wheel = Wheel(*glob.glob("dist/*.whl"))
        print(">", sorted(vars(wheel).items()), list(wheel.tags()), wheel.egg_name())
        print(">", wheel.is_compatible(), Wheel("a-1-cp27-cp27m-win32.whl").is_compatible())
        with tempfile.TemporaryDirectory() as egg:
            wheel.install_as_egg(egg)
            for path in sorted(pathlib.Path(egg).rglob("*")):
                print(">", path.relative_to(egg), path.is_file() and path.read_bytes())
        """,
    )
