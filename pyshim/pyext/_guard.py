"""Below `pyext run --sandbox`: keeps a project's code out of a Python that is not confined.

The run's library has every such Python execute this file before `site`. That may be any CPython
from 3.8 on, with a project first on `sys.path`, so only built-in modules are imported.
docs/sandbox.md gives the rules.
"""

import _io
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType
    from typing import Any, NoReturn

#: A folder with one of these is a source tree, for pip and the others too.
PROJECT_FILES = "pyproject.toml", "setup.py", "setup.cfg", "PKG-INFO"
#: Where a prefix has what is installed.
INSTALLED = "/bin/", "/lib/python", "/lib64/python", "/local/bin/", "/local/lib/python"
#: These import for somebody else.
IMPORTERS = "importlib", "_frozen_importlib", "_frozen_importlib_external", "zipimport", "pkgutil"
SHORTEST_SCRIPT, LONGEST_SCRIPT, FILES_REMEMBERED = 20, 1 << 22, 16


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def decoded(name: "str | bytes") -> str:
    encoding = sys.getfilesystemencoding()
    return name.decode(encoding, "surrogateescape") if isinstance(name, bytes) else name


def read(path: str) -> bytes:
    try:
        with _io.FileIO(path) as file:
            return file.read(LONGEST_SCRIPT)
    except OSError:
        return b""


def changed_at(path: str) -> int:
    """Unlike the time of modification, no archive can set this. Zero if there is no such file."""
    try:
        return posix.lstat(path).st_ctime_ns
    except OSError:
        return 0


def real(path: str) -> str:
    """What does not exist, such as the inside of a zip file, stays as it is spelled."""
    try:
        descriptor = posix.open(path or ".", posix.O_PATH)
    except OSError:
        return located(path)
    try:
        return posix.readlink(f"/proc/self/fd/{descriptor}").rstrip("/")
    finally:
        posix.close(descriptor)


def located(file: str) -> str:
    """A link belongs to the folder that it is in, wherever it leads."""
    folder, slash, name = file.rpartition("/")
    return f"{real(folder or slash)}/{name}"


def names_in(code: "CodeType") -> "set[str]":
    """With those of its functions. A call that gives `ext_modules` counts as naming distutils."""
    names = {name.partition(".")[0] for name in code.co_names}
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            names |= names_in(constant)
        elif isinstance(constant, tuple) and "ext_modules" in constant:
            names.add("distutils")
    return names


def is_setup_script(code: "CodeType") -> bool:
    names = names_in(code)
    return "setup" in names and not names.isdisjoint(("setuptools", "distutils"))


def is_backend(code: "CodeType") -> bool:
    """Or a script that calls one for a front end."""
    return "build_wheel" in code.co_names and "build_sdist" in code.co_names


def module_of(frame: "FrameType") -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


