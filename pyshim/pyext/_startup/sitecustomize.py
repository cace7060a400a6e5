# This folder is put first on PYTHONPATH, so every Python that a build starts runs this file. That
# may be a version with no engine, even Python 2, for which it must parse and change nothing.
# It is installed a second time, in `_on_demand`, for a backend that may not need setuptools.
import os
import sys

_here = os.path.dirname(os.path.abspath(__file__))
_package = os.path.dirname(_here)
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _here]
_this_module = sys.modules.pop(__name__)

try:
    # Runs the sitecustomize that this one hides. If there is none, `site` ignores the error.
    __import__(__name__)
finally:
    if sys.version_info >= (3, 10):  # noqa: UP036
        import _imp

        if os.path.exists(os.path.join(_package, "_engine" + _imp.extension_suffixes()[0])):
            from _frozen_importlib import module_from_spec
            from _frozen_importlib_external import spec_from_file_location

            _spec = spec_from_file_location("pyext", os.path.join(_package, "__init__.py"))
            if _spec and _spec.loader and "pyext" not in sys.modules:
                sys.modules["pyext"] = module_from_spec(_spec)
                _spec.loader.exec_module(sys.modules["pyext"])
            if _here.endswith("_on_demand"):
                from pyext._demand import wait_for_setuptools

                wait_for_setuptools(_here)
            else:
                from pyext._finder import activate

                activate()
