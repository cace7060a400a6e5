"""Prints how many random tag requests were accepted and refused, all as `packaging` would."""

import random

import setuptools  # noqa: F401 - makes `packaging` importable
from pyext._engine import wheels

tags = __import__("packaging.tags").tags
choose = random.Random(425).choice
accepted = refused = 0
for _ in range(1500):
    minor, flags = choose(range(10, 15)), choose(["", "", "d", "t", "td"])
    limited = choose([None, f"cp3{choose(range(17))}", "cp310x"])
    built_for = choose([f"3{minor}{flags}", f"3{minor}{flags.replace('d', '')}", "39"])
    platform = choose(["linux-x86_64", "manylinux_2_17_aarch64", "Some OS-1.2"])
    interpreter = {"minor": minor, "abiflags": flags, "soabi": f"cpython-{built_for}-x"}
    request = {"root_is_pure": False, "py_limited_api": limited, "plat_name": platform}
    abis = [f"cp3{minor}{flags}", f"cp3{minor}{flags.replace('d', '')}"]
    supported = {(t.interpreter, t.abi) for t in tags.cpython_tags((3, minor), abis, ["p"])}
    wanted = (limited, "abi3") if limited else (f"cp3{minor}", f"cp{built_for}")
    try:
        chosen = wheels.choose_tag(request, interpreter)
    except ValueError:
        assert wanted not in supported, (request, interpreter)
        refused += 1
    else:
        assert chosen[:2] == wanted in supported, (request, interpreter)
        assert [str(tag) for tag in tags.parse_tag("-".join(chosen))] == ["-".join(chosen)]
        accepted += 1
print(accepted, refused)
