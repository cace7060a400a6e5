"""The end of a PEP 517 hook that runs inside the sandbox."""

import ast
import functools
import os
import sys
from importlib import import_module

from pyext._demand import DemandFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _metadata_from_wheel(backend: "Any", folder: str, config: object) -> None:
    """What a frontend does for a backend that lacks the hook."""
    import tempfile
    import zipfile

    with tempfile.TemporaryDirectory() as scratch:
        name = backend.build_wheel(scratch, config)
        with zipfile.ZipFile(os.path.join(scratch, name)) as wheel:
            members = [each for each in wheel.namelist() if each.endswith(".dist-info/METADATA")]
            wheel.extract(min(members, key=lambda member: member.count("/")), folder)


def serve() -> None:
    """Call the hook, and leave its result in the folder named on the command line."""
    (hook, name, backend_path, config), folder = ast.literal_eval(sys.argv[1]), sys.argv[2]
    sys.path[:0] = map(os.path.abspath, backend_path)
    module, _, attributes = name.partition(":")
    if not backend_path:
        DemandFinder.backend = name
    backend = functools.reduce(getattr, filter(None, attributes.split(".")), import_module(module))
    if hook.startswith("get_requires_"):
        requirements: list[str] = getattr(backend, hook, lambda config: [])(config)
        with open(os.path.join(folder, "requirements"), "w", encoding="utf-8") as file:
            file.write("\n".join(requirements))
    elif hook.startswith("prepare_metadata_") and not hasattr(backend, hook):
        _metadata_from_wheel(backend, folder, config)
    else:
        getattr(backend, hook)(folder, config)
