"""What a compiler object applies to every command that it runs."""

from __future__ import annotations

from pyext._engine import toolchain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    Macro = tuple[str] | tuple[str, str | None]


def _followed_by(given: Any, standing: list[Any] | None, name: str) -> list[Any]:
    if given is not None and not isinstance(given, (list, tuple)):
        raise TypeError(f"'{name}' must be a list, not {type(given).__name__}")
    return [*(given or ()), *(standing or ())]


class Settings:
    executables: ClassVar[dict[str, Any]] = {}

    # The lists of the class are searched after those of the instance.
    include_dirs: list[str] = []
    library_dirs: list[str] = []

    def __init__(self) -> None:
        self.output_dir: str | None = None
        self.macros: list[Macro] = []
        self.libraries: list[str] = []
        self.objects: list[str] = []
        self.runtime_library_dirs: list[str] = []
        self.include_dirs, self.library_dirs = [], []
        for role, command in self.executables.items():
            self.set_executable(role, command)

    def set_executables(self, **kwargs: Any) -> None:
        for role in kwargs:
            if role not in self.executables:
                raise ValueError(f"{role!r} is not one of {', '.join(self.executables)}")
            self.set_executable(role, kwargs[role])

    def set_executable(self, key: str, value: Any) -> None:
        setattr(self, key, toolchain.split_quoted(value) if isinstance(value, str) else value)

    def _find_macro(self, name: str) -> int | None:
        return next((index for index, macro in enumerate(self.macros) if macro[0] == name), None)

    def _check_macro_definitions(self, definitions: Any) -> None:
        toolchain.preprocessor_options(definitions, [])

    def _pyext_replace_macro(self, macro: Macro) -> None:
        if (earlier := self._find_macro(macro[0])) is not None:
            self.macros.pop(earlier)
        self.macros.append(macro)

    def define_macro(self, name: str, value: str | None = None) -> None:
        self._pyext_replace_macro((name, value))

    def undefine_macro(self, name: str) -> None:
        self._pyext_replace_macro((name,))

    def add_include_dir(self, dir: str) -> None:
        self.include_dirs += [dir]

    def add_library(self, libname: str) -> None:
        self.libraries += [libname]

    def add_library_dir(self, dir: str) -> None:
        self.library_dirs += [dir]

    def add_runtime_library_dir(self, dir: str) -> None:
        self.runtime_library_dirs += [dir]

    def add_link_object(self, object: str) -> None:
        self.objects += [object]

    def set_include_dirs(self, dirs: list[str]) -> None:
        self.include_dirs = list(dirs)

    def set_libraries(self, libnames: list[str]) -> None:
        self.libraries = list(libnames)

    def set_library_dirs(self, dirs: list[str]) -> None:
        self.library_dirs = list(dirs)

    def set_runtime_library_dirs(self, dirs: list[str]) -> None:
        self.runtime_library_dirs = list(dirs)

    def set_link_objects(self, objects: list[str]) -> None:
        self.objects = list(objects)

    def _pyext_output_dir_or_default(self, output_dir: Any) -> Any:
        if output_dir is not None and not isinstance(output_dir, str):
            raise TypeError(f"'output_dir' must be a string, not {type(output_dir).__name__}")
        return self.output_dir if output_dir is None else output_dir

    def _fix_compile_args(self, output_dir: Any, macros: Any, include_dirs: Any) -> Any:
        folders = _followed_by(include_dirs, self.include_dirs, "include_dirs")
        return (
            self._pyext_output_dir_or_default(output_dir),
            _followed_by(macros, self.macros, "macros"),
            folders + type(self).include_dirs,
        )

    def _fix_object_args(self, objects: Any, output_dir: Any) -> Any:
        return _followed_by(objects, None, "objects"), self._pyext_output_dir_or_default(output_dir)

    def _fix_lib_args(self, libraries: Any, library_dirs: Any, runtime_library_dirs: Any) -> Any:
        return (
            _followed_by(libraries, self.libraries, "libraries"),
            _followed_by(library_dirs, self.library_dirs, "library_dirs") + type(self).library_dirs,
            _followed_by(runtime_library_dirs, self.runtime_library_dirs, "runtime_library_dirs"),
        )
