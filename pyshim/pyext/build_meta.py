"""pyext's PEP 517 and PEP 660 backend. Under pyext it is also `setuptools.build_meta`.

In-tree backends subclass the class behind the hooks, so each hook is a bound method.
"""

from __future__ import annotations

import os
import sys

from pyext import _finder

_finder.activate()

# ruff: noqa: E402
import distutils.core
import setuptools
from pyext._engine import attempt as _attempt
from pyext._engine import backend as _backend
from pyext._engine import temporary as _temporary
from pyext._hook import serve as _serve
from setuptools import _reqs, installer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, NoReturn, TypeVar

    from _typeshed import StrPath

    Config = Mapping[str, Any] | None
    Hook = TypeVar("Hook", bound=Callable[..., Any])

__all__ = [
    "SetupRequirementsError", "__legacy__", "build_editable", "build_sdist", "build_wheel",
    "get_requires_for_build_editable", "get_requires_for_build_sdist",
    "get_requires_for_build_wheel", "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]  # fmt: skip


_SCRIPT_GLOBALS: dict[str, Any] = {"__name__": "__main__"}


class SetupRequirementsError(BaseException):
    """Stops the script at its `setup_requires`, which the frontend is to install."""

    def __init__(self, specifiers: list[str]) -> None:
        self.specifiers = specifiers


class _Replaced:
    """Gives an attribute another value for the length of a `with` block."""

    def __init__(self, owner: object, name: str, value: object) -> None:
        self.owner, self.name, self.value = owner, name, value

    def __enter__(self) -> None:
        self.original = getattr(self.owner, self.name)
        setattr(self.owner, self.name, self.value)

    def __exit__(self, *exception: object) -> None:
        setattr(self.owner, self.name, self.original)


class Distribution(setuptools.Distribution):
    def fetch_build_eggs(self, specifiers: Any) -> NoReturn:
        raise SetupRequirementsError(list(_reqs.parse_strings(specifiers)))

    @classmethod
    def patch(cls) -> _Replaced:
        return _Replaced(distutils.core, "Distribution", cls)


def _ask_frontend_for(needed: list[str], asker: str) -> NoReturn:
    """The script has called `fetch_build_eggs` itself. The frontend will not ask a second time."""
    from pyext.repairs.requirements import spelled_in_script

    raise SetupRequirementsError(list(dict.fromkeys([*needed, *spelled_in_script()])))


def no_install_setup_requires() -> _Replaced:
    # `pyext build` and `--isolated` learn them here, which saves running the script twice.
    is_asked = _attempt.checks_requirements()
    check = setuptools._install_setup_requires if is_asked else lambda attrs: None
    return _Replaced(setuptools, "_install_setup_requires", check)


def suppress_known_deprecation() -> Any:
    """pyext has no such warning to hide."""
    from contextlib import nullcontext

    return nullcontext()


def _as_words(key: str, value: Any) -> list[str]:
    if isinstance(value, str) and key in ("--global-option", "--build-option"):
        import shlex

        return shlex.split(value)
    values = value if isinstance(value, (list, tuple)) else [value]
    return [str(item) for item in values if item is not None]


def _words(config: Config) -> dict[str, list[str]]:
    return {key: _as_words(key, value) for key, value in (config or {}).items()}


def _translate(config: Config) -> Any:
    return _backend.translate_config_settings(_words(config))


def _explained(method: Hook, backend: _BuildMetaBackend, **arguments: Any) -> Any:
    try:
        return method(backend, **arguments)
    except OSError as error:
        from distutils._failure import explain

        explain(error, {})
        raise


def _hook(method: Hook) -> Hook:
    """Apply a hook's config settings, and give it to the driver."""
    names = method.__code__.co_varnames[1 : method.__code__.co_argcount]

    def hook(self: _BuildMetaBackend, *args: Any, **keywords: Any) -> Any:
        arguments = dict(zip(names, args, strict=False)) | keywords
        os.environ.update(_backend.begin_hook(_words(arguments.get("config_settings"))))
        name = __name__ + (":__legacy__" if isinstance(self, _BuildMetaLegacyBackend) else "")
        return _serve(
            method.__name__, arguments, name, lambda **given: _explained(method, self, **given)
        )

    hook.__name__, hook.__qualname__ = method.__name__, method.__qualname__
    vars(hook)["__wrapped__"] = method
    return hook  # type: ignore[return-value]


def _only_entry(folder: StrPath, suffix: str | tuple[str, ...]) -> str:
    names = [name for name in os.listdir(folder) if name.endswith(suffix)]
    if len(names) != 1:
        kind = (
            AssertionError if isinstance(suffix, str) and suffix.endswith("-info") else ValueError
        )
        error: Any = kind(f"setup.py made {len(names)} {suffix} results instead of one")
        error.pyext_message = f"{error}; does it call setup()?"
        raise error
    return names[0]


class _BuildMetaBackend:
    def run_setup(self, setup_script: str = "setup.py") -> None:
        file = os.path.abspath(setup_script)
        source = b"import setuptools; setuptools.setup()"
        if os.path.exists(file):
            with open(file, "rb") as script:
                source = script.read()
        try:
            code = compile(source, file, "exec", dont_inherit=True)
            exec(code, {**_SCRIPT_GLOBALS, "__file__": file})
        except SystemExit as stop:
            if stop.code:
                raise

    def _get_config(self, key: str, config_settings: Config) -> list[str]:
        return _as_words(key, (config_settings or {}).get(key))

    def _global_args(self, config_settings: Config) -> Iterable[str]:
        return iter(_translate(config_settings).global_args)

    def _arbitrary_args(self, config_settings: Config) -> Iterable[str]:
        return iter(_translate(config_settings).build_args)

    def _editable_args(self, config_settings: Config) -> Iterable[str]:
        return iter(_translate(config_settings).editable_args)

    def _run_command(self, config_settings: Config, *words: str) -> None:
        sys.argv = [*sys.argv[:1], *self._global_args(config_settings), *words]
        self.run_setup()

    def _get_build_requires(self, config_settings: Config, requirements: list[str]) -> list[str]:
        try:
            with Distribution.patch(), _Replaced(installer, "_lacking", _ask_frontend_for):
                self._run_command(config_settings, "egg_info")
        except SetupRequirementsError as needed:
            return [*requirements, *needed.specifiers]
        return requirements

    def _build_with_temp_dir(
        self,
        setup_command: Iterable[str],
        result_extension: str | tuple[str, ...],
        result_directory: StrPath,
        config_settings: Config,
        arbitrary_args: Iterable[str] = (),
    ) -> str:
        """The folder is private, since a script may give its archive any name."""
        os.makedirs(os.path.abspath(result_directory), exist_ok=True)
        with _temporary.Folder(os.path.abspath(result_directory)) as folder:
            with no_install_setup_requires():
                words = *setup_command, "--dist-dir", folder, *arbitrary_args
                self._run_command(config_settings, *words)
            name = _only_entry(folder, result_extension)
            os.replace(os.path.join(folder, name), os.path.join(os.path.dirname(folder), name))
        return name

    @_hook
    def get_requires_for_build_wheel(self, config_settings: Config = None) -> list[str]:
        return self._get_build_requires(config_settings, requirements=[])

    @_hook
    def get_requires_for_build_sdist(self, config_settings: Config = None) -> list[str]:
        return self._get_build_requires(config_settings, requirements=[])

    @_hook
    def get_requires_for_build_editable(self, config_settings: Config = None) -> list[str]:
        return self.get_requires_for_build_wheel(config_settings)

    @_hook
    def prepare_metadata_for_build_wheel(
        self, metadata_directory: StrPath, config_settings: Config = None
    ) -> str:
        folder = os.path.abspath(metadata_directory)
        with no_install_setup_requires():
            words = "dist_info", "--output-dir", folder, "--keep-egg-info"
            self._run_command(config_settings, *words)
        return _only_entry(folder, ".dist-info")

    @_hook
    def prepare_metadata_for_build_editable(
        self, metadata_directory: StrPath, config_settings: Config = None
    ) -> str:
        return self.prepare_metadata_for_build_wheel(metadata_directory, config_settings)

    @_hook
    def build_wheel(
        self,
        wheel_directory: StrPath,
        config_settings: Config = None,
        metadata_directory: StrPath | None = None,
    ) -> str:
        rest = ".whl", wheel_directory, config_settings, [*self._arbitrary_args(config_settings)]
        if metadata_directory is not None:
            try:
                command = "bdist_wheel", "--dist-info-dir", os.fspath(metadata_directory)
                return self._build_with_temp_dir(command, *rest)
            except SystemExit as stop:  # A script's own bdist_wheel may lack the option.
                if "--dist-info-dir" not in str(stop):
                    raise
        return self._build_with_temp_dir(["bdist_wheel"], *rest)

    @_hook
    def build_sdist(self, sdist_directory: StrPath, config_settings: Config = None) -> str:
        command = "sdist", "--formats", "gztar"
        return self._build_with_temp_dir(command, ".tar.gz", sdist_directory, config_settings)

    @_hook
    def build_editable(
        self,
        wheel_directory: StrPath,
        config_settings: Config = None,
        metadata_directory: StrPath | None = None,
    ) -> str:
        command = ["editable_wheel", *self._editable_args(config_settings)]
        # Frontends pass the .dist-info folder itself, and then setuptools writes the metadata anew.
        for name in os.listdir(metadata_directory) if metadata_directory else ():
            if name.endswith(".dist-info"):
                command += ["--dist-info-dir", os.path.join(metadata_directory or "", name)]
        return self._build_with_temp_dir(command, ".whl", wheel_directory, config_settings)


class _BuildMetaLegacyBackend(_BuildMetaBackend):
    """Runs the script as `python setup.py` would: it can import from its folder, and is argv[0]."""

    def run_setup(self, setup_script: str = "setup.py") -> None:
        folder = os.path.dirname(os.path.abspath(setup_script))
        search_path, program = sys.path[:], sys.argv[0]
        sys.path[:0] = [] if folder in search_path else [folder]
        sys.argv[0] = setup_script
        try:
            super().run_setup(setup_script)
        finally:
            sys.path[:], sys.argv[:1] = search_path, [program]


_BACKEND = _BuildMetaBackend()
__legacy__ = _BuildMetaLegacyBackend()

build_sdist, build_wheel = _BACKEND.build_sdist, _BACKEND.build_wheel
build_editable = _BACKEND.build_editable
get_requires_for_build_editable = _BACKEND.get_requires_for_build_editable
get_requires_for_build_sdist = _BACKEND.get_requires_for_build_sdist
get_requires_for_build_wheel = _BACKEND.get_requires_for_build_wheel
prepare_metadata_for_build_editable = _BACKEND.prepare_metadata_for_build_editable
prepare_metadata_for_build_wheel = _BACKEND.prepare_metadata_for_build_wheel
