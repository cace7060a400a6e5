"""Sends a PEP 517 hook into the sandbox, where `pyext._confined_hook` carries it out."""

from __future__ import annotations

import os
import sys

from pyext._engine import sandbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The frontend may have arranged sys.path in ways that a new interpreter would not repeat.
_START = (
    "import sys; sys.path[:] = sys.argv[3:] or filter(None, sys.path); "
    "from pyext._confined_hook import serve; serve()"
)


def call(
    hook: str,
    arguments: dict[str, Any],
    backend: str,
    backend_path: list[str],
    import_path: list[str],
) -> Any:
    """Return what the hook returns. Without an `import_path`, the interpreter finds its own."""
    request = ascii((hook, backend, backend_path, dict(arguments.get("config_settings") or {})))
    folders = (arguments.get(f"{kind}_directory") for kind in ("wheel", "sdist", "metadata"))
    argv = sys.executable, "-c", _START, request
    package, destination = os.path.dirname(__file__), next(filter(None, folders), "")
    results = sandbox.run_hook(hook, argv, import_path, package, destination)
    return results if hook.startswith("get_requires_") else results[0]
