"""Checks and normalises the values of the keywords that setuptools adds to `setup()`."""

from __future__ import annotations

import os

from distutils.errors import DistutilsOptionError, DistutilsSetupError
from pyext import _script
from pyext._engine import config, standards
from pyext._packaging import nested_texts
from pyext._rebuild.marks import watched
from setuptools._static import marked_like
from setuptools.warnings import InformationOnly, SetuptoolsDeprecationWarning, SetuptoolsWarning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class sic(str):
    """A version to be kept as it is written."""


def _refusal(
    attr: str, wanted: str, value: object, kind: type[Exception] = DistutilsSetupError
) -> Exception:
    return _script.blamed(kind(f"{attr} must be {wanted}, not {value!r:.200}"))


def assert_string_list(dist: Any, attr: str, value: Any) -> None:
    if not isinstance(value, (list, tuple)) or not all(isinstance(item, str) for item in value):
        raise _refusal(attr, "a list or tuple of strings", value)


def assert_bool(dist: Any, attr: str, value: Any) -> None:
    if value not in (True, False):
        raise _refusal(attr, "True or False", value)


def invalid_unless_false(dist: Any, attr: str, value: Any) -> None:
    if value:
        raise _refusal(attr, "false or left out", value)


def check_importable(dist: Any, attr: str, value: Any) -> None:
    target = standards.object_reference(value) if isinstance(value, str) else None
    if target is None or target[2]:
        raise _refusal(attr, "a string of the form 'module:object'", value)


def check_nsp(dist: Any, attr: str, value: Any) -> None:
    assert_string_list(dist, attr, value)
    for package in value:
        if not dist.has_contents_for(package):
            raise DistutilsSetupError(f"{attr} has {package!r}, but no module or package is in it")
        if package.rpartition(".")[0] not in ("", *value):
            SetuptoolsWarning.emit(f"{attr} has {package!r}, but not the package above it")
        SetuptoolsDeprecationWarning.emit(f"implicit namespaces (PEP 420) have replaced {attr}")


def _requirement_texts(attr: str, value: Any) -> list[str]:
    try:
        return nested_texts(value)
    except TypeError:
        raise _refusal(attr, "a string or a list of requirement strings", value) from None


def check_requirements(dist: Any, attr: str, value: Any) -> None:
    if isinstance(value, set):
        raise _refusal(attr, "a list or tuple, whose order is fixed", value)
    _check_quietly(config.accept_requirements, attr, _requirement_texts(attr, value))


def check_extras(dist: Any, attr: str, value: Any) -> None:
    if not hasattr(value, "items") or not all(isinstance(key, str) for key in value):
        raise _refusal(attr, "a dict from the names of extras to lists of requirements", value)
    for key, requirements in value.items():
        setting = f"{attr}[{key!r}]"
        _check_quietly(
            config.accept_requirements, setting, _requirement_texts(setting, requirements)
        )
        if marker := key.partition(":")[2]:
            _checked(setting, standards.normal_marker, marker)


def check_specifier(dist: Any, attr: str, value: Any) -> None:
    if isinstance(value, str):
        _check_quietly(config.accept_specifiers, attr, value)
    elif not hasattr(value, "__iter__"):
        raise _refusal(attr, "a string such as '>=3.10'", value, TypeError)


def check_entry_points(dist: Any, attr: str, value: Any) -> None:
    from setuptools import _entry_points

    try:
        _checked(attr, _entry_points.as_text, value)
    except (AttributeError, TypeError):
        raise _refusal(attr, "a string, or a dict from groups to lists of strings", value) from None


def check_package_data(dist: Any, attr: str, value: Any) -> None:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value):
        raise _refusal(attr, "a dict from package names to lists of patterns", value)
    for package, patterns in value.items():
        assert_string_list(dist, f"{attr}[{package!r}]", patterns)


def check_packages(dist: Any, attr: str, value: Any) -> None:
    if not hasattr(value, "__iter__"):
        raise _refusal(attr, "a list of package names", value, TypeError)
    for name in value:
        if not isinstance(name, str):
            raise _refusal(f"each of {attr}", "a string", name, TypeError)
        if not name[:1].replace("_", "a").isalnum():
            SetuptoolsWarning.emit(f"{attr} has {name!r}, which is not a dotted package name")