class Places:
    """Whose a file is, by where it lies."""

    def __init__(self) -> None:
        self.run = decoded(posix.environ.get(b"PYEXT_RUN", b""))
        self.start = changed_at(f"{self.run}/pyext")
        self.package = parent(located(sys._getframe().f_code.co_filename)) + "/"
        self.own = real(parent(parent(sys.executable or "")) or "/")
        self.temporary = real(decoded(posix.environ.get(b"TMPDIR") or b"/tmp"))
        above = list(self._prefixes_above())
        base = real(sys.base_prefix)
        #: A front end has chosen or made this environment, and may have put anything into it.
        self.is_guest = self.own != base and (
            self.own != above[-1]
            if above
            # This is how uv asks about an environment that it has found in a project.
            else sys.argv[0] == "-c" and self.is_below_project(self.own)
        )
        home = posix.environ.get(b"HOME", b"") + b"/.local"
        user = real(decoded(posix.environ.get(b"PYTHONUSERBASE", home)))
        prefixes = self.own, base, user, *above
        self.installed = self.package, *(top + part for top in prefixes for part in INSTALLED)

    def _prefixes_above(self) -> "Iterator[str]":
        """Of the Pythons that have led to this one, the nearest first."""
        process = posix.getpid()
        while process:
            if prefix := read(f"{self.run}/python-{process}"):
                yield decoded(prefix[:-1])
            fields = read(f"/proc/{process}/stat").rpartition(b")")[2].split()
            process = int(fields[1]) if fields else 0

    def announce(self) -> None:
        """To the Pythons that this one starts. After an exec, the first one's word stands."""
        try:
            with _io.FileIO(f"{self.run}/python-{posix.getpid()}", "x") as file:
                file.write(f"{self.own}/".encode(sys.getfilesystemencoding(), "surrogateescape"))
        except OSError:
            return

    def is_new(self, file: str) -> bool:
        return changed_at(file) >= self.start

    def is_in_source_tree(self, file: str) -> bool:
        return not file.startswith(self.installed) and self.is_below_project(file)

    def is_below_project(self, path: str) -> bool:
        while path:
            path = parent(path)
            if any(changed_at(f"{path}/{name}") for name in PROJECT_FILES):
                return True
            if path == self.temporary or self.is_front_ends_scratch(path):
                break
        return False

    def is_front_ends_scratch(self, folder: str) -> bool:
        """It has just been made in a cache, and the command line names it."""
        return (
            bool(changed_at(f"{parent(folder)}/CACHEDIR.TAG"))
            and self.is_new(folder)
            and folder[len(parent(folder)) :] in decoded(read("/proc/self/cmdline"))
        )

    def may_be_build_requirement(self, file: str) -> bool:
        if file.startswith(self.package):
            return False
        if self.is_guest and file.startswith(self.own + "/"):
            return True
        # pip and pdm lay a folder of packages over the environment.
        return (
            "/site-packages/" in file and not file.startswith(self.installed) and self.is_new(file)
        )


