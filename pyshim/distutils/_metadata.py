"""`DistributionMetadata`, with the behaviour that setuptools gives it."""

from __future__ import annotations

import os

from distutils.errors import DistutilsSetupError
from pyext import _script
from pyext._engine import standards
from pyext._packaging import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from _typeshed import StrPath

_TEXTS = ("name", "version", "description", "long_description", "license", "url", "download_url")
_PEOPLE = ("author", "author_email", "maintainer", "maintainer_email")
_LISTS = ("keywords", "platforms", "classifiers", "provides", "requires", "obsoletes")
# PKG-INFO takes these from their getters, which a subclass may override, and the rest as they are.
_READ_BY_GETTER = ("name", "version", "description", "long_description", "license")
_READ_DIRECTLY = ("url", "download_url", *_PEOPLE, "python_requires")
_READ_IF_FILLED = ("license_expression", "long_description_content_type")


def _getter(attribute: str, default: Any = lambda: None) -> Any:
    def get(self: DistributionMetadata) -> Any:
        value = getattr(self, attribute)
        fallback = default()
        return value if value or fallback is None else fallback

    get.__name__ = f"get_{attribute}"
    return get


def _list_setter(attribute: str) -> Any:
    def set_list(self: DistributionMetadata, value: str | Iterable[str]) -> None:
        if not hasattr(value, "__iter__"):
            refusal = TypeError(f"{attribute} must be a string or a list, not {value!r}")
            raise _script.blamed(refusal)
        # A string stays one until Distribution.finalize_options splits it.
        setattr(self, attribute, value if isinstance(value, (str, list)) else list(value))

    set_list.__name__ = f"set_{attribute}"
    return set_list


