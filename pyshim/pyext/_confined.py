"""Both ends of a PEP 517 hook that is carried out in the sandbox."""

from __future__ import annotations

import ast
import os
import sys

from pyext._engine import sandbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The frontend may have arranged sys.path in ways that a new interpreter would not repeat.
_START = "import sys; sys.path[:] = sys.argv[3:]; from pyext._confined import serve; serve()"


def call(hook: str, arguments: dict[str, Any], is_legacy: bool) -> Any:
    """Outside: what the hook returns."""
    request = ascii((hook, is_legacy, dict(arguments.get("config_settings") or {})))
    folders = (arguments.get(f"{kind}_directory") for kind in ("wheel", "sdist", "metadata"))
    argv = sys.executable, "-c", _START, request
    package, destination = os.path.dirname(__file__), next(filter(None, folders), "")
    results = sandbox.run_hook(hook, argv, sys.path, package, destination)
    return results if hook.startswith("get_requires_") else results[0]


def serve() -> None:
    """Inside: call the hook, and leave its result in the folder named on the command line."""
    from pyext import build_meta

    (hook, is_legacy, config), folder = ast.literal_eval(sys.argv[1]), sys.argv[2]
    method = getattr(build_meta.__legacy__ if is_legacy else build_meta, hook)
    if hook.startswith("get_requires_"):
        requirements = method(config)
        with open(os.path.join(folder, "requirements"), "w", encoding="utf-8") as file:
            file.write("\n".join(requirements))
    else:
        method(folder, config)