class Guard:
    def __init__(self) -> None:
        self.places = Places()
        self.places.announce()
        self.read_lately: list[str] = []
        #: By the made-up file name under which its text has been compiled.
        self.compiled: dict[str, str | None] = {}
        self.whole_pips: dict[str, bool] = {}
        self.handlers: dict[str, Any] = {
            "exec": self.on_exec,
            "import": self.on_import,
            "open": self.on_open,
            "compile": self.on_compile,
            "ctypes.dlopen": self.on_file,
            "cpython.run_file": self.on_file,
            "cpython.run_stdin": lambda: self.on_file(real("/proc/self/fd/0")),
        }

    def ask_pyext(self, *words: str) -> str:
        reader, writer = posix.pipe()
        with _io.FileIO(reader) as answer:
            try:
                argv = f"{self.places.run}/pyext", "guard", *words
                output = [(posix.POSIX_SPAWN_DUP2, writer, 1)]
                child = posix.posix_spawn(argv[0], argv, posix.environ, file_actions=output)
            except OSError:
                raise SystemExit(f"pyext: error: the run has ended: {words[-1]}") from None
            finally:
                posix.close(writer)
            text = answer.readall()
        posix.waitpid(child, 0)
        return decoded(text).strip()

    def refuse(self, file: str, cause: str) -> "NoReturn":
        self.ask_pyext("refuse", file, cause)
        raise SystemExit(126)

    def on_file(self, name: object) -> None:
        if isinstance(name, (str, bytes)) and changed_at(decoded(name)):
            self.check(located(decoded(name)), None)

    def on_import(self, module: str, library: "str | None", *rest: object) -> None:
        if library is not None:
            self.check(located(library), module)

    def on_exec(self, code: "CodeType") -> None:
        if not hasattr(code, "co_filename"):
            return
        name, module = code.co_filename, None
        caller = sys._getframe(1).f_back
        if caller and caller.f_back and module_of(caller) in IMPORTERS:
            # Byte code can claim any file name.
            spec = getattr(caller.f_back.f_locals.get("module"), "__spec__", None)
            name, module = (spec.origin, spec.name) if spec and spec.has_location else (name, None)
        name = self.compiled.get(name) or name
        file = "" if name.startswith("<") and name.endswith(">") else located(name)
        if file:
            self.check(file, module)
        if is_backend(code) and not file.startswith(self.places.package):
            self.refuse(name, "it is a build backend, and this program would call it unconfined")
        if not file.startswith(self.places.installed) and is_setup_script(code):
            self.refuse(name, "it is a setup script; run it as `pyext SCRIPT ARGS...`")

    def on_open(self, name: object, mode: object, flags: int) -> None:
        if not isinstance(name, (str, bytes)) or flags & (posix.O_WRONLY | posix.O_DIRECTORY):
            return
        path = decoded(name)
        caller = sys._getframe(1).f_back
        reader = module_of(caller) if caller else ""
        if reader == "site" and self.would_run_at_start(located(path)):
            raise PermissionError(path)  # `site` passes over a file that it cannot read.
        if reader not in IMPORTERS:
            self.read_lately = [path, *self.read_lately[:FILES_REMEMBERED]]

    def on_compile(self, source: object, name: object) -> None:
        """For `exec(open("setup.py").read())`."""
        if isinstance(source, bytes) and isinstance(name, str) and not changed_at(name):
            words = b" ".join(source.split())
            found = (path for path in self.read_lately if self.is_part_of(words, path))
            self.compiled[name] = next(found, None)

    def is_part_of(self, words: bytes, path: str) -> bool:
        try:
            size = posix.stat(path).st_size
        except OSError:
            return False
        if not SHORTEST_SCRIPT <= size <= 4 * len(words):
            return False
        own_words = b" ".join(read(path).split())
        return words == own_words or (
            path.endswith(".py") and bool(own_words) and own_words in words
        )

    def would_run_at_start(self, file: str) -> bool:
        if file.endswith(".cfg"):
            return False
        runs = not file.endswith(".pth") or b"import" in read(file)
        tests = (
            self.places.is_new,
            self.places.is_below_project,
            self.places.may_be_build_requirement,
        )
        return runs and any(test(file) for test in tests)

    def check(self, file: str, module: "str | None") -> None:
        if self.places.is_in_source_tree(file):
            self.refuse(file, "it is part of a project's source")
        if self.places.may_be_build_requirement(file) and not self.is_asked_for(file, module):
            message = f"pyext hides {file!r} outside the sandbox: it may be a build requirement"
            raise ModuleNotFoundError(message, name=module)

    def is_asked_for(self, file: str, module: "str | None") -> bool:
        """By the command line or its own like. Not by a front end, pip or the standard library."""
        asker: FrameType | None = sys._getframe(1)
        while asker and (asker.f_globals is globals() or module_of(asker) in IMPORTERS):
            asker = asker.f_back
        name = asker.f_code.co_filename if asker else "<main>"
        if not self.places.is_guest:
            return False
        site, _, inside = file.rpartition("/site-packages/")
        top = inside.partition("/")[0].partition(".")[0] if site else ""
        if top == "pip":
            return self.is_whole_pip(f"{site}/site-packages")
        if not asker or module_of(asker) == "runpy" or name in ("<string>", "<stdin>"):
            if top and top == self.ask_pyext("backend"):
                self.refuse(file, "it is the project's build backend")
            return True
        return module_of(asker) != "pip" and self.places.may_be_build_requirement(located(name))

    def is_whole_pip(self, site: str) -> bool:
        """It has come from an index or with Python, and no other wheel has written into it."""
        if site not in self.whole_pips:
            records = [name for name in posix.listdir(site) if name.endswith(".dist-info")]
            self.whole_pips[site] = not any(
                b'"url": "http' in read(f"{site}/{name}/direct_url.json")
                if name.startswith("pip-")
                else b"\npip/" in b"\n" + read(f"{site}/{name}/RECORD")
                for name in records
            )
        return self.whole_pips[site]

    def install(self) -> None:
        handlers, busy = self.handlers, set()
        thread = __import__("_thread").get_ident

        def on_event(event: str, arguments: "tuple[Any, ...]") -> None:
            if event in handlers and thread() not in busy:
                busy.add(thread())
                try:
                    handlers[event](*arguments)
                finally:
                    busy.remove(thread())

        sys.addaudithook(on_event)


if __name__ == "__guard__":
    Guard().install()
