"""Whatever language features a long source mixes, its `--fast` module acts as a plain one."""

import dataclasses
import random
import shutil

import pytest

from harness.c_projects import write_script


@dataclasses.dataclass
class Feature:
    """`pieces` are spread through the source, in order. `shown` is an int that it prints."""

    pieces: list[str]
    shown: str = "0"
    elsewhere: str = ""  # C, in another object of the module.
    flags: tuple[str, ...] = ()
    only: str = ""


def in_turn(template):
    return [template.replace("#", str(number)) for number in range(1, 4)]


def having(attribute):
    return f"__attribute__(({attribute}))"


HIDDEN, WEAK = having('visibility("hidden")'), having("weak")
SPLIT = {
    "weak reference": Feature(
        [f"C int here(void) {WEAK}; C int absent(void) {WEAK};"],
        "(here ? here() : 0) + (absent ? 10 : 20)",
        "int here(void) { return 1; }",
    ),
    "alias": Feature(
        ["C int real(void) { return 4; }", "C int second(void) " + having('alias("real")') + ";"],
        "second()",
    ),
    "interposed function": Feature(["C int loaded_first(void) { return 1; }"], "loaded_first()"),
    "variable written elsewhere": Feature(
        [f"C {HIDDEN} int level; C {HIDDEN} void raise_level(void);", "int level = 1;"],
        "(raise_level(), level)",
        "extern int level; void raise_level(void) { level += 5; }",
    ),
    "static of a taken name": Feature(
        [f"{having('noinline')} static int twin(void) {{ return sink & 1; }}"],
        "twin()",
        "int twin(void) { return 7; }",
    ),
    "thread's variable": Feature(["static __thread int own = 3;"], "++own"),
    "function addresses": Feature(
        in_turn("static int same#(void) { return 1; } int (*volatile to#)(void) = same#;"),
        "(to1 == to2) + (to2 == to3)",
    ),
    "wrapping": Feature(
        ["static volatile int top = 2147483647;"], "top + 1 > top", "", ("-fwrapv",)
    ),
    "global objects": Feature(
        [
            "struct Loud { int n; Loud(int m) : n(say(m)) {} ~Loud() { say(-n); } };",
            *in_turn("static Loud loud#(#);"),
        ],
        only=".cpp",
    ),
    "exception": Feature(
        [
            "struct Base { virtual ~Base() {} }; struct Fault : Base {};",
            f"{having('noinline')} static void fail() {{ throw Fault(); }}",
            "static int caught() { try { fail(); } catch (Base&) { return 1; } return 0; }",
        ],
        "caught()",
        only=".cpp",
    ),
    "hidden inline variable": Feature(
        [f"{HIDDEN} inline int mine() {{ static int n; return ++n; }}"], "mine()", only=".cpp"
    ),
    "shared inline variable": Feature(
        ["inline int ours() { static int n; return ++n; }"], "ours()", only=".cpp"
    ),
    "template's variables": Feature(
        [
            "template <int N> struct Tally { static int n; static thread_local int own; };",
            "template <int N> int Tally<N>::n = N;",
            "template <int N> thread_local int Tally<N>::own = N;",
            "inline int& made() { static int n = say(9); return n; }",
        ],
        "++Tally<1>::n + ++Tally<2>::own + ++made()",
        only=".cpp",
    ),
}
RISKY = {
    "constructors": Feature(in_turn(having("constructor") + " static void up#(void) { say(#); }")),
    "destructors": Feature(in_turn(having("destructor") + " static void down#(void) { say(#); }")),
    "stripped constructors": Feature(
        in_turn(having("constructor") + " static void up#(void) { say(#); }"), flags=("-Wl,-x",)
    ),
    "start-up table": Feature(
        in_turn(
            "static void run#(void) { say(#); } static void (*entry#)(void) "
            + having('used, section(".init_array")')
            + " = run#;"
        )
    ),
    "own section": Feature(
        [
            "C int __start_rows[], __stop_rows[];",
            *in_turn("static int row# " + having('used, section("rows")') + " = #;"),
        ],
        "__start_rows[0] * 10 + __stop_rows[-1]",
    ),
    "own section below data": Feature(
        in_turn("static int cell# " + having('used, section(".data.cells")') + " = #;"),
        "(int)((long)&cell1 < (long)&cell2)",
        only=".c",
    ),
    "weak function": Feature(
        [f"C {WEAK} {HIDDEN} int hook(void) {{ return 1; }}"],
        "hook()",
        "int hook(void) { return 2; }",
    ),
    "weak variable": Feature([f"{WEAK} {HIDDEN} int knob = 1;"], "knob", "int knob = 2;"),
    "common variable": Feature(["int pool;"], "pool", "int pool = 2;", ("-fcommon",), ".c"),
}
START = """
#ifdef __cplusplus
#define C extern "C"
#else
#define C extern
#endif
C int printf(const char*, ...);
static int say(int n) { printf("%d ", n); return n; }
static volatile unsigned sink;
__attribute__((noinline)) static unsigned helper(unsigned n) { return sink ^ n; }
"""
# Two copies show what the loader shares between modules.
LOAD = """
import ctypes, shutil, sys
ctypes.CDLL("./first.so", ctypes.RTLD_GLOBAL)
for file in sys.argv[1], shutil.copy(sys.argv[1], "./copy.so"):
    ctypes.CDLL(file).report()
"""


