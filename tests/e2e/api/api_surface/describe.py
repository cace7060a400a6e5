"""Prints, as JSON, the public names of the setuptools and distutils that this Python imports.

A JSON file of `{module: [names]}` as argument says which; otherwise it finds them. Each entry maps
a name, or `Class --option`, to the parameter names of a function or the letter of an option.
"""

import importlib
import inspect
import json
import re
import sys
import warnings
from pathlib import Path

# Debian's Python patches distutils through this module; the patches are not setuptools' API.
sys.modules["_distutils_system_mod"] = None

import distutils  # noqa: E402
import setuptools  # noqa: E402

PACKAGES = ("setuptools", "distutils", "pyext")


def public_modules(package):
    root = Path(package.__file__).parent
    for file in sorted(root.rglob("*.py")):
        parts = file.relative_to(root).with_suffix("").parts
        parts = parts[:-1] if file.stem == "__init__" else parts
        if not any(part.startswith("_") or part in ("tests", "compat") for part in parts):
            yield ".".join((package.__name__, *parts))


def parameters(value):
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return None
    return [
        str(parameter).partition(":")[0].partition("=")[0]
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name not in ("self", "cls")
    ]


def is_defined_in(module, name, value):
    if name in getattr(module, "__all__", ()):
        return not inspect.ismodule(value)
    if inspect.isclass(value) or inspect.isfunction(value):
        return value.__module__ == module.__name__
    return name.isupper() and re.search(rf"(?m)^\s*{name}\b.*=", inspect.getsource(module))


def describe_class(prefix, cls):
    for name in dir(cls):
        owner = next((base for base in cls.__mro__ if name in vars(base)), object)
        is_public = name == "__init__" or not name.startswith("_")
        if is_public and owner.__module__.startswith(PACKAGES):
            yield f"{prefix}.{name}", parameters(getattr(cls, name))
    for option, letter, *_ in [
        *getattr(cls, "user_options", []),
        *getattr(cls, "help_options", []),
    ]:
        yield f"{prefix} --{option}", letter
    for option in getattr(cls, "boolean_options", []):
        yield f"{prefix} --{option} is boolean", None
    for name in getattr(instance_of(cls), "__dict__", ()):
        if not name.startswith("_") and not hasattr(cls, name):
            yield f"{prefix}.{name}", None


def instance_of(cls):
    """A fresh object, for the classes whose options live in the instance."""
    is_command = issubclass(cls, distutils.cmd.Command) and cls.user_options
    if is_command or cls.__name__ == "EnsurePackagesDiscovered":
        return cls(setuptools.Distribution())
    if issubclass(cls, setuptools.Extension):
        return cls("name", [])
    return cls() if cls.__name__ in ("Distribution", "UnixCCompiler", "FileList") else None


def describe(module_name, wanted):
    try:
        module = importlib.import_module(module_name)
    except ImportError:
        return
    yield module_name, None
    own = (name for name, value in dict(vars(module)).items() if is_defined_in(module, name, value))
    for name in wanted.get(module_name, own):
        if not name.startswith("_") and hasattr(module, name):
            value = getattr(module, name)
            yield f"{module_name}:{name}", parameters(value)
            if inspect.isclass(value):
                yield from describe_class(f"{module_name}:{name}", value)


def main():
    warnings.simplefilter("ignore")
    wanted = {}
    if len(sys.argv) > 1:
        with open(sys.argv[1]) as listing:
            wanted = json.load(listing)
    modules = wanted or [*public_modules(setuptools), *public_modules(distutils)]
    json.dump({key: facts for name in modules for key, facts in describe(name, wanted)}, sys.stdout)


main()
