"""The modules through which pyext starts do not import each other in a circle."""

import ast
import graphlib

from harness import ROOT


def imported_names(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_the_package_has_no_import_circle():
    files = {f"pyext.{file.stem}": file for file in (ROOT / "pyshim/pyext").glob("*.py")}
    for file in (ROOT / "compat/adapters").glob("*.py"):
        files[f"pyext.adapters.{file.stem}".removesuffix(".__init__")] = file
    graph = {name: set(imported_names(file)) & files.keys() for name, file in files.items()}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("pyext._process") < order.index("pyext._finder")


def test_a_script_may_ask_for_setuptools_own_distutils(project):
    code = "import _distutils_hack.override, _distutils_hack as hack; hack.do_override()\n"
    project.write(
        {"setup.py": code + "import distutils; print(hack.enabled(), distutils.__file__)"}
    )
    is_enabled, file = project.pyext("setup.py").stdout.split()
    assert is_enabled == "True" and "/pyext/_shim/" in file