class DistributionMetadata:
    """What a project says about itself. `path` names a PKG-INFO to start from."""

    _METHOD_BASENAMES = (*_TEXTS, *_PEOPLE, *_LISTS, "fullname", "contact", "contact_email")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __init__(self, path: StrPath | None = None) -> None:
        vars(self).update(dict.fromkeys((*_TEXTS, *_PEOPLE, *_LISTS)))
        if path is not None:
            with open(path, encoding="utf-8") as file:
                self.read_pkg_file(file)

    get_name = _getter("name", lambda: "UNKNOWN")
    get_version = _getter("version", lambda: "0.0.0")
    get_description = _getter("description")
    get_long_description = _getter("long_description")
    get_license = get_licence = _getter("license")
    get_url = _getter("url")
    get_download_url = _getter("download_url")
    get_author = _getter("author")
    get_author_email = _getter("author_email")
    get_maintainer = _getter("maintainer")
    get_maintainer_email = _getter("maintainer_email")
    get_platforms = _getter("platforms")
    get_keywords = _getter("keywords", list)
    get_classifiers = _getter("classifiers", list)
    get_provides = _getter("provides", list)
    get_requires = _getter("requires", list)
    get_obsoletes = _getter("obsoletes", list)
    set_keywords = _list_setter("keywords")
    set_platforms = _list_setter("platforms")
    set_classifiers = _list_setter("classifiers")

    def get_contact(self) -> Any:
        return self.maintainer or self.author

    def get_contact_email(self) -> Any:
        return self.maintainer_email or self.author_email

    def get_fullname(self) -> str:
        return standards.full_name(self.get_name(), str(self.get_version()))

    def get_metadata_version(self) -> Any:
        if getattr(self, "metadata_version", None) is None:
            self.metadata_version = Version("2.4")
        return self.metadata_version

    def set_requires(self, value: Iterable[str]) -> None:
        self.requires = _checked_predicates("requires", value)

    def set_obsoletes(self, value: Iterable[str]) -> None:
        self.obsoletes = _checked_predicates("obsoletes", value)

    def set_provides(self, value: Iterable[str]) -> None:
        self.provides = _checked_predicates("provides", (item.strip() for item in value))

    def read_pkg_file(self, file: Any) -> None:
        fields = standards.parse_core_metadata(file.read())
        for attribute in (*_TEXTS, "author", "author_email", "license_expression"):
            setattr(self, attribute, fields.get(attribute, [None])[0])
        self.maintainer = self.maintainer_email = None
        self.metadata_version = Version(fields.get("metadata_version", ["1.0"])[0])
        for attribute in (*_LISTS, "license_files"):
            setattr(self, attribute, fields.get(attribute))
        if str(self.metadata_version) != "1.1":
            vars(self).update(provides=None, requires=None, obsoletes=None)

    def write_pkg_info(self, base_dir: StrPath) -> None:
        """Replace PKG-INFO in one step, because a running build may be reading it."""
        draft = os.path.join(base_dir, f".pyext-{os.urandom(8).hex()}.tmp")
        try:
            with open(draft, "w", encoding="utf-8", errors="surrogateescape") as file:
                self.write_pkg_file(file)
            os.replace(draft, os.path.join(base_dir, "PKG-INFO"))
        finally:
            if os.path.lexists(draft):
                os.unlink(draft)

    def write_pkg_file(self, file: Any) -> None:
        from setuptools import _reqs
        from setuptools._static import is_static

        values = {name: getattr(self, name, None) for name in standards.dynamic_attributes()}
        dynamic = [name for name, value in values.items() if value and not is_static(value)]
        self._pyext_warn_of_losses()
        file.write(
            standards.render_core_metadata(self._pyext_fields(), *_reqs.as_texts(self), dynamic)
        )

    def _pyext_warn_of_losses(self) -> None:
        from setuptools.warnings import SetuptoolsDeprecationWarning as Deprecation

        if "\n" in str(self.get_description()):
            Deprecation.emit("description must be one line, so only its first is kept")
        keys: dict[str, str] = {}
        for key in getattr(self, "extras_require", None) or ():
            name = standards.safe_extra(key.partition(":")[0].strip())
            if name and (first := keys.setdefault(name, key)) != key:
                Deprecation.emit(
                    f"extras_require: {first!r:.200} and {key!r:.200} are merged into one extra"
                )

    def _pyext_fields(self) -> dict[str, list[str]]:
        single = {"metadata_version": self.get_metadata_version()}
        single |= {name: getattr(self, f"get_{name}")() or None for name in _READ_BY_GETTER}
        single |= {name: getattr(self, name, None) for name in _READ_DIRECTLY}
        single |= {name: getattr(self, name, None) or None for name in _READ_IF_FILLED}
        single |= {name: _prose(name, single[name]) for name in ("long_description", "license")}
        fields = {name: [value] for name, value in single.items() if value is not None}
        fields |= {name: getattr(self, f"get_{name}")() or [] for name in _LISTS}
        fields["license_files"] = getattr(self, "license_files", None) or []
        fields["project_urls"] = _labelled_urls(getattr(self, "project_urls", None) or {})
        return {name: [f"{value}" for value in values] for name, values in fields.items()}

    def _write_list(self, file: Any, name: str, values: Iterable[str] | None) -> None:
        file.write("".join(f"{name}: {value}\n" for value in values or ()))


def _prose(keyword: str, value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    raise DistutilsSetupError(f"{keyword} must be a string, not {value!r:.200}")


def _labelled_urls(urls: Any) -> list[str]:
    if not hasattr(urls, "items"):
        raise DistutilsSetupError(f"project_urls must be a dict of labels and URLs, not {urls!r}")
    return [f"{label}, {url}" for label, url in urls.items()]


def _checked_predicates(keyword: str, value: Iterable[str]) -> list[str]:
    from distutils import versionpredicate

    is_provision = keyword == "provides"
    parse = versionpredicate.split_provision if is_provision else versionpredicate.VersionPredicate
    items = list(value)
    try:
        for item in items:
            parse(item)
    except ValueError as error:
        raise _script.blamed(ValueError(f"{keyword}: {error}")) from None
    return items
