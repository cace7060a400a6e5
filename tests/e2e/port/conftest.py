import json
import textwrap
import zipfile

import pytest

from harness import TOOLS
from harness.requirements import require_any_backend


class Porting:
    """A project with a requirements file, and the index that it is ported against."""

    def __init__(self, project, index):
        self.project, self.index = project, index

    def wheel(self, release, code="", *requires, tag="py3-none-any", more=""):
        """`code` is that of the package's `__init__.py`, or else {file: code}."""
        name, version = release.split()
        stem = name.replace("-", "_")
        info = f"{stem}-{version}.dist-info"
        files = code if isinstance(code, dict) else {f"{stem}/__init__.py": code}
        files = {file: textwrap.dedent(text).removeprefix("\n") for file, text in files.items()}
        needs = "".join(f"Requires-Dist: {line}\n" for line in requires)
        files[f"{info}/METADATA"] = (
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}{more}"
        )
        files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"
        files[f"{info}/RECORD"] = "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])
        path = self.index.folder / f"{stem}-{version}-{tag}.whl"
        with zipfile.ZipFile(path, "w") as archive:
            for file, text in files.items():
                member = zipfile.ZipInfo(file)
                member.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
                archive.writestr(member, text)
        return path

    def sdist(self, release, start="", **files):
        """Its setup.py begins with `start`."""
        name, version = release.split()
        setup = f"setup(name='{name}', version='{version}', py_modules=['{name}'])"
        script = f"{start}\nfrom setuptools import setup\n{setup}\n"
        return self.index.add_sdist(name, {"setup.py": script, f"{name}.py": ""} | files, version)

    def run(self, requirements, *words, status=0, file="requirements.txt", **options):
        if requirements is not None:
            self.project.write({file: requirements})
        return self.project.pyext("port", "-r", file, *words, status=status, **options)

    def report(self, requirements, *words, **options):
        report = json.loads(self.run(requirements, "--format=json", *words, **options).stdout)
        report["moves"] = {change["package"]: change["to"] for change in report["changes"]}
        report["reasons"] = {change["package"]: change["reason"] for change in report["changes"]}
        report["by_name"] = {pin["package"]: pin for pin in report["pins"]}
        return report


@pytest.fixture
def port(project, index):
    require_any_backend()
    tools = project.scratch / "tools"
    tools.mkdir()
    (tools / "uv").symlink_to(TOOLS / "uv")
    project.env |= {"PATH": f"{tools}:/usr/bin:/bin", "PYEXT_PYTHON": project.python}
    # Nothing may be asked of any other index.
    project.env |= {"https_proxy": index.url.removesuffix("/simple"), "no_proxy": "127.0.0.1"}
    return Porting(project, index)
