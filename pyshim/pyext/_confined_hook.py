"""The end of a PEP 517 hook that runs inside the sandbox."""

import ast
import os
import sys

from pyext import build_meta


def serve() -> None:
    """Call the hook, and leave its result in the folder named on the command line."""
    (hook, is_legacy, config), folder = ast.literal_eval(sys.argv[1]), sys.argv[2]
    method = getattr(build_meta.__legacy__ if is_legacy else build_meta, hook)
    if hook.startswith("get_requires_"):
        requirements = method(config)
        with open(os.path.join(folder, "requirements"), "w", encoding="utf-8") as file:
            file.write("\n".join(requirements))
    else:
        method(folder, config)
