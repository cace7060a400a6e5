"""After any edit to a project or its toolchain, a build gives what a clean one gives."""

import os
import random
import shutil

import pytest

from harness import PYEXT, ROOT, read_wheel, wheel_differences
from harness.native import script


class RandomProject:
    """Three extensions over shared sources, and headers that come and go along the include path."""

    HEADERS = [f"{folder}/{name}.h" for folder in ("src", "first", "last") for name in "ab"]
    SOURCES = ["src/shared.c", "src/m0.c", "src/m1.c", "src/m2.c"]

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.macros = {"m0": 0, "m1": 0, "m2": 0}
        self.flags = []
        for name in (*self.SOURCES, "last/a.h", "last/b.h"):
            self.write(name)
        self.write_script()

    def write(self, name):
        stem, number = os.path.basename(name).split(".")[0], self.random.randrange(3)
        text = f"#define {stem.upper()} {number}\n"
        if name.endswith(".c"):
            used = self.random.choice("ab")
            total = f"{used.upper()} + {number} + X"
            text = f'#include "{used}.h"\nint {stem}(void) {{ return {total}; }}\n'
        file = self.project / name
        times = (file.stat().st_atime, file.stat().st_mtime) if file.exists() else None
        self.project.write({name: text})
        os.utime(file, times)

    def write_script(self):
        extensions = ", ".join(
            f'Extension("{name}", ["src/{name}.c", "src/shared.c"], '
            'include_dirs=["first", "last"], '
            f'define_macros=[("X", "{macro}")], extra_compile_args={self.flags})'
            for name, macro in self.macros.items()
        )
        self.project.write({"setup.py": script(f"[{extensions}]")})

    def edit(self):
        choice = self.random.randrange(6)
        if choice < 3:
            self.write(self.random.choice(self.SOURCES + self.HEADERS))
        elif choice == 3:
            (self.project / self.random.choice(self.HEADERS[:4])).unlink(missing_ok=True)
        elif choice == 4:
            self.flags = self.random.choice([[], ["-O0"], ["-g0"]])
        else:
            name = self.random.choice(["m1", "m2"])
            if self.macros.pop(name, None) is None:
                self.macros[name] = self.random.randrange(2)
        self.write_script()


@pytest.mark.parametrize(
    ("seed", "rounds"), [(1, 6), pytest.param(2, 80, marks=pytest.mark.exhaustive)]
)
def test_random_edits_match_clean_setuptools_builds(project, seed, rounds):
    tree = RandomProject(project, seed)
    for number in range(rounds):
        for _ in range(3):
            tree.edit()
        project.pyext("setup.py", "bdist_wheel")
        rebuilt = read_wheel(project.wheel())
        project.save()
        for leftover in ("build", "dist", "n.egg-info"):
            shutil.rmtree(project / leftover, ignore_errors=True)
        project.setuptools("setup.py", "bdist_wheel")
        assert wheel_differences(read_wheel(project.wheel()), rebuilt) == [], f"round {number}"
        project.restore()


@pytest.mark.parametrize(
    ("seed", "edits"), [(1, 150), pytest.param(2, 10_000, marks=pytest.mark.exhaustive)]
)
def test_random_edits_to_the_toolchain_match_plain_commands(project, seed, edits):
    driver = ROOT / "tests/e2e/cache/scripts/toolchain_edits.py"
    counts = project.run(PYEXT, "-j2", driver, seed, edits, timeout=7200).stderr.splitlines()[-1]
    compiled, reused = (int(word) for word in counts.split() if word.isdigit())
    assert min(compiled, reused) > edits / 30
