"""What is installed is whole, and passes for an installed setuptools."""

import os

import pytest

from harness import LIBRARY, PREFIX, read_wheel


def files_of(package):
    names = (file.relative_to(package) for file in package.rglob("*") if file.is_file())
    return {str(name) for name in names if "__pycache__" not in name.parts}


def test_the_wheel_has_every_file_that_cmake_laid_out():
    if os.environ.get("PYEXT_UNDER_TEST"):
        pytest.skip("the pyext under test does not come from this checkout's wheel")
    assert files_of(LIBRARY / "pyext") == files_of(PREFIX.parent / "lib/pyext")


def test_importlib_metadata_finds_setuptools(project):
    script = """
        import importlib.metadata as metadata
        print(metadata.version("setuptools"))
        print(*(each.version for each in metadata.distributions() if each.name == "setuptools"))
    """
    assert project.write({"s.py": script}).pyext("s.py").stdout == "84.0.0\n84.0.0\n"


def test_python_m_build_accepts_a_project_that_requires_setuptools(project):
    project.layers = ["build"]
    project.write(
        {
            "pyproject.toml": """
                [build-system]
                requires = ["setuptools>=80"]
                build-backend = "setuptools.build_meta"
                [project]
                name = "p"
                version = "1"
                """,
            "p.py": "",
            "../frontend.py": """
                import subprocess, sys
                sys.exit(subprocess.call([sys.executable, "-m", "build", "--no-isolation"]))
                """,
        }
    )
    project.pyext("../frontend.py")
    assert b"Generator: pyext" in read_wheel(project.wheel())["p-1.dist-info/WHEEL"]