def mixed_source(features, chance):
    """Long enough for several partitions, with the features' pieces among its functions."""
    steps = "".join(f"sink = sink * {n} + helper({n});" for n in range(40))
    parts = [
        f"{having('noinline')} static void part{n}(void) {{ {steps} sink += {n}; }}"
        for n in range(12)
    ]
    queues, lines = [parts, *(list(each.pieces) for each in features)], [START]
    while any(queues):
        (queue,) = chance.choices(queues, [len(each) for each in queues])
        lines.append(queue.pop(0))
    calls = "".join(f"part{n}();" for n in range(12))
    shown = "".join(f"say({each.shown});" for each in features)
    return "\n".join([*lines, f"C void report(void) {{ {calls} {shown} {';' * 5000} }}\n"])


@pytest.mark.usefixtures("each_gcc")
@pytest.mark.parametrize("suffix", [".c", ".cpp"])
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.exhaustive) for n in range(1, 6))]
)
def test_split_and_plain_modules_print_the_same(project, suffix, seed):
    chance = random.Random(seed)
    safe = [each for each in SPLIT.values() if each.only in ("", suffix)]
    # One risk in a module, since a second would be hidden by the first one's plain compile.
    mixes = {"all_safe": safe} | {
        name.replace(" ", "_").replace("-", "_"): [each, *chance.sample(safe, 3)]
        for name, each in RISKY.items()
        if each.only in ("", suffix)
    }
    project.write({"first.c": "int loaded_first(void) { return 2; }", "load.py": LOAD})
    project.run("gcc", "-shared", "-fPIC", "first.c", "-o", "first.so")
    modules = []
    for name, features in mixes.items():
        elsewhere = "\n".join(each.elsewhere for each in features)
        project.write({name + suffix: mixed_source(features, chance), "other.c": elsewhere})
        project.run("gcc", "-c", "-fPIC", "other.c", "-o", f"{name}_other.o")
        flags = [flag for each in features for flag in each.flags]
        modules.append(
            f"Extension({name!r}, [{name + suffix!r}], extra_objects=['{name}_other.o'], "
            f"extra_compile_args={flags}, extra_link_args={flags})"
        )
    write_script(project, f"setup(name='p', version='1', ext_modules=[{', '.join(modules)}])")

    def printed(*options):
        shutil.rmtree(project / "build", ignore_errors=True)
        project.pyext(*options, "setup.py", "build_ext", "--build-lib=build/lib")
        return {
            file.name: project.run(project.python, "-S", "load.py", file).stdout
            for file in (project / "build/lib").iterdir()
        }

    plain = printed()
    assert len(plain) == len(mixes) and all(plain.values())
    assert printed("--fast") == plain
    (module,) = project.path.glob("build/lib/all_safe.*")
    assert b".lto_priv." in module.read_bytes()
