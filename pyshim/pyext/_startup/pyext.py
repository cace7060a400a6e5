"""The one way to load pyext by its path: with this folder on `sys.path`, `import pyext`."""

import _imp
import os
import sys
from _frozen_importlib import module_from_spec
from _frozen_importlib_external import spec_from_file_location

_package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_spec = spec_from_file_location("pyext", os.path.join(_package, "__init__.py"))
_engine = os.path.join(_package, "_engine" + _imp.extension_suffixes()[0])
if not (_spec and _spec.loader and os.path.exists(_engine)):
    raise ImportError(f"{_package} has no engine for Python {sys.version.split()[0]}")

# The import system hands out whatever it finds in sys.modules afterwards.
sys.modules["pyext"] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["pyext"])
