"""Installs conda packages: conda.py PLATFORM GLIBC DOWNLOADS PREFIX SPEC...

It runs in the environment that has py-rattler. No script of a package is run.
"""

import asyncio
import os
import signal
import sys
from pathlib import Path

import rattler


async def install(platform: str, glibc: str, downloads: str, prefix: str, *specs: str) -> None:
    # The packages must run on the oldest system that the wheels are for, not only on this one.
    system = {"__glibc": glibc, "__linux": "4.18", "__unix": "0"}
    records = await rattler.solve(
        [os.environ["PYEXT_RELEASE_CONDA_CHANNEL"]],
        [rattler.MatchSpec(spec, strict=False) for spec in specs],
        gateway=rattler.Gateway(Path(downloads, "index"), show_progress=sys.stderr.isatty()),
        platforms=[rattler.Subdir(platform), rattler.Subdir("noarch")],
        virtual_packages=[
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in system.items()
        ],
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"pyext: {len(records)} packages, {megabytes:.0f} MB", file=sys.stderr, flush=True)
    await rattler.install(
        records,
        prefix,
        cache_dir=Path(downloads, "packages"),
        platform=rattler.Subdir(platform),
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
    )


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = 0
    try:
        asyncio.run(install(*sys.argv[1:]))
    except Exception as error:
        print(error, flush=True)
        status = 1
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(status)