def _checked(setting: str, parse: Callable[[Any], Any], value: Any) -> Any:
    try:
        return parse(value)
    except (ValueError, DistutilsOptionError) as error:
        raise DistutilsSetupError(f"{setting}: {error}") from None


def _check_quietly(accept: Callable[..., Any], setting: str, value: Any) -> None:
    try:
        accept(setting, value, warn=False)
    except ValueError as error:
        raise DistutilsSetupError(str(error)) from None


# The order is that of setuptools' `distutils.setup_keywords` entry points.
KEYWORDS: dict[str, Callable[[Any, str, Any], None]] = {
    "dependency_links": assert_string_list,
    "eager_resources": assert_string_list,
    "entry_points": check_entry_points,
    "exclude_package_data": check_package_data,
    "extras_require": check_extras,
    "include_package_data": assert_bool,
    "install_requires": check_requirements,
    "namespace_packages": check_nsp,
    "package_data": check_package_data,
    "packages": check_packages,
    "python_requires": check_specifier,
    "setup_requires": check_requirements,
    "zip_safe": assert_bool,
}


def normalize_version(version: Any) -> Any:
    if version is None or isinstance(version, sic):
        return version
    try:
        accepted = config.accept_version("version", str(version))
    except ValueError as error:
        raise _script.blamed(error) from None
    normal = standards.normal_version(accepted)
    if normal != accepted:
        InformationOnly.emit(f"the version {accepted!r} is written {normal!r} in the metadata")
    return version if isinstance(version, str) and version == normal else normal


def _normal_requirements(setting: str, value: Any) -> list[str]:
    return config.accept_requirements(setting, _requirement_texts(setting, value or ()))


def _finalize_python_requires(dist: Any) -> None:
    written = getattr(dist, "python_requires", None)
    if isinstance(written, str):
        accepted = config.accept_specifiers("python_requires", written)
        dist.python_requires = written if written == accepted else accepted
    if written:
        dist.metadata.python_requires = dist.python_requires


def finalize_requires(dist: Any) -> None:
    """Put the requirements into their normal form, and share them with the metadata."""
    _finalize_python_requires(dist)
    required = getattr(dist, "install_requires", None) or []
    extras = getattr(dist, "extras_require", None) or {}
    normal = {key: _normal_requirements(f"extras_require[{key!r}]", extras[key]) for key in extras}
    dist.install_requires = marked_like(
        required, _normal_requirements("install_requires", required)
    )
    dist.extras_require = marked_like(extras, normal)
    dist.metadata.install_requires = dist.install_requires
    dist.metadata.extras_require = dist.extras_require
    for name in filter(None, (key.partition(":")[0] for key in extras)):
        dist.metadata.provides_extras.setdefault(name)


def _normal_license_expression(written: str) -> str:
    try:
        return standards.license_expression(written)
    except ValueError as error:
        from packaging.licenses import InvalidLicenseExpression

        raise _script.blamed(InvalidLicenseExpression(f"license_expression: {error}")) from None


def finalize_license_expression(dist: Any) -> None:
    """Put the SPDX expression into its normal form. PEP 639 allows no classifier beside it."""
    written = dist.metadata.license_expression
    if not written:
        return
    normal = _normal_license_expression(str(written))
    dist.metadata.license_expression = marked_like(written, normal)
    for classifier in dist.metadata.get_classifiers():
        if classifier.startswith("License :: "):
            from setuptools.errors import InvalidConfigError

            raise InvalidConfigError(
                f"the licence expression {normal!r} replaces the classifier {classifier!r}, "
                "which must go (PEP 639)"
            )


def finalize_license_files(dist: Any) -> None:
    """Replace the patterns in `license_files` with the files that they match."""
    listed, single = dist.metadata.license_files, dist.metadata.license_file
    if isinstance(listed, str) and listed:
        SetuptoolsWarning.emit(f"license_files takes each letter as a pattern: write [{listed!r}]")
        listed = [letter for letter in listed if letter in "*?" or os.path.isfile(letter)]
    patterns = [str(pattern) for pattern in (*(listed or ()), *([single] if single else ()))]
    is_unset = listed is None and single is None
    with watched(False):
        dist.metadata.license_files = config.find_license_files(None if is_unset else patterns)
