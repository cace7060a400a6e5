# This folder is put first on PYTHONPATH, so every Python that a build starts runs this file. That
# may be a version with no engine, even Python 2, for which it must parse and change nothing.
# It is installed a second time, in `_on_demand`, for a backend that may not need setuptools.
import os
import sys

_here = os.path.dirname(os.path.abspath(__file__))
try:
    _has_engine = sys.version_info >= (3, 10) and bool(__import__("pyext"))
except ImportError:
    _has_engine = False
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _here]

_this_module = sys.modules.pop(__name__)
try:
    # Runs the sitecustomize that this one hides. If there is none, `site` ignores the error.
    __import__(__name__)
finally:
    if _has_engine and _here.endswith("_on_demand"):
        from pyext._demand import wait_for_setuptools

        wait_for_setuptools(_here)
    elif _has_engine:
        from pyext import _precompiled

        sys.meta_path.insert(0, _precompiled)
        from pyext._finder import activate

        sys.meta_path.remove(_precompiled)
        activate()
